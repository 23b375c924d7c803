import { InputError } from '../core/errors.ts';
import { DAY, formatTime } from '../core/time.ts';
import type { Bars } from '../core/types.ts';
import { Random } from '../stats/random.ts';
import { barsFrom } from './bars.ts';
import { PRICE_FIELDS } from './files/names.ts';
import { postsCsv } from './simulated-posts.ts';

/** The signal, from two metrics. */
const RULES = {
  sign: (whales: number): number => whales,
  sum: (whales: number, miners: number): number => whales + miners,
  product: (whales: number, miners: number): number => whales * miners,
};
export type PlantedRule = keyof typeof RULES;

export interface MarketOptions {
  /** Default 1. */
  readonly seed?: number;
  /** Default 3,000. */
  readonly days?: number;
  /** How often the sign of `whale_flow`, as last published, calls the next day. Default 0.5: no edge. */
  readonly accuracy?: number;
  /** What carries that signal: the metric (the default), or the tone of the day's posts. */
  readonly carrier?: 'metric' | 'posts';
  /** With `sum` or `product`, the signal is that of `whale_flow` and a further metric, `miner_flow`. Default `sign`. */
  readonly rule?: PlantedRule;
}

export interface Market {
  readonly bars: Bars;
  /** Daily series, each dated by the day that it describes and published six hours after that day ends. */
  readonly metrics: Readonly<
    Record<'whale_flow' | 'active_addresses' | 'hash_rate' | 'mvrv' | 'mood', Float64Array> & {
      miner_flow?: Float64Array;
    }
  >;
  /** Each day's posts lean the way of its `tone`. Their wording follows from the seed. */
  readonly posts?: { readonly tone: Float64Array; readonly seed: number };
}

const START = Date.UTC(2016, 0, 1);
/** Constant, because a drift that changed with the regime would be a real edge. */
const DRIFT = 0.0005;
const CALM = { volatility: 0.022, meanDays: 200 };
const WILD = { volatility: 0.045, meanDays: 80 };
const GARCH = { shock: 0.1, memory: 0.85 };
const TAIL_DEGREES = 5;
/** Day D's value is published on D + 1, so it is the call made at that day's close, about D + 2. */
const SIGNAL_LEAD = 2;

/** A daily market with fat tails, clustered volatility, calm and wild regimes, and metrics that trend or trail it. */
export function simulateMarket({
  seed = 1,
  days = 3000,
  accuracy = 0.5,
  carrier = 'metric',
  rule = 'sign',
}: MarketOptions = {}): Market {
  if (!(accuracy >= 0.5 && accuracy <= 1)) throw new InputError(`accuracy is ${accuracy}. Set it between 0.5 and 1.`);
  if (!Number.isInteger(days) || days < 1) throw new InputError(`days is ${days}. Set it to a whole number above 0.`);
  const [whales, noise, miners] = ['signal', 'noise', 'miners'].map((name) =>
    autoregression(new Random(seed, name), days, 0.5),
  );
  const signal = whales.map((flow, day) => RULES[rule](flow, miners[day]));
  const bars = simulateBars(new Random(seed, 'prices'), signal, accuracy);
  // A post is known at once, and so has the signal a day later than a metric that takes a day to be published.
  const [whaleFlow, tone] =
    carrier === 'posts' ? [noise, noise.map((first, day) => signal[day - 1] ?? first)] : [whales, noise];
  return {
    bars,
    metrics: {
      whale_flow: whaleFlow,
      ...bystanders(new Random(seed, 'metrics'), bars),
      ...(rule !== 'sign' && { miner_flow: miners }),
    },
    posts: { tone, seed },
  };
}

function simulateBars(random: Random, signal: Float64Array, accuracy: number): Bars {
  const bars = barsFrom(DAY, () => new Float64Array(signal.length));
  let regime = CALM;
  let variance = 1;
  let price = 1000;
  for (let day = 0; day < signal.length; day++) {
    if (random.uniform() < 1 / regime.meanDays) regime = regime === CALM ? WILD : CALM;
    const volatility = regime.volatility * Math.sqrt(variance);
    const agrees = random.uniform() < accuracy;
    const up = day < SIGNAL_LEAD ? agrees : agrees === signal[day - SIGNAL_LEAD] > 0;
    const shock = Math.abs(random.studentT(TAIL_DEGREES)) * (up ? 1 : -1);
    const move = DRIFT + volatility * shock;
    // The extremes of a Brownian bridge from open to close.
    const reach = (): number => Math.sqrt(move ** 2 - 2 * volatility ** 2 * Math.log(random.uniform()));
    bars.times[day] = START + day * DAY;
    bars.open[day] = price;
    bars.high[day] = price * Math.exp((move + reach()) / 2);
    bars.low[day] = price * Math.exp((move - reach()) / 2);
    price *= Math.exp(move);
    bars.close[day] = price;
    bars.volume[day] = 1e6 * volatility * Math.exp(0.25 * Math.abs(shock) + 0.25 * random.normal());
    variance = 1 - GARCH.shock - GARCH.memory + (GARCH.shock * shock ** 2 + GARCH.memory) * variance;
  }
  return bars;
}

/** Series that look meaningful on a chart, and say nothing about the next move. */
function bystanders(random: Random, { close, times }: Bars): Omit<Market['metrics'], 'whale_flow'> {
  const [adoption, mining, chatter] = [0.995, 0.998, 0.8].map((memory) => autoregression(random, close.length, memory));
  const [realised, monthly] = [200, 20].map((days) => {
    let average = close[0];
    return close.map((price) => {
      average += (price - average) / days;
      return average;
    });
  });
  const weekly = (day: number): number => 0.06 * Math.sin((2 * Math.PI * times[day]) / (7 * DAY));
  return {
    active_addresses: close.map((price, day) =>
      Math.round(
        5e4 * price ** 0.3 * Math.exp(day / 4000 + 0.15 * adoption[day] + weekly(day) + 0.03 * random.normal()),
      ),
    ),
    hash_rate: mining.map((level, day) => 1e6 * Math.exp(day / 700 + 0.3 * level + 0.05 * random.normal())),
    mvrv: close.map((price, day) => price / realised[day]),
    mood: close.map((price, day) =>
      Math.round(50 + 50 * Math.tanh(5 * Math.log(price / monthly[day]) + 0.3 * chatter[day])),
    ),
  };
}

/** AR(1) with variance 1. */
function autoregression(random: Random, length: number, memory: number): Float64Array {
  let level = random.normal();
  return Float64Array.from({ length }, () => {
    level = memory * level + Math.sqrt(1 - memory ** 2) * random.normal();
    return level;
  });
}

/** The market as CSV files, for `--prices`, `--with` and `--posts`. */
export function marketCsv({ bars, metrics, posts }: Market): { prices: string; metrics: string; posts: string } {
  const csv = (columns: (readonly [string, Float64Array])[]): string => {
    const cells = (day: number): number[] => columns.map(([, values]) => Number(values[day].toPrecision(8)));
    const rows = Array.from(bars.times, (time, day) => [formatTime(time), ...cells(day)]);
    return `${[['date', ...columns.map(([name]) => name)], ...rows].join('\n')}\n`;
  };
  return {
    prices: csv(PRICE_FIELDS.map((field) => [field, bars[field]])),
    metrics: csv(Object.entries(metrics)),
    // Written only when it is asked for, since it is by far the longest.
    get posts() {
      return posts ? postsCsv(bars, posts.tone, posts.seed) : '';
    },
  };
}
