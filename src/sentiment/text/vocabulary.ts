import { range } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';

/** Compressed sparse rows: row i has the entries from `starts[i]` up to `starts[i + 1]`. */
export interface SparseRows {
  readonly width: number;
  readonly starts: Int32Array;
  readonly columns: Int32Array;
  readonly values: Float32Array;
}

export interface VocabularyOptions {
  /** The fewest documents that a term must be in. Default 1. */
  readonly minCount?: number;
  /** The most terms to keep, those in the most documents. Of equals, the first seen wins. */
  readonly size?: number;
}

type Documents = Iterable<readonly string[]>;

const MAX_TERMS = 10_000_000;

/** Numbers the terms of a bag-of-words model. */
export class Vocabulary {
  readonly terms: readonly string[];
  #columns: Map<string, number> | undefined;

  constructor(terms: readonly string[]) {
    this.terms = terms;
  }

  /** Learns the terms from training documents, and counts them there. */
  static fit(
    documents: Documents,
    { minCount = 1, size = Infinity }: VocabularyOptions = {},
  ): { vocabulary: Vocabulary; counts: SparseRows } {
    const seen = new Map<string, number>();
    const all = countIn(documents, (term) => {
      const column = seen.get(term);
      if (column !== undefined) return column;
      if (seen.size === MAX_TERMS)
        throw new InputError('The texts hold over 10 million terms, the limit. Use fewer texts.');
      return seen.set(term, seen.size).size - 1;
    });
    const frequencies = documentCounts({ ...all, width: seen.size });
    let kept = range(0, seen.size).filter((column) => frequencies[column] >= minCount);
    if (kept.length > size) kept = kept.sort((a, b) => frequencies[b] - frequencies[a] || a - b).slice(0, size);
    const terms = [...seen.keys()];
    return {
      vocabulary: new Vocabulary(Array.from(kept, (column) => terms[column])),
      counts: narrowed(all, kept, seen.size),
    };
  }

  /** How often each document holds each term. Other terms are ignored. */
  counts(documents: Documents): SparseRows {
    this.#columns ??= new Map(this.terms.map((term, column) => [term, column]));
    const columns = this.#columns;
    return { ...countIn(documents, (term) => columns.get(term)), width: this.terms.length };
  }
}

/** How many rows have each column. */
export function documentCounts({ width, columns }: SparseRows): Int32Array {
  const counts = new Int32Array(width);
  for (let entry = 0; entry < columns.length; entry++) counts[columns[entry]]++;
  return counts;
}

function countIn(documents: Documents, columnOf: (term: string) => number | undefined): Omit<SparseRows, 'width'> {
  const starts = [0];
  let [columns, counts] = [new Int32Array(0), new Int32Array(0)];
  /** Where each column's latest entry ends. */
  let latest = new Int32Array(0);
  let end = 0;
  for (const terms of documents) {
    const start = end;
    columns = withRoom(columns, end + terms.length);
    counts = withRoom(counts, end + terms.length);
    for (const term of terms) {
      const column = columnOf(term);
      if (column === undefined) continue;
      latest = withRoom(latest, column + 1);
      if (latest[column] <= start) {
        columns[end++] = column;
        latest[column] = end;
      }
      counts[latest[column] - 1]++;
    }
    starts.push(end);
  }
  return {
    starts: Int32Array.from(starts),
    columns: columns.subarray(0, end),
    values: new Float32Array(counts.subarray(0, end)),
  };
}

function withRoom(array: Int32Array<ArrayBuffer>, length: number): Int32Array<ArrayBuffer> {
  if (length <= array.length) return array;
  const larger = new Int32Array(2 * length);
  larger.set(array);
  return larger;
}

/** Keeps some columns and numbers them anew, in place. */
function narrowed({ starts, columns, values }: Omit<SparseRows, 'width'>, kept: Int32Array, width: number): SparseRows {
  const renumbered = new Int32Array(width).fill(-1);
  for (let i = 0; i < kept.length; i++) renumbered[kept[i]] = i;
  let end = 0;
  for (let row = 1, entry = 0; row < starts.length; row++) {
    for (; entry < starts[row]; entry++) {
      if (renumbered[columns[entry]] < 0) continue;
      columns[end] = renumbered[columns[entry]];
      values[end++] = values[entry];
    }
    starts[row] = end;
  }
  return { width: kept.length, starts, columns: columns.subarray(0, end), values: values.subarray(0, end) };
}
