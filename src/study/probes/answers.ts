import { count, percent, signedPercent } from '../../core/format.ts';
import type { Scores } from '../../evidence/scores.ts';
import { LEVELS } from '../../evidence/verdict.ts';
import type { Contribution, ControlRun, LeakCheck } from './results.ts';

export interface Answer extends Contribution {
  readonly answer: 'helps' | 'hurts' | 'not-shown' | 'unused';
  /** The same in a sentence. */
  readonly message: string;
}

/** The leader was picked from many, so a source gets credit only for an edge that stands after the correction for that. */
export function answersOf(contributions: readonly Contribution[], validation: Scores, suspect: boolean): Answer[] {
  const hasEdge = validation.pValue < LEVELS.validation;
  return contributions.map((contribution) => {
    const { name, used, gain, low, high } = contribution;
    const answer = !used ? 'unused' : high < 0 ? 'hurts' : low > 0 && hasEdge && !suspect ? 'helps' : 'not-shown';
    const [figure, from, to] = [gain, low, high].map((value) => signedPercent(value, 2));
    const figures = `${figure} of skill (${from} to ${to})`;
    const message = {
      helps: `${name} helps: it adds ${figures}.`,
      hurts: `${name} hurts: it adds ${figures}.`,
      'not-shown': `${name} is not shown to help: it adds ${figures}${low > 0 ? `, but the study ${suspect ? 'is suspect' : 'has no edge to credit it with'}` : ''}.`,
      unused: `${name} is not used: the best trial chose none of its features.`,
    }[answer];
    return { ...contribution, answer, message };
  });
}

export function describeLeakCheck({ cuts, models }: LeakCheck): string {
  const named = (passed: boolean): string =>
    models.flatMap(({ model, outcome }) => ((outcome === 'passed') === passed ? model : [])).join(', ');
  const outcomes = [
    named(true) && `${named(true)} gave the same earlier forecasts`,
    named(false) && `${named(false)} did not give the same earlier forecasts`,
  ];
  return `Refitted with all data scrambled after each of ${cuts.join(', ')}, ${outcomes.filter(Boolean).join(', and ')}.`;
}

export function describeControls(controls: readonly ControlRun[]): string {
  const [broken, planted] = [true, false].map((empty) => controls.filter((run) => (run.planted === null) === empty));
  const found = (runs: readonly ControlRun[]): string =>
    `${runs.filter(({ edge }) => edge).length} of ${count(runs.length, 'round')}`;
  const power =
    planted.length > 0
      ? ` With a column planted that is right ${percent(planted[0].planted, 0)} of the time, it found one in ${found(planted)}.`
      : '';
  return `With the link to the outcome broken, this search saw an edge in ${found(broken)}; about 1 in 20 is chance.${power}`;
}
