// Checks of the options that are no keys of a study.
import { InputError } from './errors.ts';
import { quote } from './format.ts';
import type { Dimension } from './space.ts';

const MOST_THREADS = 1024;

export function badOption(name: string, value: unknown, wanted: string): InputError {
  return new InputError(
    `"${name}" is ${typeof value === 'number' ? value : quote(String(value))}, but must be ${wanted}.`,
  );
}

/** The value, if it is allowed. A number may come as text. */
export function checked(name: string, value: string | number, allowed: Dimension['allowed']): string | number {
  if (!('min' in allowed)) {
    if (allowed.includes(String(value))) return String(value);
    throw badOption(name, value, `one of ${allowed.join(', ')}`);
  }
  const { min, max, whole } = allowed;
  const number = value === '' ? NaN : Number(value);
  if (number >= min && number <= max && (!whole || Number.isInteger(number))) return number;
  throw badOption(name, value, `a ${whole ? 'whole ' : ''}number from ${min} to ${max}`);
}

export function wholeNumber(name: string, value: number, min: number, max: number): number {
  return Number(checked(name, value, { min, max, whole: true }));
}

export function checkedThreads(threads: number | undefined): number | undefined {
  return threads === undefined ? undefined : wholeNumber('threads', threads, 1, MOST_THREADS);
}
