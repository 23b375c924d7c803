// How figures read in sentences, tables and the terminal. An undefined figure is null, and shows as a dash.
import type { Finding } from './types.ts';

const UNDEFINED = '–';

export function fixed(value: number | null, digits = 2): string {
  if (value === null) return UNDEFINED;
  if (Math.abs(value) >= 1e9) return value.toExponential(1);
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay: 'negative' } as const;
  return value.toLocaleString('en-US', options);
}

/** A price, to five significant digits however small it is. */
export function amount(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 5 });
}

export function percent(share: number | null, digits = 1): string {
  return share === null ? UNDEFINED : `${fixed(100 * share, digits)}%`;
}

export function signedPercent(share: number | null, digits = 1): string {
  return share !== null && share > 0 ? `+${percent(share, digits)}` : percent(share, digits);
}

/** A difference of two shares, in percentage points. */
export function points(difference: number): string {
  return signedPercent(difference).slice(0, -1);
}

/** Rounded down, so that a value under a threshold never shows as equal to it. `equals` goes before any but `< 0.001`. */
export function pValue(p: number, equals = ''): string {
  return p < 0.001 ? '< 0.001' : equals + (p < 0.1 ? fixed(Math.floor(1000 * p + 1e-9) / 1000, 3) : fixed(p, 2));
}

/** `1 trial`, `1,200 trials`. */
export function count(n: number, one: string, many = `${one}s`): string {
  return `${fixed(n, 0)} ${n === 1 ? one : many}`;
}

/** The first few items, and how many more there are. */
export function some(items: readonly string[], most = 5): string {
  const rest = items.length - most;
  return items.slice(0, most).join(', ') + (rest > 0 ? ` and ${fixed(rest, 0)} more` : '');
}

/** A user's text inside a message: quoted, escaped and cut short. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}

/** `depth 3, rate 0.1`. */
export function settings(params: Readonly<Record<string, unknown>>): string {
  return Object.entries(params)
    .map(([name, value]) => `${name} ${value}`)
    .join(', ');
}

/** A finding, if there are any `cases` of it. */
export function noted(code: string, cases: number, message: string): Finding[] {
  return cases > 0 ? [{ code, message }] : [];
}
