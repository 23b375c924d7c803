// What a file's labels mean.
import { InputError } from '../../core/errors.ts';
import { quote, some } from '../../core/format.ts';
import { POLARITIES, type Polarity, type Query } from '../scorer.ts';

/** An example as a file states it, before its label has a meaning. */
export interface Entry extends Query {
  readonly label: string;
}

/** Examples whose label means `skip` are left out. */
export type Meaning = Polarity | 'skip';

const SPELLINGS: Record<Meaning, readonly string[]> = {
  negative: ['negative', 'neg', 'bearish', 'bear', 'down', 'sell'],
  neutral: ['neutral', 'neu', 'hold'],
  positive: ['positive', 'pos', 'bullish', 'bull', 'up', 'buy'],
  skip: ['skip', 'conflict', 'mixed', 'irrelevant', 'n/a', 'na', 'nan', 'null', ''],
};
const WORDS = new Map(
  Object.entries(SPELLINGS).flatMap(([meaning, words]) => words.map((word) => [word, meaning as Meaning])),
);

/** Sets of numbers that are used in one way only. The last two are Sentiment140's. */
const CONVENTIONS = new Map([
  ['0,1', '0=negative,1=positive'],
  ['0,4', '0=negative,4=positive'],
  ['0,2,4', '0=negative,2=neutral,4=positive'],
]);

/** Public sets that number their classes 0, 1 and 2, each in its own way. On StockTwits, 1 is a post without a tag. */
const PUBLISHED: readonly (readonly [RegExp, string])[] = [
  [/tweet_?eval/i, 'negative,neutral,positive'],
  [/twitter-financial-news/i, 'negative,positive,neutral'],
  [/stocktwits-crypto/i, 'negative,skip,positive'],
];

const EXAMPLE = '--labels 0=negative,1=neutral,2=positive';

/** One spelling for a label: `1.0` and `+1` are `1`, and words are in lower case. */
export function labelOf(cell: string): string {
  const label = cell.trim().toLowerCase().replace('−', '-');
  const number = Number(label.replace(',', '.'));
  return label !== '' && Number.isFinite(number) ? String(number) : label;
}

export const isLabelWord = (cell: string): boolean => WORDS.has(labelOf(cell));

export const meaningOfWord = (cell: string): Meaning | undefined => WORDS.get(labelOf(cell));

/** The meaning of each of a file's distinct labels. `given` is the user's, as `--labels` takes it. */
export function meaningsOf(labels: readonly string[], name: string, given = 'auto'): Map<string, Meaning> {
  const numbers = labels.filter((label) => !WORDS.has(label)).map(Number);
  const bySign = given === 'auto' && numbers.some((number) => number < 0);
  const named = parse(given === 'auto' ? conventionOf(numbers, name) : given);
  const meaningOf = (label: string): Meaning | undefined =>
    named.get(label) ?? WORDS.get(label) ?? (bySign ? POLARITIES[Math.sign(Number(label)) + 1] : undefined);
  const unknown = labels.filter((label) => meaningOf(label) === undefined).sort();
  if (unknown.length > 0) {
    throw new InputError(
      `${name} has labels whose meaning is not certain: ${some(unknown.map(quote))}. Say what each means, as in ` +
        `${EXAMPLE}; "skip" leaves a label out. With several files, give --labels once for each, or "auto".`,
    );
  }
  return new Map(labels.map((label) => [label, meaningOf(label) as Meaning]));
}

function conventionOf(numbers: readonly number[], name: string): string {
  const published = PUBLISHED.find(([pattern]) => pattern.test(name))?.[1];
  return published ?? CONVENTIONS.get(numbers.toSorted((a, b) => a - b).join()) ?? '';
}

/** Reads `0=negative,4=positive`, or `negative,neutral,positive` for the labels 0, 1, 2. */
function parse(given: string): Map<string, Meaning> {
  const items = given === '' ? [] : given.split(',');
  return new Map(
    items.map((item, position) => {
      const [word, label = String(position)] = item.split('=').reverse().map(labelOf);
      const meaning = word === '' ? undefined : WORDS.get(word);
      if (meaning) return [label, meaning];
      throw new InputError(
        `--labels: ${quote(item)} is not negative, neutral, positive or skip. Write it as in ${EXAMPLE}.`,
      );
    }),
  );
}
