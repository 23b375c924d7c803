import type { Forecast } from '../../study/forecast/forecast.ts';
import {
  directionCaveat,
  forecastHeadline,
  originLines,
  outlookTable,
  recordSentence,
  recordTable,
} from '../../study/forecast/sentences.ts';
import { figure } from '../figure.ts';
import { footer, header, warnings } from '../frame.ts';
import { html, table, term } from '../html.ts';
import { page } from '../page.ts';

export function renderForecast({ result, past }: Forecast): Promise<string> {
  const { coin, bar, date, close, simulated, horizons, findings, record } = result;
  const bands = horizons[0].range.intervals.map((_, level) => [
    { time: Date.parse(date), low: close, high: close },
    ...horizons.map((outlook) => ({ time: Date.parse(outlook.date), ...outlook.range.intervals[level] })),
  ]);
  const closes = Array.from(past.times, (time, i) => [time, past.close[i]] as const);
  // A cell under an empty heading tells what the figures before it have earned.
  const [heading, ...rows] = outlookTable(result);
  const joined = rows.map((row) =>
    row.flatMap((cell, i) => (heading[i] === '' ? [] : i === 0 ? cell : term(cell, row[heading.indexOf('', i)]))),
  );
  const lead = html`<p class="lead">${directionCaveat(result)}</p>${warnings(findings)}`;
  const body = html`${header('no-edge', ['forecast', coin, `${bar} bars`], simulated, forecastHeadline(result), lead)}
${figure({ type: 'fan', closes, bands }, html`<b>Where the close may be</b>, with a chance of 50, 80 and 95%${closes.length === 1 && '. Earlier closes are in a sealed holdout'}`)}
${table([heading.filter(Boolean), ...joined])}
<section>
  <h2>Who says so</h2>
  <p>Each figure is from the latest winner for its target and horizon, or else from a baseline. Ranges are sized by how far past forecasts missed.</p>
  <dl class="facts">${originLines(result).map(([name, line]) => html`<dt>${name}</dt><dd>${line}</dd>`)}</dl>
</section>
<section>
  <h2>The live record</h2>
  <p>${recordSentence(result)}</p>
  ${record.length > 0 && table(recordTable(result))}
</section>
${footer()}`;
  return page(`${coin}: nopeek forecast`, body);
}
