import { DAY, HOUR } from '../../src/core/time.ts';
import { idsOf } from '../../src/data/onchain/metrics.ts';
import { simulateMarket } from '../../src/data/simulate.ts';
import { Random } from '../../src/stats/random.ts';

export const FIRST = Date.UTC(2021, 0, 1);
export const day = (n, hours = 0) => FIRST + n * DAY + hours * HOUR;

/** 1,200 simulated days for every service, at 15:00 on day 1,100. */
export function simulatedWorld() {
  const { bars } = simulateMarket({ days: 1200 });
  const random = new Random('world');
  const days = (make) => Array.from(bars.times, (_, n) => ({ time: day(n), ...make(n) }));
  const noisy = () => 100 + random.normal();
  const series = () => days(() => ({ value: noisy() }));
  const prices = days((n) => ({
    open: bars.open[n],
    high: bars.high[n],
    low: bars.low[n],
    close: bars.close[n],
    volume: bars.volume[n],
  }));
  const bitviewSeries = () => {
    const rows = series();
    return { version: 1, rows, at: (time) => rows[(time - FIRST) / DAY]?.value };
  };
  const weekdays = () => series().filter(({ time }) => new Date(time).getUTCDay() % 6 !== 0);
  return {
    now: day(1100, 15),
    key: 'a-secret-key',
    candles: { 'BTC 1d': prices },
    coinMetrics: {
      btc: days(() =>
        Object.fromEntries([...idsOf('coin-metrics').map((id) => [id, noisy()]), ['AssetEODCompletionTime', NaN]]),
      ),
    },
    bitview: Object.fromEntries(idsOf('bitview').map((id) => [id, bitviewSeries()])),
    glassnode: {},
    fearGreed: series(),
    views: { Bitcoin: series() },
    fred: {
      ...Object.fromEntries(['DGS10', 'VIXCLS', 'SP500', 'DTWEXBGS'].map((id) => [id, weekdays()])),
      M2SL: series().filter(({ time }) => new Date(time).getUTCDate() === 1),
    },
    vintages: {},
    yahoo: {},
  };
}
