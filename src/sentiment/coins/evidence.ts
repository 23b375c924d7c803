// Whether a spelling with other meanings, such as "link", names the coin in this post.
import { phrasesIn } from '../text/phrases.ts';
import { isCapitals, list, type Tokens } from '../text/tokens.ts';

const wordsIn = (patterns: string): Set<string> => new Set(phrasesIn(patterns).flat());

const MOVES = `pump*|dump*|moon*|rally*|surge*|soar*|crash*|plunge*|tank*|rise|rises|rising|falls|falling|dip*|bleeding,
  bullish|bearish|undervalued|overvalued|outperform*|breakout|ath`;
const TRADES = 'buy|buying|bought|sell|selling|sold|hodl*|shorting|longing|shorted|staking|staked|accumulate*|listing';

export const CRYPTO_WORDS = wordsIn(`crypto|cryptos|cryptocurrency|cryptocurrencies|blockchain|altcoin|altcoins|alts,
  defi|nft|nfts|web3|dex|ico|airdrop|mainnet|stablecoin|hodl*|staking|satoshi|sats|coin|coins|token|tokens|wallet,
  binance|coinbase|kraken|bitfinex|bittrex|kucoin|huobi|uniswap|bsc|busd|cz|@binance|@cz_binance|@coinbase`);
export const MARKET_WORDS = wordsIn(`${MOVES}, ${TRADES}, price|prices|chart|market|trade*|traders|invest*|investors,
  portfolio|resistance|rekt|holders|usd|sec|etf|lawsuit|network|🚀|📈|📉`);

const BEFORE = wordsIn(`${TRADES}, bullish|bearish|long|short`);
const AFTER = wordsIn(`${MOVES}, price|chart|holders|token|tokens|coin|coins|usd|usdt|bag|bags|whales|army|marines,
  up|down|going`);
const LINKING_VERBS = new Set(list('is are was has looks looking keeps will just still /'));
const QUANTITIES = new Set(list('my your some more on'));
const ARTICLES = new Set(list('a an the this that el al del un'));
const SEPARATORS = new Set(list(', / & and or'));

/** Phrases that hold a coin's spelling and never mean the coin. */
export const OTHER_USES =
  phrasesIn(`air bnb|bnbs|#bnb, ripple effect|effects|through|across, ada lovelace|compliance|compliant,
  amp ;|up, link in|below|here|above|to|:|🔗, link is broken, referral|ref|affiliate|download|invite|registration link, dot com, ton of,
  stellar performance|year|gains|run|job, eth zurich|zürich, sol de|y, dash for|to|of|cam, door|mad dash,
  ltc home|homes|residents|facility|facilities`);

/** The points that a spelling needs, by its doubt. */
const ENOUGH = [0, 2, 3, 5];
/** In tokens. A longer post about a coin nearly always has some word of markets. */
const SHORT_POST = 15;

export interface Doubt {
  readonly doubt: number;
  /** A name, and not a ticker. */
  readonly isName?: boolean;
}

export interface Setting extends Tokens {
  /** 2 if the post is about crypto, 1 if about markets, else 0. */
  readonly topic: number;
  /** The places of the words that are accepted as coins so far. */
  readonly coins: ReadonlySet<number>;
}

/** Weighs the signs that the words from `start` up to `end` name a coin. */
export function isCoin(setting: Setting, start: number, end: number, { doubt, isName }: Doubt): boolean {
  const { spellings, words, topic, coins } = setting;
  const spelling = spellings[start];
  const sides = [start - 1, end];
  const tagged = /^[#@]/.test(spelling);
  const amidCapitals =
    sides.some((at) => /^[A-Z']{2,}$/.test(spellings[at] ?? '')) && !sides.some((at) => coins.has(at));
  const capitals = isCapitals(spelling) && (tagged || !amidCapitals);
  const proper = (isName || doubt === 1) && /^[A-Z][a-z]+\b/.test(spelling);
  const previous = words[QUANTITIES.has(words[start - 1]) ? start - 2 : start - 1];
  const next = words[LINKING_VERBS.has(words[end]) ? end + 1 : end];
  const cue = BEFORE.has(previous) || AFTER.has(next) || isListed(setting, start, end);
  const commonNoun = ARTICLES.has(words[start - 1]) && !tagged && !proper;
  const offTopic = topic === 0 && words.length > SHORT_POST;
  const points = topic + +(tagged || proper) + 2 * (+capitals + +cue - +commonNoun) - +offTopic;
  return points >= ENOUGH[doubt];
}

/** As in "btc, link and eth". */
function isListed({ words, coins }: Setting, start: number, end: number): boolean {
  const follows = SEPARATORS.has(words[start - 1]) && coins.has(start - 2);
  const leads = SEPARATORS.has(words[end]) && coins.has(end + 1);
  const closes = SEPARATORS.has(words[end]) || LINKING_VERBS.has(words[end]) || !/^[\w$]/.test(words[end] ?? '');
  return (follows && closes) || (leads && words[end] !== ',' && !/^\w/.test(words[start - 1] ?? ''));
}
