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
const TENS = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const [COMMA, MINUS, POINT, ZERO] = Array.from(',-.0', (character) => character.charCodeAt(0));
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
  const plain = plainNumber(cell, decimal);
  const value = Number.isNaN(plain) ? undress(cell, decimal) : plain;
  return Number.isFinite(value) ? value : NaN;
}

export function isNumber(cell: string): boolean {
  return !Number.isNaN(parseNumber(cell, 'point')) || !Number.isNaN(parseNumber(cell, 'comma'));
}

/** Digits with at most a sign and a decimal mark, as most cells are. NaN for anything else. */
function plainNumber(cell: string, decimal: Decimal): number {
  const mark = decimal === 'point' ? POINT : COMMA;
  const start = cell.charCodeAt(0) === MINUS ? 1 : 0;
  let digits = 0;
  let markAt = -1;
  for (let i = start; i < cell.length; i++) {
    const code = cell.charCodeAt(i);
    if (code >= ZERO && code <= ZERO + 9) digits = 10 * digits + (code - ZERO);
    else if (code === mark && markAt < 0 && i > start) markAt = i;
    else return NaN;
  }
  const places = markAt < 0 ? 0 : cell.length - 1 - markAt;
  if (cell.length === start) return NaN;
  // One division rounds correctly as long as both of its numbers are exact.
  if (digits > Number.MAX_SAFE_INTEGER || places >= TENS.length)
    return Number(mark === POINT ? cell : cell.replace(',', '.'));
  return (start ? -digits : digits) / TENS[places];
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
