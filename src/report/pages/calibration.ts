import { count, fixed } from '../../core/format.ts';
import { LEVELS } from '../../evidence/verdict.ts';
import type { CalibrationResult } from '../../study/calibration/calibration.ts';
import { calibrationHeadline, calibrationLead, tallyTable } from '../../study/calibration/sentences.ts';
import { figure, legend } from '../figure.ts';
import { footer, header } from '../frame.ts';
import { html, table } from '../html.ts';
import { page } from '../page.ts';

const JUDGES = [
  { key: 'run', name: 'run', colour: 'var(--model)' },
  { key: 'reveal', name: 'reveal', colour: 'var(--long)' },
  { key: 'naive', name: 'Naive pick', colour: 'var(--both)' },
] as const;

const AXES = {
  x: { name: 'How often the planted rule is right', format: '.0%' },
  y: { name: 'Found', format: '.0%', domain: [0, 1] },
};

export function renderCalibration(result: CalibrationResult): Promise<string> {
  const { markets, days, seed, falseAlarms, power } = result;
  const single = [falseAlarms[0], ...power.filter(({ rule }) => rule === 'sign')];
  const curves = JUDGES.map(({ key, ...look }) => ({
    ...look,
    points: single.map((tally) => [tally.accuracy, tally[key] / markets] as const),
  }));
  const about = ['calibration', `${count(markets, 'market')} a row`, `${fixed(days, 0)} days each`, `seed ${seed}`];
  const body = html`${header('no-edge', about, false, calibrationHeadline(result), html`<p class="lead">${calibrationLead(result)}</p>`)}
<section>
  <h2>With nothing to find</h2>
  <p>These markets have a constant drift, clustered volatility and trending metrics. Every edge here is a false alarm.</p>
  ${table(tallyTable(falseAlarms, markets), 'lrl')}
</section>
<section>
  <h2>With a rule planted</h2>
  <p>The sign of one metric, or of the sum or product of two, calls the next day this often. Neither metric of a product says anything alone.</p>
  ${figure({ type: 'lines', ...AXES, curves, chance: single.map(({ accuracy }) => [accuracy, LEVELS.validation]) }, html`<b>Markets with an edge found</b>, for a rule on one metric; the dashed line is 5%${legend(JUDGES)}`)}
  ${table(tallyTable(power, markets), 'lrl')}
</section>
${footer([], { caveat: 'These markets are simulated, and say nothing about any real one.' })}`;
  return page('nopeek calibration', body);
}
