import type { Dataset } from './dataset.ts';

/** The ledger counts all studies of unnamed coins as studies of one. */
export const UNNAMED = 'unnamed';

const TICKERS = new Map(
  Object.entries({
    BITCOIN: 'BTC',
    XBT: 'BTC',
    ETHEREUM: 'ETH',
    BINANCECOIN: 'BNB',
    SOLANA: 'SOL',
    RIPPLE: 'XRP',
    DOGECOIN: 'DOGE',
    LITECOIN: 'LTC',
    CARDANO: 'ADA',
    POLYGON: 'MATIC',
    SHIBA: 'SHIB',
    AMP: 'AMP',
  }),
);
const KNOWN = new Set(TICKERS.values());
const QUOTE = '(?:USDT|USDC|USD|EUR|GBP|PERP)';
const PAIR = new RegExp(`^([A-Z0-9]{2,}?)(?:[-_/ ]|${QUOTE})`);
// A known coin is found also amid Kraken's and Bitfinex's extra letters, and before a quote such as BUSD or FDUSD.
const KNOWN_PAIR = new RegExp(`^[TX]?(${[...KNOWN, 'XBT'].join('|')})(?:Z|B|T|FD)?(?:${QUOTE}|JPY|KRW|TRY|BTC|ETH)`);

/** One ticker for all spellings: `btc`, `Bitcoin`, `XBTUSD` and `BINANCE:BTC/USDT` are all BTC. */
export function tickerOf(symbol: string): string {
  const upper = symbol.trim().toUpperCase().replace(/^.*:/, '');
  const base = (KNOWN_PAIR.exec(upper) ?? PAIR.exec(upper))?.[1] ?? upper;
  return TICKERS.get(base) ?? base;
}

export function isKnownCoin(name: string): boolean {
  return KNOWN.has(tickerOf(name));
}

/** The coin that a price file names, in its cells or else in its file name. */
export function coinOf({ symbol, name }: Pick<Dataset, 'symbol' | 'name'>): string {
  if (symbol) return tickerOf(symbol);
  const words = name.split(/[^A-Za-z0-9]+/);
  const named = words.find(isKnownCoin) ?? /[A-Z0-9]{2,}-?USD[TC]?(?![A-Z])/.exec(name)?.[0];
  return named ? tickerOf(named) : UNNAMED;
}
