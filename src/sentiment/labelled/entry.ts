import type { Query } from '../scorer.ts';

/** An example as a file states it, before its label has a meaning. */
export interface Entry extends Query {
  readonly label: string;
}
