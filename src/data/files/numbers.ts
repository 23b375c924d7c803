import { Chunk, SHORT } from '../tables/chunk.ts';

/** Which mark stands before the decimals. The other one may group thousands. */
export type Decimal = 'point' | 'comma';

const MISSING = /^(|\.|-{1,2}|–|—|na|n\/a|#n\/a|nan|null|none|nil)$/i;
const BROKEN = /^(#[a-z/0]+[!?]|[+-]?(inf|infinity|∞))$/i;
const WORDS = new Map([
  // Google Trends writes this for anything between 0 and 1.
  ['<1', 0.5],
  ['true', 1],
  ['false', 0],
]);
const POWERS: Record<string, number> = { '': 0, k: 3, m: 6, b: 9, t: 12 };
const TENS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
// Character codes.
const MINUS = 45;
const ZERO = 48;
export const MARKS: Record<Decimal, number> = { comma: 44, point: 46 };
const [single, plain] = [new Chunk(), new Float64Array(1)];
const DRESSED = /^(\()?([+-])?[$€£]?([+-])?([\d.,]+)(?:e([+-]?\d+))?([kmbt]?)[%$€£]?(\))?(-)?$/i;
const DIGITS: Record<Decimal, RegExp> = {
  point: /^(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?$/,
  comma: /^(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?$/,
};

export function isMissing(cell: string): boolean {
  return MISSING.test(cell.trim());
}

/** An infinity or a spreadsheet's error, such as `#DIV/0!`. */
export function isBroken(cell: string): boolean {
  return BROKEN.test(cell.trim());
}

/** A finite number as people write it (`1,234.5`, `$12`, `38.1K`, `-1.5%`, `(3)`), or NaN. */
export function parseNumber(cell: string, decimal: Decimal): number {
  const isShort = cell !== '' && cell.length < SHORT;
  const isPlain = isShort && readPlain(single.hold(cell), 0, MARKS[decimal], plain, 0) === cell.length;
  const value = isPlain ? plain[0] : undress(cell, decimal);
  return Number.isFinite(value) ? value : NaN;
}

export function isNumber(cell: string): boolean {
  return !Number.isNaN(parseNumber(cell, 'point')) || !Number.isNaN(parseNumber(cell, 'comma'));
}

/**
 * Reads digits with at most a sign and a decimal mark, as most cells are, from within a text into `values[index]`.
 * Gives where they end, which is `start` if there are none.
 */
export function readPlain(chunk: Chunk, start: number, mark: number, values: Float64Array, index: number): number {
  const { codes } = chunk;
  const first = codes[start] === MINUS ? start + 1 : start;
  let digits = 0;
  let end = first;
  for (let digit = codes[end] - ZERO; digit >>> 0 < 10; digit = codes[++end] - ZERO) digits = 10 * digits + digit;
  if (end === first) return start;
  const fraction = codes[end] === mark ? ++end : end;
  for (let digit = codes[end] - ZERO; digit >>> 0 < 10; digit = codes[++end] - ZERO) digits = 10 * digits + digit;
  // One division rounds correctly as long as both of its numbers are exact.
  if (digits <= Number.MAX_SAFE_INTEGER && end - fraction < TENS.length) {
    values[index] = (first > start ? -digits : digits) / TENS[end - fraction];
    return end;
  }
  const cell = chunk.text.slice(start, end);
  values[index] = Number(mark === MARKS.point ? cell : cell.replace(',', '.'));
  return Number.isFinite(values[index]) ? end : start;
}

function undress(cell: string, decimal: Decimal): number {
  const text = cell
    .normalize('NFKC')
    .replace(/[\s'’]/g, '')
    .replace('−', '-');
  const match = DRESSED.exec(text);
  if (!match) return WORDS.get(text.toLowerCase()) ?? NaN;
  const [, open, outerSign, innerSign, digits, exponent = '0', suffix, close, trailingSign] = match;
  if (!DIGITS[decimal].test(digits) || Boolean(open) !== Boolean(close)) return NaN;
  const bare = decimal === 'point' ? digits.replaceAll(',', '') : digits.replaceAll('.', '').replace(',', '.');
  // Shifting the exponent keeps 38.13K exactly 38130, which multiplying would not.
  const size = Number(`${bare}e${Number(exponent) + POWERS[suffix.toLowerCase()]}`);
  return open || [outerSign, innerSign, trailingSign].includes('-') ? -size : size;
}
