/** Which mark stands before the decimals. The other one may group thousands. */
export type Decimal = 'point' | 'comma';

const MISSING = /^(|\.|-{1,2}|–|—|na|n\/a|#n\/a|nan|null|none|nil)$/i;
const BROKEN = /^(#[a-z/0]+[!?]|[+-]?(inf|infinity|∞))$/i;
const TRUTH = new Map([
  ['true', 1],
  ['false', 0],
]);
const POWERS: Record<string, number> = { '': 0, k: 3, m: 6, b: 9, t: 12 };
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
  // Most cells are plain. `Number` would also take a blank or 0x10.
  const plain = decimal === 'point' && cell[0] > ' ' && !(cell[1] > '9') ? Number(cell) : NaN;
  const value = Number.isNaN(plain) ? undress(cell, decimal) : plain;
  return Number.isFinite(value) ? value : NaN;
}

export function isNumber(cell: string): boolean {
  return !Number.isNaN(parseNumber(cell, 'point')) || !Number.isNaN(parseNumber(cell, 'comma'));
}

function undress(cell: string, decimal: Decimal): number {
  const text = cell
    .normalize('NFKC')
    .replace(/[\s'’]/g, '')
    .replace('−', '-');
  const match = DRESSED.exec(text);
  if (!match) return TRUTH.get(text.toLowerCase()) ?? NaN;
  const [, open, outerSign, innerSign, digits, exponent = '0', suffix, close, trailingSign] = match;
  if (!DIGITS[decimal].test(digits) || Boolean(open) !== Boolean(close)) return NaN;
  const bare = decimal === 'point' ? digits.replaceAll(',', '') : digits.replaceAll('.', '').replace(',', '.');
  // Shifting the exponent keeps 38.13K exactly 38130, which multiplying would not.
  const size = Number(`${bare}e${Number(exponent) + POWERS[suffix.toLowerCase()]}`);
  return open || [outerSign, innerSign, trailingSign].includes('-') ? -size : size;
}
