// Shares a post's valences out among the subjects that it names.
import { list } from '../text/tokens.ts';
import { BREAKS, type Clause, CONTRASTS, LIST_MARKS, valenceOf } from './clauses.ts';

/** Subjects that are named together, and what is said about them. */
interface Group {
  readonly subjects: string[];
  valence: number;
  /** Named with nothing around it, as a heading or a closing tag is. */
  readonly isBare?: boolean;
}

const ECHOES = new Set(list('so too also same'));
const PRONOUNS = new Set(list("it it's its this that that's they they're which"));
/** What is said of one subject is reversed for one that follows such a word: "BTC is stronger than ETH". */
const RIVALRY = /^(?:than|against|vs|versus|over|not|unlike|>|beat(?:s|ing)?|(?:out|under)perform\w*)$/;
/** The same after a sale: "sold ETH for BTC". */
const SWAP = /^(?:for|into)$/;
/** The share of a clause that goes to the nearest subject, if the clause neither names it nor points back to it. */
const STRAY = 0.5;

/** The sum of valences for each subject. One that is only tagged, with nothing said about it, is left out. */
export function totalsBySubject(clauses: readonly Clause[]): Map<string, number> {
  const groups: Group[] = [];
  let preface = 0;
  for (const clause of clauses) {
    const last = groups.at(-1);
    const valence = valenceOf(clause);
    const own = groupsIn(clause);
    if (own.length > 0) {
      if (!last) own[0].valence += own[0].isBare ? 0 : STRAY * preface;
      else if (valence === 0 && clause.some(({ text }) => ECHOES.has(text))) own[0].valence = last.valence;
      for (const group of own) groups.push(group);
    } else if (last) {
      const pointsBack = last.isBare || clause.some(({ text }) => PRONOUNS.has(text));
      if (pointsBack && CONTRASTS.has(clause[0].text)) last.valence /= 2;
      last.valence += pointsBack ? valence : STRAY * valence;
    } else {
      preface += valence;
    }
  }
  const totals = new Map<string, number>();
  for (const { subjects, valence, isBare } of groups) {
    if (isBare && valence === 0) continue;
    for (const subject of new Set(subjects)) totals.set(subject, (totals.get(subject) ?? 0) + valence);
  }
  return totals;
}

/** Words belong to the subject before them ("BTC up ETH down"), unless they lead ("sell BTC buy ETH"). */
function groupsIn(clause: Clause): Group[] {
  const runs: { subjects: string[]; after: string }[] = [];
  const between = [0];
  let listing = false;
  for (const [at, { text, valence, subject }] of clause.entries()) {
    if (subject !== undefined && !listing) {
      runs.push({ subjects: [], after: clause[at - 1]?.text ?? '' });
      between.push(0);
    }
    if (subject !== undefined) runs[runs.length - 1].subjects.push(subject);
    between[runs.length] += valence;
    listing = subject !== undefined || (listing && LIST_MARKS.has(text));
  }
  if (runs.length === 0) return [];

  const leading = between[0] !== 0 && between[runs.length] === 0;
  const isBare = clause.every(
    ({ text, subject }) => subject !== undefined || BREAKS.has(text) || !/^[a-z\d]/.test(text),
  );
  // A subject with no words of its own shares its neighbour's.
  let shared = between.find((valence) => valence !== 0) ?? 0;
  return runs.map(({ subjects, after }, i) => {
    const own = leading ? between[i] : between[i + 1] + (i === 0 ? between[0] : 0);
    const isRival = i > 0 && (RIVALRY.test(after) || (leading && shared < 0 && SWAP.test(after)));
    shared = own || shared;
    return { subjects, valence: own || (isRival ? -shared : shared), isBare };
  });
}
