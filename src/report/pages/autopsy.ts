import { count, percent, points, settings } from '../../core/format.ts';
import type { AutopsyResult } from '../../leaks/autopsy.ts';
import { armName, autopsyHeadline } from '../../leaks/sentences.ts';
import { coloured, figure, keyed, legend } from '../figure.ts';
import { footer, header, warnings } from '../frame.ts';
import { html, table, term } from '../html.ts';
import { page } from '../page.ts';

export function renderAutopsy(result: AutopsyResult): Promise<string> {
  const { coin, bar, dates, simulated, seeds, models, bugs } = result;
  const looks = coloured(models.map(({ model }) => ({ name: model })));
  const arms = bugs.map((bug) => ({
    name: armName(bug, result),
    baseRate: bug.baseRate,
    accuracies: bug.models.map((each) => each.seeds),
  }));
  const rows = bugs.map((bug) => [
    term(armName(bug, result), bug.meaning),
    percent(bug.baseRate),
    ...bug.models.map(({ accuracy, gain }) =>
      term(percent(accuracy), bug.bug === 'honest' ? '' : `${points(gain)} points`),
    ),
  ]);
  const lead = html`<p class="lead">The same data and models, run honestly and then with one known bug at a time. Each figure is the accuracy that the
  author of that bug would have reported, as a mean of ${count(seeds, 'seed')}. None of the gains could be traded.</p>${warnings(result.findings)}`;
  const body = html`${header('suspect', ['autopsy', coin, `${bar} bars`, `${dates.from} to ${dates.to}`], simulated, autopsyHeadline(result), lead)}
${figure({ type: 'autopsy', arms, models: looks }, html`<b>Reported accuracy</b>, a dot for each seed${legend(looks, '◆ Base rate')}`)}
<div class="tests">${table([['', 'Base rate', ...looks.map(keyed)], ...rows])}</div>
<section>
  <h2>How it was run</h2>
  <dl class="facts">
    <dt>Dates</dt>
    <dd>Every row is scored from ${dates.from} to ${dates.to}. The data ends there: the holdout, from ${dates.holdout}, was not touched.</dd>
    ${models.map(({ model, params }) => html`<dt>${model}</dt><dd>${settings(params)}</dd>`)}
    <dt>Reading it</dt>
    <dd>A bug that adds little here is still a bug. With ${count(bugs[0].n, 'call')}, a gap of ${points(Math.sqrt(bugs[0].horizon / bugs[0].n)).slice(1)} points can be chance.</dd>
  </dl>
</section>
${footer([`autopsy ${result.autopsy}`])}`;
  return page(`${coin}: nopeek autopsy`, body);
}
