import { fixed, percent, pValue } from '../../../core/format.ts';
import { PERIOD_KINDS } from '../../../evidence/explore/periods.ts';
import type { DickeyFuller } from '../../../stats/dickey-fuller.ts';
import { type Content, type Html, html, term } from '../../html.ts';
import { longTable, othersOf, tested } from './parts.ts';
import type { ExploreResult } from './result.ts';

const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 });

/** Hash rates and fee shares stand in one column. */
function brief(value: number | null): string {
  if (value === null) return fixed(null);
  const size = Math.abs(value);
  return size !== 0 && (size < 1e-3 || size >= 1e15) ? value.toExponential(2) : COMPACT.format(value || 0);
}

function adfCells(test: DickeyFuller | null): Content[] {
  return test ? [tested(test.statistic, test), test.lags, pValue(test.pValue)] : Array(3).fill(fixed(null));
}

export function statisticsSection(result: ExploreResult): Html {
  const series = [result.series[0], ...othersOf(result)];
  const described = series.map(({ name, n, mean, deviation, quartiles, skewness, excessKurtosis }) => [
    name,
    fixed(n, 0),
    ...[mean, deviation, ...quartiles].map(brief),
    ...[skewness, excessKurtosis].map((moment) => fixed(moment, 1)),
  ]);
  const inPeriods = series.map(({ name, periods }) => [
    name,
    ...(['mean', 'deviation'] as const).flatMap((figure) => PERIOD_KINDS.map((kind) => brief(periods[kind][figure]))),
  ]);
  const tests = series.map(({ name, adf, logged, changing }) => [
    name,
    ...adfCells(adf.levels),
    ...adfCells(adf.changes),
    logged ? 'logarithm' : 'value',
    percent(changing, 0),
  ]);
  const [levels, changes] = (['levels', 'changes'] as const).map(
    (form) => series.filter(({ adf }) => adf[form]?.stationary).length,
  );
  const adfHeading = (form: string): Html[] => ['Statistic', 'Lags', 'p'].map((name) => term(name, form));
  return html`
<section>
  <h2>Each series by itself</h2>
  ${longTable(['Series', 'Bars', 'Mean', 'Deviation', 'Least', '25%', 'Median', '75%', 'Greatest', 'Skew', 'Excess kurtosis'], described)}
  <h3>In each kind of period</h3>
  ${longTable(['Series', ...['Mean', 'Deviation'].flatMap((figure) => PERIOD_KINDS.map((kind) => term(figure, kind)))], inPeriods)}
  <h3>Stationarity</h3>
  <p>By the augmented Dickey-Fuller test at 5%, ${levels} of ${series.length} are stationary in level, and ${changes} in their changes.
  Each of these p-values is for one test alone.</p>
  ${longTable(['Series', ...adfHeading('levels'), ...adfHeading('changes'), 'Change of', 'Changing'], tests)}
</section>`;
}
