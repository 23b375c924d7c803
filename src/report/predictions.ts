import { rowsOf } from '../backtest/strategies.ts';
import { csvCell } from '../core/csv.ts';
import { isoTime } from '../core/time.ts';
import { UNNAMED } from '../data/coin.ts';
import { TARGET_COLUMN } from '../study/audit/stated.ts';
import type { NamedPeriod } from './sections/periods.ts';

/** A row for each call, dated by the bar at whose close it was made. `audit` reads it as it is. */
export function predictionsCsv(periods: readonly NamedPeriod[], target: string): string {
  const lines = periods.flatMap(({ name, prices, predictions, card, backtests }) => {
    const close = prices.close.subarray(...rowsOf(prices, predictions));
    const about = [predictions.coin === UNNAMED ? '' : csvCell(predictions.coin), card.horizon, target];
    const outcomes = new Map(Array.from(card.rows, (row, i) => [row, card.outcomes[i]]));
    return Array.from(predictions.times, (time, row) => {
      const cells = [close[row], predictions.values[row], outcomes.get(row), backtests.model.equity[row].toFixed(2)];
      return `${[isoTime(time), ...cells, name.toLowerCase(), ...about].join()}\n`;
    });
  });
  return `time,close,prediction,outcome,equity,stage,coin,horizon,${TARGET_COLUMN}\n${lines.join('')}`;
}
