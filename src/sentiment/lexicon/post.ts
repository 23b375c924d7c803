// A post as the default scorer reads it.
import type { CoinFinder, Mention } from '../coins/finder.ts';
import type { PostSentiment, Sentiment } from '../scorer.ts';
import { type Tokens, tokensOf } from '../text/tokens.ts';
import { BREAKS, clausesOf, totalOf, type Unit } from './clauses.ts';
import { DISBELIEVING, phraseAt } from './market-words.ts';
import { emphasisOf, NEGATION, sentimentOf, shouting, valenceAt } from './rules.ts';
import { totalsBySubject } from './subjects.ts';
import { UNKNOWN, type Word, wordOf } from './words.ts';

/** Nearer to zero than this, a score is neutral. */
const NEUTRAL_BAND = 0.2;
const MAX_ASPECT_WORDS = 32;
/** A position when it opens a clause and a coin follows, as in "long BTC". Elsewhere it is a length. */
const LONG = wordOf('long', 2);

export class Post implements PostSentiment {
  readonly text: string;
  readonly whole: Sentiment;
  readonly coins = new Map<string, Sentiment>();
  readonly #finder: CoinFinder;
  readonly #tokens: Tokens;
  readonly #mentions: readonly Mention[];
  readonly #emphasis: number;

  constructor(text: string, finder: CoinFinder) {
    this.text = text;
    this.#finder = finder;
    this.#tokens = tokensOf(text);
    this.#mentions = finder.mentionsIn(this.#tokens);
    this.#emphasis = emphasisOf(text);
    const units = unitsOf(this.#tokens, this.#mentions);
    this.whole = sentimentOf(totalOf(units), this.#emphasis, NEUTRAL_BAND);
    if (this.#mentions.length === 0) return;
    const totals = totalsBySubject(clausesOf(units));
    for (const { ticker } of this.#mentions) this.coins.set(ticker, this.#sentimentOf(totals.get(ticker)));
  }

  /** A coin is found under any of its spellings; another subject, such as a company, under the one given. */
  about(aspect: string): Sentiment {
    const wanted = tokensOf(aspect).words.slice(0, MAX_ASPECT_WORDS);
    const coin = this.coins.get(this.#finder.tickerOf(wanted) ?? '');
    if (coin || wanted.length === 0) return coin ?? this.whole;
    const [words, name] = [this.#tokens.words, wanted].map((each) =>
      each.map((word) => word.replace(/^[#$@]|'s$/g, '')),
    );
    const places = words.flatMap((_, start) =>
      name.every((word, i) => word === words[start + i]) ? { ticker: aspect, start, end: start + name.length } : [],
    );
    const units = unitsOf(this.#tokens, [...this.#mentions, ...places]);
    return this.#sentimentOf(totalsBySubject(clausesOf(units)).get(aspect));
  }

  /** A subject that nothing is said about gets the whole post's sentiment. */
  #sentimentOf(total: number | undefined): Sentiment {
    return total === undefined ? this.whole : sentimentOf(total, this.#emphasis, NEUTRAL_BAND);
  }
}

function unitsOf({ spellings, words: tokens }: Tokens, mentions: readonly Mention[]): Unit[] {
  const named = new Array<Mention | undefined>(tokens.length);
  for (const mention of mentions) named[mention.start] = mention;
  const units: { text: string; valence: number; subject?: string }[] = [];
  const words: Word[] = [];
  const firstSpellings: string[] = [];
  for (let at = 0; at < tokens.length; ) {
    const [text, mention] = [tokens[at], named[at]];
    const phrase = mention ? { value: UNKNOWN, length: mention.end - at } : phraseAt(tokens, at);
    // Another asset's cashtag is a subject too, so that its clause is not taken for a coin's.
    const subject = mention?.ticker ?? (text[0] === '$' && text[1] >= 'a' ? text : undefined);
    units.push({ text, valence: 0, subject });
    words.push(phrase.value);
    firstSpellings.push(spellings[at]);
    at += phrase.length;
  }
  const passage = { words, isShouted: shouting(firstSpellings) };
  for (let at = 0, clauseStart = 0, belief = 1; at < units.length; at++) {
    if (at === clauseStart && units[at].text === 'long' && units[at + 1]?.subject) words[at] = LONG;
    if (words[at].valence) units[at].valence = belief * valenceAt(passage, at, clauseStart);
    else if (words[at] === DISBELIEVING) belief = NEGATION;
    else if (BREAKS.has(units[at].text)) [clauseStart, belief] = [at + 1, 1];
  }
  return units;
}
