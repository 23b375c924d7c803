import { STARTING_EQUITY } from '../../backtest/account.ts';
import { drawdowns, type Metrics } from '../../backtest/metrics.ts';
import { targetVolatilityOf } from '../../backtest/positions.ts';
import type { StrategyName } from '../../backtest/strategies.ts';
import { fixed, percent, signedPercent } from '../../core/format.ts';
import { formatTime } from '../../core/time.ts';
import type { Curve } from '../chart-data.ts';
import { figure, keyed, legend, pointsOf } from '../figure.ts';
import { type Html, html, table } from '../html.ts';
import type { NamedPeriod } from './periods.ts';

export const STRATEGIES: readonly { key: StrategyName; name: string; colour: string }[] = [
  { key: 'model', name: 'Model', colour: 'var(--model)' },
  { key: 'buyAndHold', name: 'Buy and hold', colour: 'var(--hold)' },
  { key: 'bollinger', name: 'Bollinger', colour: 'var(--both)' },
  { key: 'bollingerLong', name: 'Bollinger, long', colour: 'var(--long)' },
  { key: 'bollingerShort', name: 'Bollinger, short', colour: 'var(--short)' },
];

const COLUMNS: Record<string, (metrics: Metrics) => string> = {
  Return: ({ totalReturn }) => signedPercent(totalReturn),
  CAGR: ({ cagr }) => signedPercent(cagr),
  Sharpe: ({ sharpe }) => fixed(sharpe),
  Sortino: ({ sortino }) => fixed(sortino),
  Calmar: ({ calmar }) => fixed(calmar),
  Drawdown: ({ maxDrawdown }) => percent(maxDrawdown),
  'Profit factor': ({ profitFactor }) => fixed(profitFactor),
  'Win rate': ({ winRate }) => percent(winRate, 0),
  Trades: ({ trades }) => fixed(trades, 0),
};

export function tradingSection(periods: readonly NamedPeriod[]): Html {
  const { fee, slippage, funding, riskFree } = periods[0].trading;
  return html`
<section>
  <h2>Trading it, after costs</h2>
  <p>Each strategy starts with ${fixed(STARTING_EQUITY, 0)} and pays a fee of ${percent(fee, 2)} and slippage of ${percent(slippage, 2)} on every fill.
  ${ruleOf(periods[0])}
  The Bollinger strategies bet on a return to the 20-bar mean from two deviations away, with a 3% stop.</p>
  ${periods.toReversed().map(periodBlock)}
  <p class="aside"><b>CAGR</b> is growth per year. <b>Sharpe</b> is the yearly return above ${percent(riskFree)} per unit of volatility, and <b>Sortino</b> per unit of downside.
  <b>Drawdown</b> is the worst fall from a peak, and <b>Calmar</b> is CAGR over it. <b>Profit factor</b> is the winning trades' gains over the losing trades' losses.
  A dash marks a figure that is undefined. Shorts pay ${funding ? `${percent(funding)} a year` : 'no funding here; --funding sets a rate'}.</p>
</section>`;
}

function ruleOf({ predictions: { kind, risk, positions }, trading }: NamedPeriod): string {
  const { position, unsure } = trading;
  const targetVolatility = targetVolatilityOf(trading, kind);
  const longOnly = position === 'long-only';
  const side = positions
    ? `holds the positions that it gives${longOnly ? ', but no short' : ''}`
    : risk
      ? `is always long${kind === 'variance' ? '' : ', less its chance of a big move'}`
      : `is long when it calls a rise, and ${longOnly ? 'out' : 'short'} when it calls a fall`;
  return [
    `The model ${side}.`,
    unsure && !positions
      ? `It stays flat within ${percent(unsure)} of ${kind === 'return' ? 'no change' : 'even odds'}.`
      : '',
    targetVolatility
      ? `It holds less where ${kind === 'variance' ? 'its' : "EWMA's"} forecast of volatility is above ${percent(targetVolatility, 0)} a year.`
      : '',
  ].join(' ');
}

function periodBlock({ name, predictions: { times }, backtests }: NamedPeriod): Html {
  const curves = (series: (equity: Float64Array) => Float64Array): Curve[] =>
    STRATEGIES.map(({ key, ...look }) => ({
      ...look,
      main: key === 'model',
      points: pointsOf(times, series(backtests[key].equity)),
    }));
  const rows = STRATEGIES.map((strategy) => [
    keyed(strategy),
    ...Object.values(COLUMNS).map((cell) => cell(backtests[strategy.key].metrics)),
  ]);
  return html`
  <h3>${name} <span class="muted">${formatTime(times[0])} to ${formatTime(times[times.length - 1])}</span></h3>
  ${figure({ type: 'equity', curves: curves((equity) => equity), start: STARTING_EQUITY }, html`<b>Equity</b> on a log scale${legend(STRATEGIES)}`)}
  ${figure({ type: 'drawdown', curves: curves(drawdowns) }, html`<b>Drawdown</b> from the last peak`)}
  ${table([['', ...Object.keys(COLUMNS)], ...rows])}`;
}
