// What vendors call the columns that nopeek knows. Names are compared in lower case, letters and digits only.

export const PRICE_FIELDS = ['open', 'high', 'low', 'close', 'volume'] as const;
export type PriceField = (typeof PRICE_FIELDS)[number];

/** For each field, the names to try in order. */
const PRICE_NAMES: Record<PriceField, readonly RegExp[]> = {
  open: [/^(open(price|usdt?)?|priceopen|o)$/],
  high: [/^(high(price|usdt?)?|pricehigh|h)$/],
  low: [/^(low(price|usdt?)?|pricelow|l)$/],
  close: [/^(close(last|price|usdt?)?|closing(price)?|priceclose|c)$/, /^(price(usdt?)?|last(price)?|adjclose)$/],
  volume: [/^(volume|vol|totalvolume|basevolume)$/, /^volume(?!ma|usd|to|reported)[a-z0-9]+$/, /^volumeusdt?$/],
};

const PERIOD_START =
  /^(opentime|timeopen|date|datetime|time|timestamp|unix|unixtimestamp|day|observationdate|ts|t|ds)$/;
/** A stamp at the end of what it describes. CoinGecko's price of day D is taken at its start, so it closes D - 1. */
const PERIOD_END = /^(closetime|timeclose|snappedat)$/;
const CLOCK = /^(unix(timestamp)?|timestamp|opentime|closetime)$/;
const KNOWN_AT = /^(knownat|(released?|published|publication|available)(at|on|date|time))$/;
const SYMBOL = /^(symbol|ticker|pair|asset|assetname|coin)$/;

/** The layouts of archives that come without a header, by their number of columns. */
export const HEADERLESS: Record<number, readonly string[]> = {
  // Kraken
  7: ['time', ...PRICE_FIELDS, 'trades'],
  // Binance
  12: ['time', ...PRICE_FIELDS, 'close_time', 'quote_volume', 'trades', 'taker_volume', 'taker_quote_volume', 'ignore'],
};

export function plain(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

export const namesStart = (name: string): boolean => PERIOD_START.test(plain(name));
export const namesEnd = (name: string): boolean => PERIOD_END.test(plain(name));
export const namesKnownAt = (name: string): boolean => KNOWN_AT.test(plain(name));
/** A name that is a time whatever its cells look like, unlike `day` or `t`. */
export const namesClock = (name: string): boolean => CLOCK.test(plain(name));
export const namesSymbol = (name: string): boolean => SYMBOL.test(plain(name));
export const namesTime = (name: string): boolean => namesStart(name) || namesEnd(name) || namesKnownAt(name);

/** The column that holds each price field, where one does. */
export function priceColumns(names: readonly string[]): Partial<Record<PriceField, string>> {
  const columns: Partial<Record<PriceField, string>> = {};
  for (const field of PRICE_FIELDS) {
    const [name] = PRICE_NAMES[field].flatMap((pattern) => names.filter((each) => pattern.test(plain(each))));
    if (name !== undefined) columns[field] = name;
  }
  return columns;
}
