// One series against the price. The p-values here are each for one test alone.
import { mapped, mapValues, range } from '../../core/arrays.ts';
import { blockP, blockSizeFor, swingP, textbookP, winsorised } from '../../stats/correlation-tests.ts';
import { type Information, informationOf } from '../../stats/information.ts';
import { autocorrelation, comoments, completeRows, lagged, type Pair, present } from '../../stats/pairwise.ts';
import { ranksOf, reranked } from '../../stats/ranks.ts';
import { type Description, defined } from './description.ts';
import { FEWEST_VALUES, type Series } from './series.ts';

export const LEVEL = 0.05;
/** The horizons of Baroiu, Diaconita and Oprea. */
const LEVEL_LAGS = [0, 1, 3, 5, 7, 10, 14];
/** A level that returns to its mean fewer times than this seems to lead whatever it trails (Stambaugh, 1999). */
const FEWEST_REVERSIONS = 50;
/** Above this correlation a series is the price again, and what is left of it is rounding. */
const COPY = 0.9999;

/** When the price moved: before the series, with it, after it but before it was published, or once it was known. */
export type Timing = 'follows' | 'moves-with' | 'published-late' | 'leads';

/** A series against the price's move over one bar. */
export interface Link {
  readonly timing: Timing;
  readonly form: 'change' | 'level';
  /** Bars from the one that the series describes to the move. Less the series' delay, it is the warning given. */
  readonly lag: number;
  readonly n: number;
  readonly correlation: number;
  readonly pValue: number;
  /** For this test alone. It stays so when `pValue` is corrected. */
  readonly uncorrectedP: number;
}

/** A series' level against the price `lag` bars later. */
export interface LevelLink {
  readonly lag: number;
  readonly correlation: number;
  readonly pValue: number;
  /** What a test that takes the bars as independent would say. It is never corrected. */
  readonly textbookP: number;
}

export interface Correlations {
  readonly pearson: number | null;
  readonly spearman: number | null;
}

export interface Links {
  /** With the price of the same bar. */
  readonly levels: Correlations;
  readonly changes: Correlations;
  /** Between its change and the move of the same bar, or of the first bar after it was known. */
  readonly information: { readonly same: Information | null; readonly next: Information | null };
  readonly lags: readonly Link[];
  readonly levelLags: readonly LevelLink[];
}

/** The price, with what every series' tests need of it worked out once. */
export interface Price extends Series {
  readonly tamed: Float64Array;
  readonly ranks: ReturnType<typeof ranksIn>;
}

export function priceFrom(series: Series): Price {
  return { ...series, tamed: winsorised(series.changes), ranks: ranksIn(series) };
}

const isPrice = (series: Series, price: Price): boolean => series.values === price.values;

export function linksOf(series: Series, { adf, n }: Description, price: Price, most: number): Links {
  const { delay, values, scaled, changes } = series;
  const leads = [...range(delay + 1, delay + most + 1)];
  const others = isPrice(series, price) ? [] : [...range(-most, Math.min(delay, most) + 1)];
  const reverts = adf.levels?.stationary && n * (1 - autocorrelation(scaled, 1)) >= FEWEST_REVERSIONS;
  const ranks = ranksIn(series);
  const [same, next] = [0, delay + 1].map((lag) => pairedRanks(ranks.changes, price.ranks.changes, lag));
  return {
    levels: correlationsOf([values, price.values], pairedRanks(ranks.values, price.ranks.values, 0)),
    changes: correlationsOf([changes, price.changes], same),
    information: {
      same: same && !isPrice(series, price) ? informationOf(...same) : null,
      next: next ? informationOf(...next) : null,
    },
    lags: [
      ...atLags(series, 'change', price, [...others, ...leads]),
      ...atLags(series, 'level', price, reverts ? leads : []),
    ],
    levelLags: isPrice(series, price) ? [] : levelLagsOf(most).flatMap((lag) => levelLink(series, price, lag)),
  };
}

export const levelLagsOf = (most: number): number[] => [...LEVEL_LAGS.filter((lag) => lag < most), most];

/** Each series is sorted once, whatever rows its pairs then have. */
function ranksIn({ values, changes }: Series): Record<'values' | 'changes', Float64Array> {
  return mapValues({ values, changes }, (all) => {
    const ranks = ranksOf(present(all));
    let next = 0;
    return mapped(all, (value) => (Number.isNaN(value) ? NaN : ranks[next++]));
  });
}

function pairedRanks(x: Float64Array, y: Float64Array, lag: number): Pair | undefined {
  const [a, b] = completeRows(...lagged(x, y, lag));
  return a.length < FEWEST_VALUES ? undefined : [reranked(a, x.length), reranked(b, y.length)];
}

function correlationsOf(pair: Pair, ranks: Pair | undefined): Correlations {
  const pearson = ranks ? defined(comoments(...pair).correlation) : null;
  return { pearson, spearman: ranks && pearson !== null ? defined(comoments(...ranks).correlation) : null };
}

function atLags(series: Series, form: Link['form'], price: Price, lags: readonly number[]): Link[] {
  if (lags.length === 0) return [];
  const x = form === 'change' ? series.changes : series.scaled;
  const tamed = winsorised(x);
  const size = blockSizeFor(tamed);
  const echo = comoments(x, price.changes);
  const rest = winsorised(mapped(x, (value, row) => value - echo.slope * price.changes[row]));
  return lags.flatMap((lag) => {
    const { n, correlation } = comoments(...lagged(x, price.changes, lag));
    if (n < FEWEST_VALUES || Number.isNaN(correlation)) return [];
    let pValue = blockP(...lagged(tamed, price.tamed, lag), size);
    // If moves carry on, whatever echoes the price seems to lead it. So a lead must also hold without the echo.
    if (lag > 0 && !isPrice(series, price) && pValue < LEVEL) {
      const without = Math.abs(echo.correlation) > COPY ? 1 : blockP(...lagged(rest, price.tamed, lag), size);
      pValue = Math.max(pValue, without);
    }
    const timing = lag < 0 ? 'follows' : lag === 0 ? 'moves-with' : lag <= series.delay ? 'published-late' : 'leads';
    return { timing, form, lag, n, correlation, pValue, uncorrectedP: pValue };
  });
}

function levelLink(series: Series, price: Series, lag: number): LevelLink[] {
  const { n, correlation } = comoments(...lagged(series.values, price.values, lag));
  if (n < FEWEST_VALUES || Number.isNaN(correlation)) return [];
  const pValue = swingP(...lagged(series.scaled, price.scaled, lag));
  return [{ lag, correlation, pValue, textbookP: textbookP(correlation, n) }];
}
