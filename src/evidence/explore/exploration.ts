// All that `explore` works out, as a pure function of a panel.
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { range } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { count } from '../../core/format.ts';
import type { Panel } from '../../data/panel.ts';
import { BIG_MOVE } from '../../features/labels.ts';
import { corrected, type Related } from './correction.ts';
import { type Description, describe } from './description.ts';
import { FEWEST_ROWS, type HeatMap, heatMap, type MapName, rowsBeforeMoves } from './heat-maps.ts';
import { LEVEL, type Links, linksOf, priceFrom } from './links.ts';
import { type GivenPeriod, PERIOD_KINDS, type Period, periodOf, rowsOf, stretchesOf, usualSwing } from './periods.ts';
import { FEWEST_VALUES, flawOf, type Series, type Skipped, seriesIn } from './series.ts';

/** The heat maps' time and size grow with the square of it. */
const MOST_COLUMNS = 300;
const POWER = 0.8;

export interface Method {
  /** Heat maps show the correlations that are at least this far from zero. */
  readonly cut: number;
  /** A big move is a close that is further than this share from the last. */
  readonly move: number;
  /** How many bars before each big move count. */
  readonly before: number;
  /** The most bars between a series and the price, either way. */
  readonly lags: number;
  /** The fall from a peak, as a share, that ends a bull market. */
  readonly swing: number;
}

export interface ExploreSettings extends Partial<Method> {
  readonly periods?: readonly GivenPeriod[];
  /** For each column, the bars that its values take to be published. Without them, a value describes the bar that first knew it. */
  readonly delays?: readonly number[];
}

export interface ExploredSeries extends Pick<Series, 'name' | 'delay' | 'logged'>, Description, Related {}

export interface Exploration {
  readonly bars: number;
  readonly method: Method;
  /** How many leads were tried, and the correlation that one would need to be found four times in five. */
  readonly leads: { readonly tests: number; readonly detectable: number };
  /** The price comes first. */
  readonly series: readonly ExploredSeries[];
  readonly skipped: readonly Skipped[];
  readonly periods: readonly Period[];
  /** Those with enough bars. */
  readonly maps: readonly HeatMap[];
  /** Each series, row for row with the bars that it describes. */
  readonly values: readonly Float64Array[];
}

export function explorePanel(panel: Panel, settings: ExploreSettings = {}): Exploration {
  const steps = exploring(panel, settings);
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

/** `explorePanel` in steps, between which a caller can show progress or stop. */
export function* exploring(
  panel: Panel,
  settings: ExploreSettings,
): Generator<{ done: number; total: number }, Exploration> {
  const { times, columns } = panel;
  if (columns.length > MOST_COLUMNS) {
    throw new InputError(
      `There are ${count(columns.length, 'series', 'series')} beside the prices, and explore takes at most ${MOST_COLUMNS}. Give fewer files, or name some "columns" of each in a study file.`,
    );
  }
  const { series, skipped } = seriesIn(panel, settings.delays ?? []);
  const price = priceFrom(series[0]);
  if (flawOf(price)) {
    throw new InputError(
      `There is nothing to explore: the price must change, over at least ${FEWEST_VALUES} bars before the holdout. Check the prices, or widen the dates.`,
    );
  }
  const { cut = 0.8, move = BIG_MOVE, before = 1, lags = 14, swing = usualSwing(panel, price) } = settings;
  const stretches = stretchesOf(panel, settings.periods ?? [], swing);
  const [bull, bear, inversion] = PERIOD_KINDS.map((kind) => rowsOf(stretches, kind, times.length));
  const markets = { bull, bear, inversion };
  const rows = { all: range(0, times.length), ...markets, 'before-big-moves': rowsBeforeMoves(panel, move, before) };
  const mapNames = (Object.keys(rows) as MapName[]).filter((name) => rows[name].length >= FEWEST_ROWS);

  const total = series.length + mapNames.length;
  const descriptions: Description[] = [];
  const links: Links[] = [];
  for (const [i, each] of series.entries()) {
    descriptions.push(describe(each, times, markets));
    links.push(linksOf(each, descriptions[i], price, lags));
    yield { done: i + 1, total };
  }
  const maps: HeatMap[] = [];
  for (const name of mapNames) {
    maps.push(heatMap(name, series, rows[name], cut));
    yield { done: series.length + maps.length, total };
  }

  const related = corrected(links);
  const tests = links.flatMap((each) => each.lags).filter(({ timing }) => timing === 'leads').length;
  return {
    bars: times.length,
    method: { cut, move, before, lags, swing },
    leads: { tests, detectable: detectable(tests, times.length) },
    series: series.map(({ name, delay, logged }, i) => ({ name, delay, logged, ...descriptions[i], ...related[i] })),
    skipped,
    periods: stretches.map((stretch) => periodOf(panel, stretch)),
    maps,
    values: series.map(({ values }) => values),
  };
}

/** By Fisher's z, with an allowance for the blocks and for fat tails that is fitted to bench/explore-errors.js. */
function detectable(tests: number, bars: number): number {
  const z = normalQuantile(1 - LEVEL / 2 / (tests || 1), 0, 1) + normalQuantile(POWER, 0, 1);
  return Math.tanh((z * (1 + 2.5 / Math.cbrt(bars))) / Math.sqrt(bars - 3));
}
