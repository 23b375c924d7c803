import { STARTING_EQUITY } from '../../backtest/account.ts';
import { rowsOf } from '../../backtest/strategies.ts';
import { monthlyReturns, rollingSharpe, worstDrawdowns } from '../../backtest/tear-sheet.ts';
import { keep, range } from '../../core/arrays.ts';
import { amount, count, fixed, percent, signedPercent } from '../../core/format.ts';
import { DAY, formatTime, YEAR } from '../../core/time.ts';
import { figure, legend } from '../figure.ts';
import { type Html, heatCell, html, table } from '../html.ts';
import type { NamedPeriod } from './periods.ts';
import { STRATEGIES } from './trading.ts';

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
const ROLLING = { span: 180 * DAY, fewestBars: 10, points: 600 };
const LISTED = { drawdowns: 5, trades: 1000 };

export function tearSheetSection(period: NamedPeriod): Html {
  return html`
<section class="account">
  <h2>The model's account, in detail</h2>
  <p>${period.name}, after costs.</p>
  ${monthsBlock(period)}
  ${rollingBlock(period)}
  ${drawdownsBlock(period)}
  ${tradesBlock(period)}
</section>`;
}

function monthsBlock({ predictions: { times }, backtests }: NamedPeriod): Html {
  const [years, held] = [backtests.model, backtests.buyAndHold].map(({ equity }) => monthlyReturns(times, equity));
  const strongest = Math.max(0.01, ...years.flatMap(({ months }) => months.map((gain) => Math.abs(gain ?? 0))));
  const rows = years.map(
    ({ year, months, total }, i) =>
      html`<tr><th scope="row">${year}</th>${months.map((gain) => heatCell(gain, strongest, signedPercent))}<td>${signedPercent(total)}</td><td class="muted">${signedPercent(held[i]?.total ?? null)}</td></tr>`,
  );
  return html`
  <h3>Monthly returns</h3>
  <div class="scroll"><table class="matrix months">
    <thead><tr>${['', ...MONTHS, 'Year', 'Holding'].map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
    <tbody>${rows}</tbody>
  </table></div>`;
}

function rollingBlock({ prices: { bar }, predictions: { times }, backtests, trading }: NamedPeriod): Html | false {
  const window = Math.min(Math.round(ROLLING.span / bar), times.length >> 2);
  if (window < ROLLING.fewestBars) return false;
  const stride = Math.ceil(times.length / ROLLING.points);
  const rows = keep(range(window, times.length), (row) => row % stride === 0);
  const curves = STRATEGIES.slice(0, 2).map(({ key, ...look }) => {
    const ratios = rollingSharpe(backtests[key].equity, rows, {
      window,
      barsPerYear: YEAR / bar,
      riskFree: trading.riskFree,
    });
    const points = Array.from(rows, (row, i) => [times[row], Number(ratios[i].toFixed(3))] as const);
    return { ...look, main: key === 'model', points: points.filter(([, ratio]) => Number.isFinite(ratio)) };
  });
  return figure(
    { type: 'rolling', curves },
    html`<b>Rolling Sharpe ratio</b> of the last ${count(window, 'bar')}; so short a stretch swings widely by chance${legend(curves)}`,
  );
}

function drawdownsBlock({ predictions: { times }, backtests: { model } }: NamedPeriod): Html | false {
  const rows = worstDrawdowns(model.equity, LISTED.drawdowns).map(({ peak, trough, recovery, depth }) => [
    formatTime(times[peak]),
    percent(depth),
    formatTime(times[trough]),
    recovery === null ? 'not yet' : formatTime(times[recovery]),
    fixed((recovery ?? times.length - 1) - peak, 0),
  ]);
  return (
    rows.length > 0 &&
    html`<h3>Worst drawdowns</h3>${table([['Peak', 'Fall', 'Lowest', 'Recovered', 'Bars under the peak'], ...rows], 'lrll')}`
  );
}

function tradesBlock({ prices, predictions, backtests: { model } }: NamedPeriod): Html | false {
  const close = prices.close.subarray(...rowsOf(prices, predictions));
  let equity = STARTING_EQUITY;
  const booked = model.trades.map((trade) => {
    equity += trade.profit;
    return { ...trade, gain: trade.profit / (equity - trade.profit) };
  });
  const rows = booked
    .slice(-LISTED.trades)
    .map(({ entry, exit, side, profit, gain }) => [
      ...[entry, exit].map((row) => formatTime(predictions.times[row])),
      side > 0 ? 'long' : 'short',
      ...[entry, exit].map((row) => amount(close[row])),
      fixed(exit - entry, 0),
      fixed(profit),
      signedPercent(gain),
    ]);
  const which = rows.length < booked.length ? `The last ${fixed(rows.length, 0)} of ` : '';
  return (
    rows.length > 0 &&
    html`<h3>Trades</h3>
  <details class="dense"><summary>${which}${count(booked.length, 'trade')}. A trade is a stretch on one side, from one close to another.</summary>
  ${table([['Opened', 'Closed', 'Side', 'At', 'To', 'Bars', 'Profit', 'Of equity'], ...rows], 'lll')}</details>`
  );
}
