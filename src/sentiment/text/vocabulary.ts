import { range } from '../../core/arrays.ts';
import { type Bags, documentCounts, type SparseRows, withColumns } from './bags.ts';

export interface VocabularyOptions {
  /** The fewest texts that a term must be in. Default 1. */
  readonly minCount?: number;
  /** The most terms to keep, those in the most texts. Of equals, the first seen wins. */
  readonly size?: number;
}

/** The terms that a bag-of-words model knows, in the order of its columns. */
export class Vocabulary {
  readonly terms: readonly string[];
  #columns: Map<string, number> | undefined;

  constructor(terms: readonly string[]) {
    this.terms = terms;
  }

  /** Chooses terms from the bags of training texts, and gives their counts there. */
  static fit(
    train: Bags,
    { minCount = 1, size = Infinity }: VocabularyOptions = {},
  ): { vocabulary: Vocabulary; counts: SparseRows } {
    const frequencies = documentCounts(train);
    let kept: number[] = [];
    for (let column = 0; column < train.width; column++) if (frequencies[column] >= minCount) kept.push(column);
    if (kept.length > size) kept = kept.sort((a, b) => frequencies[b] - frequencies[a] || a - b).slice(0, size);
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
