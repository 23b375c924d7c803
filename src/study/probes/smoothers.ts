import { mapped } from '../../core/arrays.ts';
import { percent } from '../../core/format.ts';
import type { Panel } from '../../data/panel.ts';
import { lookAheadTest } from '../../evidence/look-ahead.ts';
import type { Suspicion } from '../../evidence/verdict.ts';

/** A forecast that is right on 75% of the bars would reach about a half. Sizes can honestly be foreseen far better. */
const MOST_EXPLAINED = { returns: 0.8, sizes: 0.95 };

/** Columns that were computed from later prices: from the returns or, for a target of risk, from their sizes too. */
export function smoothers({ close, columns }: Panel, risk: boolean): Suspicion[] {
  const growth = (values: Float64Array): Float64Array =>
    mapped(values, (value, row) => Math.log(value / values[row - 1]));
  const returns = growth(close);
  const byReturns = lookAheadTest(returns, MOST_EXPLAINED.returns);
  const sizes = risk ? [returns.map(Math.abs), returns.map((each) => each ** 2)] : [];
  const bySizes = sizes.map((each) => lookAheadTest(each, MOST_EXPLAINED.sizes));
  return columns.flatMap(({ name, values }): Suspicion[] => {
    const share =
      byReturns(growth(values)) ??
      byReturns(values) ??
      bySizes[0]?.(values) ??
      bySizes[1]?.(values) ??
      bySizes[1]?.(values.map((value) => value ** 2));
    if (share === undefined) return [];
    const column = `column ${JSON.stringify(name)}`;
    const message = `The ${column} seems to be computed from later prices, as a centred moving average is: they explain ${percent(share)} of what earlier prices leave of it. Compute it from the past alone, or give it a --lag that covers its window.`;
    return [{ code: 'too-good', cause: `the ${column} is computed from later prices`, message }];
  });
}
