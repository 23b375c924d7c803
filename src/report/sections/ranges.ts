import { percent, signedPercent } from '../../core/format.ts';
import type { StudyResult } from '../../study/assessment.ts';
import { type Html, html, table } from '../html.ts';

export function rangesSection({ ranges }: StudyResult): Html | false {
  const rows = Object.entries(ranges ?? {}).flatMap(([basis, all = []]) =>
    all.map(({ coverage, covered, score, garch }) => [
      `${percent(coverage, 0)} range, ${basis}`,
      percent(covered),
      percent(garch.covered),
      signedPercent(1 - score / garch.score),
    ]),
  );
  return (
    rows.length > 0 &&
    html`
<section>
  <h2>Its price ranges</h2>
  <p>Each range is the forecast volatility, times how far earlier forecasts had missed. The interval score charges for width and for misses,
  and is compared with that of a normal interval around GARCH.</p>
  ${table([['', 'Held the close', "GARCH's did", 'Interval score saved'], ...rows])}
</section>`
  );
}
