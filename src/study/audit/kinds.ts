// What a column of somebody's predictions holds, and the same as nopeek's.
import { pick, presentIn } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { amount, quote } from '../../core/format.ts';
import { formatTime } from '../../core/time.ts';
import { labelsOf, type Target } from '../../features/labels.ts';
import { correlation, mean, rootMeanSquare } from '../../stats/moments.ts';
import { present } from '../../stats/pairwise.ts';
import type { AuditedTable } from './table.ts';

export const PREDICTION_KINDS = ['call', 'probability', 'position', 'price', 'return'] as const;
export type PredictionKind = (typeof PREDICTION_KINDS)[number];

const MOST_LEVERAGE = 10;
/** A forecast of the price is typically within this of the close, in logarithms. */
const NEAR_PRICE = 0.4;

export interface Reading {
  readonly kind: PredictionKind;
  /** In words: "calls of up or down". */
  readonly as: string;
  readonly target: Target['name'];
  /** For each bar: the chance of a rise or the return. NaN where there is no call. */
  readonly values: Float64Array;
  readonly positions?: Float64Array;
}

interface Extent {
  readonly least: number;
  readonly most: number;
}

export function readingOf(table: AuditedTable, horizon: number, asked?: PredictionKind): Reading {
  const { values, bars, column, dataset } = table;
  const given = present(values);
  const [least, most] = [given.reduce((a, b) => Math.min(a, b)), given.reduce((a, b) => Math.max(a, b))];
  const kind =
    asked === undefined || asked === 'call' ? kindOf(table, horizon, { least, most }, asked === 'call') : asked;
  const within = (low: number, high: number, meaning: string): void => {
    const row = values.findIndex((value) => value < low || value > high);
    if (row < 0) return;
    throw new InputError(
      `${dataset.name} has ${amount(values[row])} in column ${quote(column)} for ${formatTime(bars.times[row])}, which is not ${meaning}. Correct it, or choose another --kind.`,
    );
  };
  const calls = (isUp: (value: number, row: number) => boolean): Float64Array =>
    values.map((value, row) => (Number.isNaN(value) ? NaN : Number(isUp(value, row))));
  const bare = { kind: 'call', as: 'calls of up or down', target: 'direction' } as const;

  if (kind === 'call') return { ...bare, values: calls((value) => value > 0) };
  if (kind === 'position') {
    const whole = Math.max(most, -least) > MOST_LEVERAGE ? 100 : 1;
    within(
      -MOST_LEVERAGE * whole,
      MOST_LEVERAGE * whole,
      `a share of equity from -${MOST_LEVERAGE} to ${MOST_LEVERAGE}`,
    );
    // Beside shorts, being out says nothing. Without them, it is the only way to say "down".
    const sides = calls((value) => value > 0).map((side, row) => (least < 0 && values[row] === 0 ? NaN : side));
    if (asked === 'call') return { ...bare, values: sides };
    return {
      kind,
      as: `positions, as ${whole > 1 ? 'percentages' : 'shares'} of equity${least < 0 ? ', where 0 is no call' : ''}`,
      target: 'direction',
      values: sides,
      positions: heldFor(
        values.map((value) => value / whole),
        horizon,
      ),
    };
  }
  if (kind === 'probability') {
    const whole = most > 1 && mean(given) > 1 ? 100 : 1;
    within(0, whole, 'a probability');
    if (asked === 'call') return { ...bare, values: calls((value) => value >= whole / 2) };
    return {
      kind,
      as: `probabilities of a rise${whole > 1 ? ', in percent' : ''}`,
      target: 'direction',
      values: values.map((value) => value / whole),
    };
  }
  if (kind === 'price') within(Number.MIN_VALUE, Infinity, 'a price');
  else within(-1, 1000, 'a return such as 0.02 for 2%');
  const returns = kind === 'price' ? values.map((price, row) => price / bars.close[row] - 1) : values;
  if (asked === 'call') return { ...bare, values: calls((_, row) => returns[row] >= 0) };
  return { kind, as: `forecasts of the ${kind}`, target: 'price', values: returns };
}

/** A position stands for its horizon, unless a later row changes it. */
function heldFor(positions: Float64Array, horizon: number): Float64Array {
  let stated = -Infinity;
  return positions.map((position, row) => {
    if (!Number.isNaN(position)) stated = row;
    return row - stated < horizon ? positions[stated] : NaN;
  });
}

function kindOf(
  { values, bars, column, dataset }: AuditedTable,
  horizon: number,
  { least, most }: Extent,
  bySign: boolean,
): PredictionKind {
  const rows = presentIn(values);
  const [given, close] = [pick(values, rows), pick(bars.close, rows)];
  const [isShare, centre] = [least >= -1 && most <= 1, mean(given)];
  if (/^(?!.*prob).*(position|weight|exposure|allocation)/i.test(column) && least >= -100 && most <= 100)
    return 'position';
  if (isShare && given.every(Number.isInteger)) return least < 0 && given.includes(0) ? 'position' : 'call';

  const move = rootMeanSquare(pick(labelsOf(bars, { name: 'price', horizon }).values, rows).filter(Number.isFinite));
  const distance = given.map((value, i) => Math.abs(Math.log(Math.max(0, value) / close[i]))).sort()[rows.length >> 1];
  const whole = most > 1 ? 100 : 1;
  const likeChances = least >= 0 && most <= whole && Math.abs(centre / whole - 0.5) < 0.35;
  // Probabilities are near the price too, for a coin that costs half a dollar or fifty, but they do not keep to it.
  if (
    likeChances ? distance < Math.min(NEAR_PRICE, 2 * move) && correlation(given, close) > 0.8 : distance < NEAR_PRICE
  )
    return 'price';
  if (likeChances && (distance >= 2 * move || correlation(given, close) < 0.5)) return 'probability';
  const size = rootMeanSquare(given);
  if (!likeChances && isShare && size < 2 * move) return 'return';
  // Small shares of equity look just like returns in percent.
  const likeShares = Math.max(most, -least) >= 0.9 || new Set(given).size <= 9;
  if (isShare && likeShares && !likeChances && !/ret/i.test(column)) return least < 0 ? 'position' : 'probability';
  if (bySign && least < 0) return 'call';
  throw new InputError(
    `Column ${quote(column)} of ${dataset.name} runs from ${amount(least)} to ${amount(most)}, and it is unclear what it holds; ` +
      `the close is about ${amount(mean(close))}. Say so with --kind probability, position, price or return (as a fraction), ` +
      'or write calls as 1 and 0, or as up and down.',
  );
}
