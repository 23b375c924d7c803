import { indexFrom } from '../../core/arrays.ts';
import { Memo } from '../../core/memo.ts';
import { columnOf, type Rows } from '../../features/rows.ts';

/** Training rows with each value replaced by its quantile bin. */
export interface Binned {
  readonly count: number;
  /** Per feature, each row's bin. */
  readonly columns: readonly Uint8Array[];
  /** Per feature, the upper edge of every bin but the last. */
  readonly edges: readonly (readonly number[])[];
}

const FEWEST_PER_BIN = 3;

const binnings = new Memo<Rows, Binned>();

/** Trials that train on the same rows share their bins. */
export function binRows(rows: Rows, bins: number): Binned {
  return binnings.get(rows, bins, () => freshBins(rows, bins));
}

function freshBins(rows: Rows, bins: number): Binned {
  const edges: number[][] = [];
  const columns = rows.names.map((_, feature) => {
    const values = columnOf(rows, feature);
    const cuts = edgesOf(new Float32Array(values).sort(), bins);
    edges.push(cuts);
    const column = new Uint8Array(values.length);
    for (let i = 0; i < values.length; i++) column[i] = indexFrom(cuts, values[i]);
    return column;
  });
  return { count: rows.at.length, columns, edges };
}

/** Bins of about equal count, with each edge halfway between two distinct values. */
function edgesOf(sorted: Float32Array, bins: number): number[] {
  const edges: number[] = [];
  let start = 0;
  for (let end = 1; end < sorted.length && edges.length < bins - 1; end++) {
    const wanted = Math.max(FEWEST_PER_BIN, (sorted.length - start) / (bins - edges.length));
    // A value that would fill a bin by itself gets one, however few came before it.
    const heavy = sorted[end] === sorted[end + Math.ceil(wanted)];
    if (sorted[end] > sorted[end - 1] && (end - start >= wanted || heavy)) {
      edges.push((sorted[end - 1] + sorted[end]) / 2);
      start = end;
    }
  }
  return edges;
}
