import fc from 'fast-check';
import { expect, test } from 'vitest';
import { drawdowns } from '../src/backtest/metrics.ts';
import { monthlyReturns, rollingSharpe, worstDrawdowns } from '../src/backtest/tear-sheet.ts';
import { DAY } from '../src/core/time.ts';
import { floats } from './helpers.ts';

// Worked by hand: the returns after the first row are 10%, -50%, 100%, -10% and 0.
const equity = floats(999, 1100, 550, 1100, 990, 990);
const times = floats(
  ...['2023-11-30', '2023-12-30', '2023-12-31', '2024-01-01', '2024-03-01', '2024-03-02'].map(Date.parse),
);

test("a month's return compounds those of its bars", () => {
  const [first, second] = monthlyReturns(times, equity);
  expect([first.year, ...first.months.slice(10), first.total]).toBeNear([2023, null, -0.45, -0.45]);
  expect([second.year, ...second.months.slice(0, 4), second.total]).toBeNear([2024, 1, null, -0.1, null, 0.8]);
});

test('the rolling Sharpe ratio is that of the last bars', () => {
  // Two returns have a deviation of their distance over the root of 2, which two bars a year make up for.
  const ratios = rollingSharpe(equity, Int32Array.of(1, 2, 3), { window: 2, barsPerYear: 2, riskFree: 0 });
  expect(ratios).toBeNear([NaN, (2 * -0.2) / 0.6, (2 * 0.25) / 1.5]);
});

test('drawdowns run from a peak to its recovery, the deepest first', () => {
  expect(worstDrawdowns(equity, 2)).toEqual([
    { peak: 1, trough: 2, recovery: 3, depth: -0.5 },
    { peak: 3, trough: 4, recovery: null, depth: expect.closeTo(-0.1) },
  ]);
});

test('the years compound to the whole return, and the worst drawdown is the maximum one', () => {
  const property = fc.property(
    fc.array(fc.integer({ min: 1, max: 3000 }), { minLength: 2, maxLength: 60 }),
    (values) => {
      const [curve, dates] = [floats(...values), floats(...values.map((_, i) => 20 * i * DAY))];
      const growth = monthlyReturns(dates, curve).reduce((all, { total }) => all * (1 + total), 1000);
      expect([growth, worstDrawdowns(curve, 1)[0]?.depth ?? 0]).toBeNear([
        values.at(-1),
        Math.min(...drawdowns(curve)),
      ]);
    },
  );
  fc.assert(property);
});
