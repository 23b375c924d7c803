// Your own features: nopeek run --prices btc.csv --features returns,examples/overnight-gap.js

/**
 * Called once for each pass over the bars. Each function that it returns is then called with one bar at a time, oldest
 * first, so it cannot see ahead. It returns NaN where it has no value.
 * @type {import('nopeek').UserFeatures}
 */
export default function features() {
  let previousClose = Number.NaN;
  let streak = 0;
  return {
    gap({ open, close }) {
      const gap = open / previousClose - 1;
      previousClose = close;
      return gap;
    },
    streak({ open, close }) {
      streak = close > open ? Math.max(streak, 0) + 1 : Math.min(streak, 0) - 1;
      return streak;
    },
  };
}
