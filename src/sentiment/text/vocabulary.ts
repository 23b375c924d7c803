import { range } from '../../core/arrays.ts';
import type { Bags } from './bags.ts';
import { documentCounts, type SparseRows, withColumns } from './sparse.ts';

/** The terms that a bag-of-words model knows, in the order of its columns. */
export class Vocabulary {
  readonly terms: readonly string[];
  #columns: Map<string, number> | undefined;

  constructor(terms: readonly string[]) {
    this.terms = terms;
  }

  /** Takes the terms that are in at least `minCount` training texts, and gives their counts there. */
  static fit(train: Bags, minCount: number): { vocabulary: Vocabulary; counts: SparseRows } {
    const frequencies = documentCounts(train);
    const kept: number[] = [];
    for (let column = 0; column < train.width; column++) if (frequencies[column] >= minCount) kept.push(column);
    const places = new Int32Array(train.width).fill(-1);
    for (let place = 0; place < kept.length; place++) places[kept[place]] = place;
    return {
      vocabulary: new Vocabulary(kept.map(train.termAt)),
      counts: withColumns(train, places, kept.length),
    };
  }

  /** The counts of its terms in any bags. Other terms are ignored. */
  counts(bags: Bags): SparseRows {
    this.#columns ??= new Map(this.terms.map((term, column) => [term, column]));
    const places = range(0, bags.width).map((column) => this.#columns?.get(bags.termAt(column)) ?? -1);
    return withColumns(bags, places, this.terms.length);
  }
}
