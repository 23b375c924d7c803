import { joined, keep, pick, range } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { count, noted, quote, some } from '../core/format.ts';
import { DAY, formatDuration, formatTime, periodStart } from '../core/time.ts';
import type { Bars, Finding } from '../core/types.ts';
import { checkPriceNames } from './candles.ts';
import { isKnownCoin, tickerOf } from './coin.ts';
import type { Dataset } from './dataset.ts';
import { PRICE_FIELDS, type PriceField, priceColumns } from './files/names.ts';
import { formatPeriod, isCalendarPeriod } from './period.ts';

export interface CheckedBars {
  readonly bars: Bars;
  readonly findings: readonly Finding[];
}

/** Bars of the given length, with each array made by `column`. */
export function barsFrom(bar: number, column: (field: PriceField | 'times') => Float64Array): Bars {
  const [times, open, high, low, close, volume] = (['times', ...PRICE_FIELDS] as const).map(column);
  return { bar, times, open, high, low, close, volume };
}

export function sliceBars(bars: Bars, start: number, end: number): Bars {
  return barsFrom(bars.bar, (field) => bars[field].slice(start, end));
}

/** The prices in a dataset. */
export function barsOf({ name, columns, times, period, utcOffsets }: Dataset): CheckedBars {
  const names = priceColumns([...columns.keys()]);
  if (names.close === undefined) {
    const found = some([...columns.keys()].map(quote));
    throw new InputError(`${name} has no column of closing prices among ${found}. Name that column "close".`);
  }
  if (isCalendarPeriod(period)) {
    throw new InputError(`${name} has one bar a ${formatPeriod(period)}, too few to study. Use daily or finer bars.`);
  }
  const all = barsFrom(period, (field) =>
    // A day east of Greenwich closes before the UTC day does, and its decision cannot wait.
    field === 'times'
      ? times.map((time) => time - Math.max(0, utcOffsets[1]))
      : (columns.get(names[field] ?? '') ?? times.map(() => NaN)),
  );
  // Of several versions of a bar, the first is the one that could be traded.
  const priced = keep(range(0, times.length), (i) => all.close[i] > 0 && times[i] !== times[i - 1]);
  const bars = barsFrom(period, (field) => pick(all[field], priced));
  const unpriced = keep(range(0, times.length), (i) => times[i] !== times[i - 1]).length - priced.length;
  const message = `Skipped ${count(unpriced, 'row')} without a closing price above zero.`;
  const revised = Array.from(
    times.filter((time, i) => time === times[i - 1] && all.close[i] > 0),
    formatTime,
  );
  const later = `The close of ${count(revised.length, 'bar')} was changed later, and the first is used: ${some(revised)}.`;
  return {
    bars,
    findings: [...noted('no-close', unpriced, message), ...noted('revised-close', revised.length, later)],
  };
}

/** The market and the field in a name such as `BTC close`, `Close_BTC-USD`, or `BTC` alone. */
function marketAndField(name: string): { market: string; field: string } | undefined {
  const [before, after] = [/^([^ _.]+)[ _.](.+)$/.exec(name), /^(.+)[ _.]([^ _.]+)$/.exec(name)];
  const isPrice = (field = ''): boolean => Object.keys(priceColumns([field])).length > 0;
  if (before && isPrice(before[2])) return { market: before[1], field: before[2] };
  if (after && isPrice(after[1])) return { market: after[2], field: after[1] };
  return !before && isKnownCoin(name) ? { market: name, field: 'close' } : undefined;
}

/** Of a table with the prices of several markets, those of one coin. Any other table is returned whole. */
export function oneMarket(dataset: Dataset, coin: string | undefined): Dataset {
  if (priceColumns([...dataset.columns.keys()]).close !== undefined) return dataset;
  const parts = [...dataset.columns].flatMap(([name, values]) => {
    const own = marketAndField(name);
    return own ? [{ ...own, values }] : [];
  });
  const markets = [...new Set(parts.filter(({ field }) => priceColumns([field]).close).map(({ market }) => market))];
  if (markets.length === 0) return dataset;
  const asked = markets.filter((market) => coin !== undefined && tickerOf(market) === tickerOf(coin));
  const symbol = asked.length === 1 ? asked[0] : asked.find((market) => market.toUpperCase() === coin?.toUpperCase());
  if (!symbol) throw new InputError(`${dataset.name} has prices for ${some(markets, 12)}. Choose one with --coin.`);
  const columns = new Map(parts.filter(({ market }) => market === symbol).map(({ field, values }) => [field, values]));
  const market = { ...dataset, symbol, columns, traits: undefined };
  checkPriceNames(dataset.name, market);
  return market;
}

/** Joins files that hold different stretches of one market, such as monthly archives. */
export function joinBars(parts: readonly Bars[], names: readonly string[]): Bars {
  if (parts.length === 1) return parts[0];
  if (parts.some(({ bar }) => bar !== parts[0].bar)) {
    throw new InputError(`${some(names)} have bars of different lengths. Give price files of one length.`);
  }
  const all = barsFrom(parts[0].bar, (field) => joined(parts.map((part) => part[field])));
  const order = range(0, all.times.length).sort((a, b) => all.times[a] - all.times[b] || a - b);
  const distinct = keep(order, (current, i) => {
    if (all.times[current] !== all.times[order[i - 1]]) return true;
    if (all.close[current] === all.close[order[i - 1]]) return false;
    const date = formatTime(all.times[current]);
    throw new InputError(`${some(names)} give different closes for ${date}. Give the prices of one market only.`);
  });
  return barsFrom(all.bar, (field) => pick(all[field], distinct));
}

/** Longer bars from shorter ones. A bar whose last part is missing has no close, and is left out. */
export function resample(bars: Bars, bar: number): Bars {
  if (bar === bars.bar) return bars;
  if (bar % bars.bar !== 0) {
    const [own, asked] = [bars.bar, bar].map(formatDuration);
    throw new InputError(
      `The prices have ${own} bars, which cannot make ${asked} bars. Set bar to a multiple of ${own}.`,
    );
  }
  // Weeks start on Monday, four days after the epoch.
  const origin = bar % (7 * DAY) === 0 ? 4 * DAY : 0;
  const startOf = (time: number): number => periodStart(time, bar, origin);
  const whole: Record<PriceField | 'times', number>[] = [];
  let current = { times: NaN, open: NaN, high: NaN, low: NaN, close: NaN, volume: NaN };
  bars.times.forEach((time, i) => {
    if (startOf(time) !== current.times) {
      current = { times: startOf(time), open: bars.open[i], high: -Infinity, low: Infinity, close: NaN, volume: 0 };
    }
    current.high = Math.max(current.high, bars.high[i]);
    current.low = Math.min(current.low, bars.low[i]);
    current.close = bars.close[i];
    current.volume += bars.volume[i];
    if (time + bars.bar === current.times + bar) whole.push(current);
  });
  return barsFrom(bar, (field) => Float64Array.from(whole, (each) => each[field]));
}
