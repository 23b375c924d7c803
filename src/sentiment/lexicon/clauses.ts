// Cuts a post into clauses.
import { list } from '../text/tokens.ts';

/** A word, a phrase or the name of a subject. */
export interface Unit {
  readonly text: string;
  /** In its context; 0 if it takes no side. */
  readonly valence: number;
  readonly subject?: string;
}

/** It starts with the word or mark that parts it from the one before. */
export type Clause = readonly Unit[];

export const CONTRASTS = new Set(list('but however yet'));
export const LIST_MARKS = new Set(list(', & and / or'));
const SENTENCE_ENDS = new Set([...list('. ! ? … |'), '\n']);
export const BREAKS = new Set([
  ...SENTENCE_ENDS,
  ...CONTRASTS,
  ...list(', ; - – — & and while whilst whereas meanwhile although though as because'),
]);

export const valenceOf = (units: readonly Unit[]): number => units.reduce((sum, { valence }) => sum + valence, 0);

/** The sum of all valences. In a sentence with "but", what follows it outweighs what comes before, as in VADER. */
export function totalOf(units: readonly Unit[]): number {
  let [total, sentence, weight] = [0, 0, 1];
  for (const { text, valence } of units) {
    sentence += weight * valence;
    if (SENTENCE_ENDS.has(text)) [total, sentence, weight] = [total + sentence, 0, 1];
    else if (weight === 1 && CONTRASTS.has(text)) [sentence, weight] = [sentence / 2, 1.5];
  }
  return total + sentence;
}

/** A list of subjects stays in one clause, unless both sides say something: "sold BTC, ETH is rising". */
export function clausesOf(units: readonly Unit[]): Clause[] {
  const pieces: Unit[][] = [];
  for (const unit of units) {
    if (pieces.length === 0 || BREAKS.has(unit.text)) pieces.push([unit]);
    else pieces[pieces.length - 1].push(unit);
  }
  const clauses: Unit[][] = [];
  let isRated = false;
  for (const piece of pieces) {
    const clause = clauses.at(-1);
    const rated = valenceOf(piece) !== 0;
    const isItem = LIST_MARKS.has(piece[0].text) && (piece.length === 1 || piece[1].subject !== undefined);
    const followsItem = clause?.at(clause.at(-1)?.text === ',' ? -2 : -1)?.subject !== undefined;
    const standsAlone: boolean = (isRated && rated) || (piece[0].text === ',' && piece[2]?.text === 'is');
    const joins: boolean = isItem && followsItem && !standsAlone;
    if (joins) for (const unit of piece) clause?.push(unit);
    else clauses.push(piece);
    isRated = rated || (joins && isRated);
  }
  return clauses;
}
