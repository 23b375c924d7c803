// A reproduction's result, in words and rows, for the terminal and the page alike.
import { minBy } from '../core/arrays.ts';
import { fixed, percent, signedPercent } from '../core/format.ts';
import type { Finding } from '../core/types.ts';
import type { Luck } from '../evidence/luck/luck.ts';
import type { StudyResult } from '../study/assessment.ts';
import type { Comparison, FigureTable, Gap, Unit } from './recipe.ts';

/** What `reproduce` returns, and prints with `--json`. Shares and returns are fractions. */
export interface Reproduction extends Required<Omit<Comparison, 'test' | 'tries'>> {
  readonly name: string;
  readonly authors: string;
  readonly claim: string;
  readonly simulated: boolean;
  /** The path of the HTML report. */
  readonly report: string;
  readonly findings: readonly Finding[];
  /** The authors' protocol, on its test dates. */
  readonly asPublished: Pick<StudyResult, 'strategies'> & { readonly luck: Luck };
  /** An ordinary study with its holdout opened, which has a report of its own. */
  readonly honest: StudyResult;
  /** The path of the report that describes the data, where the authors did that too. */
  readonly exploration?: string;
}

const FORMATS: Record<Unit, (value: number | null) => string> = {
  share: percent,
  skill: (value) => signedPercent(value, 2),
  ratio: fixed,
  whole: (value) => fixed(value, 0),
};

const cells = (unit: Unit, values: readonly (number | null)[]): string[] => values.map((value) => FORMATS[unit](value));

export function figureRows({ figures }: Reproduction): string[][] {
  return [
    ['', 'Their figure', 'By their protocol', 'Done honestly'],
    ...figures.map(({ name, unit, claimed, asPublished, honest }) => [
      name,
      ...cells(unit, [claimed, asPublished, honest]),
    ]),
  ];
}

export function gapRows({ measure, unit, steps }: Gap): string[][] {
  const rows = steps.map(({ change, value }, i) => {
    const [figure, difference] = cells(unit, [value, i === 0 ? null : value - steps[i - 1].value]);
    return [change, figure, i === 0 ? '' : difference.replace(/^(?=\d)/, '+')];
  });
  return [['', measure[0].toUpperCase() + measure.slice(1), 'Change'], ...rows];
}

/** Names the step that moves the measure most. */
export function gapSentence({ measure, unit, steps }: Gap): string {
  const changes = steps.slice(1).map((step, i) => ({ ...step, before: steps[i].value }));
  const { change, before, value } = minBy(changes, (each) => -Math.abs(each.value - each.before));
  const [from, to] = cells(unit, [before, value]);
  return `The step that matters most is ${change[0].toLowerCase()}${change.slice(1)}, which takes the ${measure} from ${from} to ${to}.`;
}

export function tableRows({ columns, rows }: FigureTable): string[][] {
  return [
    ['', ...columns.map(({ name }) => name)],
    ...rows.map(({ name, values }) => [name, ...values.map((value, i) => FORMATS[columns[i].unit](value))]),
  ];
}

export function reproductionHeadline({ name, honest: { verdict } }: Reproduction): string {
  const found = {
    edge: 'shows an edge',
    'no-edge': 'shows no edge',
    'too-little-data': 'has too little data for a verdict',
    suspect: 'is too good to be true',
  };
  return `${name}: done honestly, on this data, it ${found[verdict]}.`;
}
