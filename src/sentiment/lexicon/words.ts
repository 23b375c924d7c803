import { list } from '../text/tokens.ts';

/** What the rules know about a word, or about a phrase that acts as one. */
export interface Word {
  /** In lower case. Empty for a word that no rule knows. */
  readonly text: string;
  /** From -4 to 4, if it is rated. */
  readonly valence: number | undefined;
  /** 1 if it strengthens what follows, -1 if it softens it. */
  readonly degree: number;
  readonly negates: boolean;
}

const STRONGER = new Set(
  list(`absolutely amazingly awfully completely considerable considerably decidedly deeply enormous enormously entirely
    especially exceptional exceptionally extreme extremely fabulously fully greatly highly hugely incredible incredibly
    intensely major majorly more most particularly purely quite really remarkably so substantially thoroughly total
    totally tremendous tremendously unbelievably unusually utter utterly very
    effing hella uber`).concat(
    list('flipp frack frick frigg fuck fugg').flatMap((oath) => [`${oath}in`, `${oath}ing`]),
  ),
);
const SOFTER = new Set(
  list(`almost barely hardly little less marginal marginally occasional occasionally partly scarce scarcely slight
    slightly somewhat`).concat(list('kind sort').flatMap((word) => [`${word}a`, `${word}of`, `${word}-of`])),
);
const NEGATIONS = new Set(
  list('not cannot never neither nor none nothing nowhere nope without despite rarely seldom uhuh uh-uh').concat(
    list('ai are ca could dare did do does had has have is might must need ought sha should was were wo would').map(
      (verb) => `${verb}nt`,
    ),
  ),
);
/** Words that a rule looks for by name. */
const NAMED = list('no or but least at this doubt kind sort of just enough the bus stop yeah right to for beating');

export const UNKNOWN: Word = { text: '', valence: undefined, degree: 0, negates: false };

export function wordOf(text: string, valence: number | undefined): Word {
  const degree = STRONGER.has(text) ? 1 : SOFTER.has(text) ? -1 : 0;
  return { text, valence, degree, negates: NEGATIONS.has(text) || text.includes("n't") };
}

/** Every word that is rated, or that a rule reads. */
export function knownWords(valences: ReadonlyMap<string, number>): string[] {
  return [...valences.keys(), ...STRONGER, ...SOFTER, ...NEGATIONS, ...NAMED];
}

/** Any other word. */
export function plainWord(text: string): Word {
  return text.includes("n't") ? wordOf(text, undefined) : UNKNOWN;
}
