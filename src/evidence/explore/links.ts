// One series against the price. The p-values here are each for one test alone.
import { mapped, range } from '../../core/arrays.ts';
import { blockSizeFor, blockTest, swingP, textbookP } from '../../stats/correlation-tests.ts';
import { type Information, informationOf } from '../../stats/information.ts';
import { autocorrelation, comoments, completeRows, lagged, type Pair } from '../../stats/pairwise.ts';
import { ranksOf } from '../../stats/ranks.ts';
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

export function linksOf(series: Series, { adf, n }: Description, price: Series, most: number): Links {
  const { delay, values, scaled, changes } = series;
  const leads = [...range(delay + 1, delay + most + 1)];
  const others = series === price ? [] : [...range(-most, Math.min(delay, most) + 1)];
  const reverts = adf.levels?.stationary && n * (1 - autocorrelation(scaled, 1)) >= FEWEST_REVERSIONS;
  const [same, next] = [0, delay + 1].map((lag) => ranked(...lagged(changes, price.changes, lag)));
  return {
    levels: correlationsOf([values, price.values], ranked(values, price.values)),
    changes: correlationsOf([changes, price.changes], same),
    information: {
      same: same && series !== price ? informationOf(...same) : null,
      next: next ? informationOf(...next) : null,
    },
    lags: [
      ...atLags(series, 'change', price, [...others, ...leads]),
      ...atLags(series, 'level', price, reverts ? leads : []),
    ],
    levelLags: series === price ? [] : levelLagsOf(most).flatMap((lag) => levelLink(series, price, lag)),
  };
}

export const levelLagsOf = (most: number): number[] => [...LEVEL_LAGS.filter((lag) => lag < most), most];

function ranked(x: Float64Array, y: Float64Array): Pair | undefined {
  const [a, b] = completeRows(x, y);
  return a.length < FEWEST_VALUES ? undefined : [ranksOf(a), ranksOf(b)];
}

function correlationsOf(pair: Pair, ranks: Pair | undefined): Correlations {
  const pearson = ranks ? defined(comoments(...pair).correlation) : null;
  return { pearson, spearman: ranks && pearson !== null ? defined(comoments(...ranks).correlation) : null };
}

function atLags(series: Series, form: Link['form'], price: Series, lags: readonly number[]): Link[] {
  if (lags.length === 0) return [];
  const [x, moves] = [form === 'change' ? series.changes : series.scaled, price.changes];
  const size = blockSizeFor(x);
  const echo = comoments(x, moves);
  const rest = mapped(x, (value, row) => value - echo.slope * moves[row]);
  return lags.flatMap((lag) => {
    let { n, correlation, pValue } = blockTest(...lagged(x, moves, lag), size);
    if (n < FEWEST_VALUES || Number.isNaN(correlation)) return [];
    // If moves carry on, whatever echoes the price seems to lead it. So a lead must also hold without the echo.
    if (lag > 0 && series !== price) {
      const without = Math.abs(echo.correlation) > COPY ? 1 : blockTest(...lagged(rest, moves, lag), size).pValue;
      pValue = Math.max(pValue, without);
    }
    const timing = lag < 0 ? 'follows' : lag === 0 ? 'moves-with' : lag <= series.delay ? 'published-late' : 'leads';
    return { timing, form, lag, n, correlation, pValue };
  });
}

function levelLink(series: Series, price: Series, lag: number): LevelLink[] {
  const { n, correlation } = comoments(...lagged(series.values, price.values, lag));
  if (n < FEWEST_VALUES || Number.isNaN(correlation)) return [];
  const pValue = swingP(...lagged(series.scaled, price.scaled, lag));
  return [{ lag, correlation, pValue, textbookP: textbookP(correlation, n) }];
}
