import type { Params } from './types.ts';

/** One setting that a search varies. */
export interface Dimension {
  /** What is tried by default. */
  readonly choices: readonly (number | string)[];
  /** What a study file may try instead. */
  readonly allowed: readonly string[] | { readonly min: number; readonly max: number; readonly whole: boolean };
}

export type Space<P extends Params = Params> = { readonly [Name in keyof P]: Dimension };

export function whole(choices: readonly number[], min: number, max: number): Dimension {
  return { choices, allowed: { min, max, whole: true } };
}

export function real(choices: readonly number[], min: number, max: number): Dimension {
  return { choices, allowed: { min, max, whole: false } };
}

export function oneOf(choices: readonly string[], allowed: readonly string[] = choices): Dimension {
  return { choices, allowed };
}
