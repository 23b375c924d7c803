// What the columns of a price file must have in common, and what it means when they do not.
import { keep, range } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { amount, count, noted, percent, quote, some } from '../core/format.ts';
import { formatTime } from '../core/time.ts';
import type { Finding } from '../core/types.ts';
import type { Observations } from './dataset.ts';
import { priceColumns } from './files/names.ts';

const FEWEST_BARS = 5;
/** Fewer bars than this can all close at their high by chance. */
const FEWEST_RANGES = 30;
/** Prices are too coarse where this share of closes equals the one before, and one step is this share of the price. */
const COARSE = { unchanged: 0.3, step: 0.005 };

/** Refuses a table whose high is seldom its highest price, or whose close is only a copy of the high or the low. */
export function checkPriceNames(file: string, { times, columns }: Observations): void {
  const names = priceColumns([...columns.keys()]);
  if (!names.high || !names.low || !names.close) return;
  // A low, a high and a price alone may be three kinds of fee.
  if (!names.open && !/^c/i.test(names.close)) return;
  const prices = [names.high, names.low, names.close, ...(names.open ? [names.open] : [])];
  const all = prices.map((name) => columns.get(name) as Float64Array);
  const [high, low, close] = all;
  const ranged = keep(range(0, times.length), (i) => Math.abs(high[i] - low[i]) > 0 && close[i] > 0);
  const leads = (values: Float64Array, sign: number): number =>
    keep(ranged, (i) => all.every((other) => !(sign * other[i] > sign * values[i]))).length / ranged.length;

  for (const [name, values, sign, extreme] of [
    [names.high, high, 1, 'highest'],
    [names.low, low, -1, 'lowest'],
  ] as const) {
    if (ranged.length >= FEWEST_BARS && leads(values, sign) < 0.5) {
      const holder = prices.find((_, i) => leads(all[i], sign) > 0.9);
      throw new InputError(
        `${file} has misnamed columns: ${quote(name)} is the ${extreme} price in only ${percent(leads(values, sign), 0)} ` +
          `of its rows${holder ? `, and it is ${quote(holder)} that holds the ${extreme}` : ''}. Correct its header.`,
      );
    }
    if (ranged.length >= FEWEST_RANGES && ranged.every((i) => close[i] === values[i])) {
      throw new InputError(`${file} has misnamed columns: every close equals ${quote(name)}. Correct its header.`);
    }
  }
}

/** Some exports have the volume in coins and the volume in dollars under each other's name. Puts them back, in place. */
export function unswapVolumes({ times, columns }: Observations): Finding[] {
  const names = priceColumns([...columns.keys()]);
  const quoted = [...columns.keys()].find((name) => name !== names.volume && /^volume[ _]?(usd[tc]?|eur)$/i.test(name));
  const [close, coins, money] = [names.close, names.volume, quoted].map((name) => columns.get(name ?? ''));
  if (!close || !coins || !money) return [];
  const isNear = (price: number, i: number): boolean => Math.abs(Math.log(price / close[i])) < 0.5;
  const swapped = keep(
    range(0, times.length),
    (i) => isNear(coins[i] / money[i], i) && Math.abs(Math.log(close[i])) > 1,
  );
  for (const i of swapped) [coins[i], money[i]] = [money[i], coins[i]];
  if (swapped.length === 0) return [];
  const [from, to] = [swapped[0], swapped[swapped.length - 1]].map((i) => formatTime(times[i]));
  const message = `${names.volume} and ${quoted} held each other's values in ${count(swapped.length, 'row')}, ${from} to ${to}, and were swapped back.`;
  return [{ code: 'swapped-volumes', message }];
}

/** In words, how coarsely the closes are rounded, if that hides most moves. */
export function coarseness(closes: Float64Array): string | undefined {
  const priced = closes.filter((close) => close > 0);
  const moves = priced.subarray(1).map((close, i) => Math.abs(close / priced[i] - 1));
  const steps = moves.filter((move) => move > 0).sort();
  const unchanged = 1 - steps.length / moves.length;
  // Where most closes repeat, the usual move is a single step of the rounding.
  const step = steps[steps.length >> 2];
  if (moves.length < FEWEST_RANGES || unchanged < COARSE.unchanged || !(step >= COARSE.step)) return undefined;
  const distinct = new Set(priced).size;
  if (distinct > steps.length / 2) return undefined;
  return `${percent(unchanged, 0)} of the closes equal the one before, and they take only ${amount(distinct)} values`;
}

/** What is odd about the prices in a table, if it has any. They are kept as given. */
export function candleFindings({ times, columns }: Observations): Finding[] {
  const names = priceColumns([...columns.keys()]);
  const [high, low, close] = [names.high, names.low, names.close].map((name) => columns.get(name ?? ''));
  if (!close) return [];
  const outside =
    high && low ? Array.from(times.filter((_, i) => close[i] > 0 && (close[i] > high[i] || close[i] < low[i]))) : [];
  const coarse = coarseness(close);
  return [
    ...noted(
      'close-outside-range',
      outside.length,
      `The close is outside the high and low in ${count(outside.length, 'bar')}, kept as given: ${some(outside.map(formatTime))}.`,
    ),
    ...noted(
      'rounded-prices',
      coarse ? 1 : 0,
      `The prices are rounded too far to show their moves: ${coarse}. Get them with more digits.`,
    ),
  ];
}
