// What `nopeek run btc` studies: a coin's prices, and the keyless feeds that cover it.
import { parseDuration } from '../core/time.ts';
import { tickerOf } from './coin.ts';

/** Every exchange that is fetched from has these candles, longest first. Other bars are joined from them. */
export const CANDLES = ['1d', '4h', '1h', '15m'];

const MARKET = ['fear-greed:BTC', 'fred:DGS10', 'fred:VIXCLS', 'fred:SP500', 'fred:DTWEXBGS', 'fred:M2SL'];

// Coin Metrics has no free, current network data for the coins that lack it here.
const OWN: Readonly<Record<string, readonly string[]>> = {
  BTC: ['coin-metrics:BTC', 'bitview:BTC', 'wikimedia:Bitcoin'],
  ETH: ['coin-metrics:ETH', 'wikimedia:Ethereum'],
  BNB: ['wikimedia:Binance'],
  SOL: ['wikimedia:Solana_(blockchain_platform)'],
  XRP: ['coin-metrics:XRP', 'wikimedia:Ripple_Labs'],
  MATIC: ['wikimedia:Polygon_(blockchain)'],
  SHIB: ['wikimedia:Shiba_Inu_(cryptocurrency)'],
  AMP: [],
  DOGE: ['coin-metrics:DOGE', 'wikimedia:Dogecoin'],
  LTC: ['coin-metrics:LTC', 'wikimedia:Litecoin'],
  ADA: ['coin-metrics:ADA', 'wikimedia:Cardano_(blockchain_platform)'],
};

export const PRESETS = Object.keys(OWN).map((coin) => coin.toLowerCase());

export interface Preset {
  readonly coin: string;
  readonly prices: string;
  readonly with: readonly string[];
}

export function presetOf(name: string, bar = '1d'): Preset | undefined {
  const coin = tickerOf(name);
  if (!Object.hasOwn(OWN, coin)) return undefined;
  const candle = CANDLES.find((each) => parseDuration(bar) % parseDuration(each) === 0) ?? '1d';
  return { coin, prices: `binance:${coin}${candle === '1d' ? '' : `:${candle}`}`, with: [...OWN[coin], ...MARKET] };
}
