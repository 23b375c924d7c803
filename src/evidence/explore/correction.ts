// Many series at many lags are many tries. Each question is corrected for all the tests that ask it.
import { minBy } from '../../core/arrays.ts';
import { holm } from '../../stats/holm.ts';
import { LEVEL, type Link, type Links, type Timing } from './links.ts';

/** What a series is to the price. Of several timings, it is the first here. */
export const RELATIONS = ['leads', 'published-late', 'moves-with', 'follows', 'none'] as const;

export interface Related extends Links {
  readonly relation: Timing | 'none';
  /** Its strongest link of that timing. */
  readonly link: Link | null;
  /** Its strongest lead, whether or not that stands. */
  readonly lead: Link | null;
}

type Test = { readonly pValue: number };

export function corrected(all: readonly Links[]): Related[] {
  const timed = (...timings: Timing[]): Link[] =>
    all.flatMap(({ lags }) => lags.filter(({ timing }) => timings.includes(timing)));
  const families: Test[][] = [
    timed('leads'),
    timed('published-late'),
    timed('moves-with', 'follows'),
    all.flatMap(({ levelLags }) => levelLags),
    all.flatMap(({ information }) => information.same ?? []),
    all.flatMap(({ information }) => information.next ?? []),
  ];
  const pValues = new Map(
    families.flatMap((tests) => holm(tests.map(({ pValue }) => pValue)).map((p, i) => [tests[i], p] as const)),
  );
  const fix = <Kind extends Test>(test: Kind): Kind => ({ ...test, pValue: pValues.get(test) });

  return all.map((links) => {
    const { lags, levelLags, information } = links;
    const strongest = (timing: string): Link | null => {
      const found = lags.filter((link) => link.timing === timing);
      return found.length > 0 ? fix(minBy(found, ({ pValue }) => pValue)) : null;
    };
    const link = RELATIONS.map(strongest).find((each) => each && each.pValue < LEVEL) ?? null;
    return {
      relation: link?.timing ?? 'none',
      link,
      lead: strongest('leads'),
      ...links,
      information: { same: information.same && fix(information.same), next: information.next && fix(information.next) },
      lags: lags.map(fix),
      levelLags: levelLags.map(fix),
    };
  });
}
