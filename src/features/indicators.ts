// The technical indicators of Aldo Flores Mendoza's direction study, seeded as TA-Lib seeds them.
import { allStandardised, type FeatureSet, type Indicator, ofClose } from './feature.ts';
import { change, ema, lagged, type Step, sma, Window, wilder } from './running.ts';

/** Wilder's relative strength index; 50 where the price has not moved. */
export function rsi(size: number): Step {
  const [move, gains, losses] = [change(1), wilder(size), wilder(size)];
  return (close) => {
    const step = move(close);
    const gain = gains(Math.max(step, 0));
    const total = gain + losses(Math.max(-step, 0));
    return total === 0 ? 50 : (100 * gain) / total;
  };
}

function macd(line: 'macd' | 'signal' | 'histogram', fast = 12, slow = 26, smoothing = 9): Step {
  const [fastAverage, slowAverage, signalAverage] = [ema(fast), ema(slow), ema(smoothing)];
  let seen = 0;
  return (close) => {
    // The fast average starts late, so that both give their first value on the same bar.
    const gap = (++seen > slow - fast ? fastAverage(close) : NaN) - slowAverage(close);
    const signal = signalAverage(gap);
    if (line === 'histogram') return gap - signal;
    return line === 'signal' || Number.isNaN(signal) ? signal : gap;
  };
}

/** Average true range. */
function atr(size: number): Indicator {
  const [previous, average] = [lagged(1), wilder(size)];
  return ({ high, low, close }) => {
    const before = previous(close);
    return average(Math.max(high, before) - Math.min(low, before));
  };
}

/** A Bollinger band: the moving average plus `deviations` population deviations. */
export function bollinger(size: number, deviations: number): Step {
  const window = new Window(size);
  return (close) => {
    window.add(close);
    return window.full ? window.mean + deviations * window.populationDeviation : NaN;
  };
}

/** On-balance volume. */
function obv(): Indicator {
  const move = change(1);
  let total = 0;
  return ({ close, volume }) => {
    const step = move(close);
    if (Number.isNaN(volume)) return NaN;
    total += volume * (Number.isNaN(step) ? 1 : Math.sign(step));
    return total;
  };
}

/** The typical price, weighted by volume over the last `size` bars. */
function vwap(size: number): Indicator {
  const [turnover, volumes] = [sma(size), sma(size)];
  return ({ high, low, close, volume }) => ratio(turnover((volume * (high + low + close)) / 3), volumes(volume));
}

function simpleReturn(): Step {
  const previous = lagged(1);
  return (close) => close / previous(close) - 1;
}

function relativeVolume(size: number): Indicator {
  const average = sma(size);
  return ({ volume }) => ratio(volume, average(volume));
}

function ratio(top: number, bottom: number): number {
  return bottom > 0 ? top / bottom : NaN;
}

export function rawIndicators(): Record<string, Indicator> {
  return {
    sma5: ofClose(sma(5)),
    sma20: ofClose(sma(20)),
    sma50: ofClose(sma(50)),
    ema12: ofClose(ema(12)),
    ema26: ofClose(ema(26)),
    rsi14: ofClose(rsi(14)),
    macd: ofClose(macd('macd')),
    macdSignal: ofClose(macd('signal')),
    macdHistogram: ofClose(macd('histogram')),
    atr30: atr(30),
    bollingerUpper: ofClose(bollinger(20, 2)),
    bollingerLower: ofClose(bollinger(20, -2)),
    return: ofClose(simpleReturn()),
    obv: obv(),
    vwap14: vwap(14),
    relativeVolume20: relativeVolume(20),
  };
}

export const indicators: FeatureSet = () => allStandardised(rawIndicators());
