import type { Query } from '../scorer.ts';
import { type Match, Phrases } from '../text/phrases.ts';
import { list, type Tokens, tokensOf } from '../text/tokens.ts';
import { CRYPTO_WORDS, type Doubt, isCoin, MARKET_WORDS, OTHER_USES } from './evidence.ts';
import type { Coin } from './table.ts';

/** A coin, named by the tokens from `start` up to `end`. */
export interface Mention {
  readonly ticker: string;
  readonly start: number;
  readonly end: number;
}

/** What a phrase says: the post's topic, and perhaps a coin. */
interface Sign extends Doubt {
  readonly topic: number;
  readonly ticker?: string;
}

/** What pairs and tags add to a ticker, as in BTCUSDT and #XRPCommunity. */
const QUOTES = list('usd usdt usdc busd eur btc eth perp');
const FOLLOWINGS = list('army community family fam gang news price holders');
/** A tag that starts with a name this long names the coin, as #BitcoinCrash does. #ethics shows why it must be long. */
const STEM_LETTERS = 6;

/** Finds the coins in a post, by name, ticker, `#` or `$`. */
export class CoinFinder {
  readonly #signs = new Phrases<Sign>();
  readonly #stems = new Phrases<Sign>();

  constructor(coins: readonly Coin[]) {
    for (const word of MARKET_WORDS) this.#add([word], { topic: 1, doubt: 0 });
    for (const word of CRYPTO_WORDS) this.#add([word], { topic: 2, doubt: 0 });
    for (const { ticker, spellings } of coins) {
      const sure = { topic: 2, ticker, doubt: 0 };
      for (const [place, { text, doubt }] of spellings.entries()) {
        const { words } = tokensOf(text);
        const sign = doubt === 0 ? sure : { topic: 0, ticker, doubt, isName: place > 0 };
        this.#add(words, sign);
        if (words.length > 1) continue;
        this.#signs.set([`$${words[0]}`], sure);
        for (const quote of QUOTES) this.#add([words[0] + quote], sure);
        for (const following of FOLLOWINGS) this.#signs.set([`#${words[0]}${following}`], doubt < 2 ? sure : sign);
        if (doubt === 0 && text.length >= STEM_LETTERS) this.#stems.set([...words[0]], sure);
      }
    }
    for (const words of OTHER_USES) this.#signs.set(words, { topic: 0, doubt: 0 });
  }

  /** Each coin's ticker, and the query that asks about it as the post first spells it. */
  queriesFor(text: string): Map<string, Query> {
    const tokens = tokensOf(text);
    const queries = new Map<string, Query>();
    for (const { ticker, start, end } of this.mentionsIn(tokens)) {
      if (queries.has(ticker)) continue;
      queries.set(ticker, { text, aspect: tokens.spellings.slice(start, end).join(' ').replace(/'s$/i, '') });
    }
    return queries;
  }

  /** In order of appearance. */
  mentionsIn(tokens: Tokens): Mention[] {
    const named: (Mention & { sign: Sign })[] = [];
    let topic = 0;
    for (let start = 0; start < tokens.words.length; ) {
      const match = this.#match(tokens.words, start);
      const end = start + (match?.length ?? 1);
      if (match) topic = Math.max(topic, match.value.topic);
      if (match?.value.ticker) named.push({ ticker: match.value.ticker, start, end, sign: match.value });
      start = end;
    }
    if (named.every(({ sign }) => sign.doubt === 0)) return named;

    const coins = new Set(named.flatMap(({ sign, start, end }) => (sign.doubt === 0 ? [start, end - 1] : [])));
    const setting = { ...tokens, topic, coins };
    return named.filter(({ sign, start, end }) => {
      const accepted = sign.doubt === 0 || isCoin(setting, start, end, sign);
      if (accepted) coins.add(end - 1);
      return accepted;
    });
  }

  /** The coin that these words would name in a post about crypto. */
  tickerOf(words: readonly string[]): string | undefined {
    const match = words.length > 0 ? this.#match(words, 0) : undefined;
    return match?.length === words.length ? match.value.ticker : undefined;
  }

  #match(words: readonly string[], start: number): Match<Sign> | undefined {
    const match = this.#signs.match(words, start);
    if (match) return match;
    const word = words[start];
    if (word[0] === '#') {
      const stem = this.#stems.match(word, 1);
      return stem && { value: stem.value, length: 1 };
    }
    // An amount, such as 0.5btc.
    return word[0] >= '0' && word[0] <= '9' ? this.#signs.match([word.replace(/^[\d.,]+/, '')], 0) : undefined;
  }

  #add([first, ...rest]: readonly string[], sign: Sign): void {
    for (const mark of ['', '#', '$', '@']) this.#signs.set([mark + first, ...rest], sign);
    if (rest.length === 0) for (const mark of ['', '#']) this.#signs.set([`${mark}${first}'s`], sign);
    else this.#signs.set([first, ...rest.slice(0, -1), `${rest.at(-1)}'s`], sign);
  }
}
