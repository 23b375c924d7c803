// VADER's rules for a word in its context, with the sizes that Hutto and Gilbert (2014) measured.
import { POLARITIES, type Sentiment } from '../scorer.ts';
import { isCapitals } from '../text/tokens.ts';
import type { Word } from './words.ts';

export const DEGREE = 0.293;
const SHOUT = 0.733;
export const NEGATION = -0.74;
/** How much of a degree word's force carries over one, two and three places. */
const REACH = [1, 0.95, 0.9];

export interface Passage {
  readonly words: readonly Word[];
  /** Whether a word stands out by being in capitals. */
  isShouted(at: number): boolean;
}

/** The valence of the rated word at `at`, given the three words before it. None before `start` counts. */
export function valenceAt({ words, isShouted }: Passage, at: number, start = 0): number {
  const before = (places: number): string => (at - places >= start ? words[at - places].text : '');
  const rating = words[at].valence as number;
  const afterNo = before(1) === 'no' || before(2) === 'no' || (before(3) === 'no' && /^n?or$/.test(before(1)));
  const onlyNegates = words[at].text === 'no' && words[at + 1]?.valence !== undefined;
  let valence = afterNo ? rating * NEGATION : onlyNegates ? 0 : rating;
  if (isShouted(at)) valence += valence > 0 ? SHOUT : -SHOUT;

  for (let places = 1; places <= REACH.length && at - places >= start; places++) {
    const { valence: rated, degree, negates, text } = words[at - places];
    if (rated !== undefined) continue;
    if (degree !== 0) {
      const shout = isShouted(at - places) ? (valence > 0 ? SHOUT : -SHOUT) : 0;
      valence += ((valence < 0 ? -degree : degree) * DEGREE + shout) * REACH[places - 1];
    }
    const next = places > 1 ? before(places - 1) : '';
    if ((text === 'never' && isSo(next)) || (places === 3 && isSo(before(1)))) valence *= 1.25;
    else if (negates && !(text === 'without' && (next === 'doubt' || (places === 3 && before(1) === 'doubt')))) {
      valence *= NEGATION;
    }
  }
  return valence;
}

const isSo = (text: string): boolean => text === 'so' || text === 'this';

/** What exclamation marks, and several question marks, add to a text's strength. */
export function emphasisOf(text: string): number {
  const questions = countUpTo(4, '?', text);
  return 0.292 * countUpTo(4, '!', text) + (questions > 3 ? 0.96 : questions > 1 ? 0.18 * questions : 0);
}

function countUpTo(most: number, mark: string, text: string): number {
  let count = 0;
  for (let at = text.indexOf(mark); at >= 0 && count < most; at = text.indexOf(mark, at + 1)) count++;
  return count;
}

/** Squeezes a sum of valences to between -1 and 1. */
export function sentimentOf(total: number, emphasis: number, neutralBand: number): Sentiment {
  const stressed = total + Math.sign(total) * emphasis;
  const score = stressed / Math.sqrt(stressed ** 2 + 15);
  const polarity = POLARITIES[Math.abs(score) < neutralBand ? 1 : Math.sign(score) + 1];
  return { score, polarity, support: [-score, -Math.abs(score), score] };
}

/** Capitals stand out only in a text that also has other words. */
export function shouting(spellings: readonly string[]): Passage['isShouted'] {
  let mixed: boolean | undefined;
  return (at) => {
    if (!isCapitals(spellings[at])) return false;
    mixed ??= !spellings.every(isCapitals);
    return mixed;
  };
}
