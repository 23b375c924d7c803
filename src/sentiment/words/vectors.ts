// Posts as counts of a vocabulary's words.
import { Growing } from '../../core/growing.ts';
import type { BarPosts } from '../../data/post-words.ts';
import { documentCounts, type SparseRows } from '../text/sparse.ts';
import { countedAs, type WordOptions } from '../text/words.ts';

/** A post for each row. Those without a word of the vocabulary are left out. */
export interface Vectors extends SparseRows {
  /** The rows of the i-th bar run from `bounds[i]` up to `bounds[i + 1]`. */
  readonly bounds: Int32Array;
}

/** The keywords, or else the `size` words that are in the most posts of these bars. */
export function vocabularyOf(posts: BarPosts, bars: Int32Array, size: number, options: WordOptions): string[] {
  if (posts.keywords)
    return [...new Set(posts.keywords.flatMap((word) => countedAs(word, { stem: options.stem }) ?? []))];
  const terms = new Map<string, number>();
  const { columns } = count(posts, bars, (word) => {
    const term = countedAs(word, options);
    if (term !== undefined && !terms.has(term)) terms.set(term, terms.size);
    return term === undefined ? -1 : (terms.get(term) as number);
  });
  const frequencies = documentCounts({ width: terms.size, columns });
  const ranked = [...terms].sort(([, a], [, b]) => frequencies[b] - frequencies[a] || a - b);
  return ranked.slice(0, size).map(([term]) => term);
}

export function vectorsOf(
  posts: BarPosts,
  bars: Int32Array,
  vocabulary: readonly string[],
  { stem }: WordOptions,
): Vectors {
  const columns = new Map(vocabulary.map((term, column) => [term, column]));
  return {
    ...count(posts, bars, (word) => columns.get(countedAs(word, { stem }) ?? '') ?? -1),
    width: vocabulary.length,
  };
}

/** `columnOf` is asked once for each word that these bars hold. */
function count(
  { first, last, ends, tokens, words }: BarPosts,
  bars: Int32Array,
  columnOf: (word: string) => number,
): Omit<Vectors, 'width'> {
  const UNASKED = -2;
  const known = new Int32Array(words.length).fill(UNASKED);
  const [starts, columns, values] = [new Growing(Int32Array), new Growing(Int32Array), new Growing(Float32Array)];
  const bounds = new Int32Array(bars.length + 1);
  const counts: number[] = [];
  starts.push(0);
  bars.forEach((bar, i) => {
    for (let post = first[bar]; post < last[bar]; post++) {
      const start = columns.length;
      for (let token = post > 0 ? ends[post - 1] : 0; token < ends[post]; token++) {
        const word = tokens[token];
        if (known[word] === UNASKED) known[word] = columnOf(words[word]);
        const column = known[word];
        if (column < 0) continue;
        while (counts.length <= column) counts.push(0);
        if (counts[column]++ === 0) columns.push(column);
      }
      for (let entry = start; entry < columns.length; entry++) {
        values.push(counts[columns.at(entry)]);
        counts[columns.at(entry)] = 0;
      }
      if (columns.length > start) starts.push(columns.length);
    }
    bounds[i + 1] = starts.length - 1;
  });
  return { starts: starts.values, columns: columns.values, values: values.values, bounds };
}

/** The rows of some bars, as a view. */
export function vectorsBetween(vectors: Vectors, start: number, end: number): Vectors {
  const { bounds, starts } = vectors;
  return {
    ...vectors,
    starts: starts.subarray(bounds[start], bounds[end] + 1),
    bounds: bounds.subarray(start, end + 1).map((row) => row - bounds[start]),
  };
}

/** Each word is there or not. With `unit`, each row has length 1. */
export function presence(vectors: Vectors, unit = false): Vectors {
  const { starts } = vectors;
  const values = new Float32Array(vectors.values.length).fill(1);
  for (let row = 1; unit && row < starts.length; row++)
    values.fill((starts[row] - starts[row - 1]) ** -0.5, starts[row - 1], starts[row]);
  return { ...vectors, values };
}
