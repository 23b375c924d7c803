// What vendors call the columns that nopeek knows. Names are compared in lower case, letters and digits only.

export const PRICE_FIELDS = ['open', 'high', 'low', 'close', 'volume'] as const;
export type PriceField = (typeof PRICE_FIELDS)[number];

/** For each field, the names to try in order. */
const PRICE_NAMES: Record<PriceField, readonly RegExp[]> = {
  open: [/^(open(price|usdt?)?|priceopen|o)$/],
  high: [/^(high(price|usdt?)?|pricehigh|h)$/],
  low: [/^(low(price|usdt?)?|pricelow|l)$/],
  close: [/^(close(last|price|usdt?)?|closing(price)?|priceclose|c)$/, /^(price(s|usdt?)?|last(price)?|adjclose)$/],
  volume: [/^(volume|vol|totalvolumes?|basevolume)$/, /^volume(?!ma|usd|to|reported)[a-z0-9]+$/, /^volumeusdt?$/],
};

const PERIOD_START =
  /^(opentime|timeopen|date|datetime|time|timestamp|unix|unixtimestamp|day|observationdate|ts|t|ds)$/;
/** A stamp at the end of what it describes. CoinGecko's price of day D is taken at its start, so it closes D - 1. */
const PERIOD_END = /^(closetime|timeclose|snappedat)$/;
const CLOCK = /^(unix(timestamp)?|timestamp|opentime|closetime)$/;
const KNOWN_AT = /^(knownat|realtimestart|(released?|published|publication|available)(at|on|date|time))$/;
const SYMBOL = /^(symbol|ticker|pair|asset|assetname|coin)$/;
const LABEL = /^(metric|series(id|name)?|variable|indicator|field|name|tenor|band|country|exchange|chain)$/;
const VALUE = /^(value|val|v)$/;
const COINGECKO = [/^prices?$/, /^marketcaps?$/, /^totalvolumes?$/];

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
/** A column that says which series a row belongs to. */
export const namesLabel = (name: string): boolean => namesSymbol(name) || LABEL.test(plain(name));
/** A label whose every value is a series of its own, even where they share no time. */
export const namesSeries = (name: string): boolean =>
  namesSymbol(name) || /^(metric|series|variable|indicator)/.test(plain(name));
/** A name that says nothing of what the column holds. */
export const namesValue = (name: string): boolean => VALUE.test(plain(name));
export const namesVintage = (name: string): boolean => plain(name) === 'realtimestart';
export const namesTime = (name: string): boolean => namesStart(name) || namesEnd(name) || namesKnownAt(name);

export function likeCoinGecko(names: readonly string[]): boolean {
  return COINGECKO.every((pattern) => names.some((name) => pattern.test(plain(name)))) && !priceColumns(names).open;
}

/** Whether rows are taken at their stamps, and so end their periods. Those of CoinGecko's JSON are, with no name for the time. */
export function namesSnapshots(names: readonly string[], time: number): boolean {
  return namesEnd(names[time] ?? '') || (likeCoinGecko(names) && names.includes('market_caps'));
}

/** Without the path that JSON or R puts before each price, as in `quote.USD.close`, or the number in `4. close`. */
export function withoutPaths(names: readonly string[]): readonly string[] {
  const short = names.map((name) => name.replace(/^(\d[a-z]?\. |[\w.-]+\.(?=[a-z]))/i, ''));
  const reveals = priceColumns(names).close === undefined && priceColumns(short).close !== undefined;
  return reveals && new Set(short).size === new Set(names).size ? short : names;
}

/** The column that holds each price field, where one does. */
export function priceColumns(names: readonly string[]): Partial<Record<PriceField, string>> {
  const columns: Partial<Record<PriceField, string>> = {};
  for (const field of PRICE_FIELDS) {
    const [name] = PRICE_NAMES[field].flatMap((pattern) => names.filter((each) => pattern.test(plain(each))));
    if (name !== undefined) columns[field] = name;
  }
  return columns;
}
