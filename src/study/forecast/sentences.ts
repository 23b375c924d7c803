// A forecast in words and rows, for the terminal and the page alike.

import { groupBy } from '../../core/arrays.ts';
import { amount, count, fixed, percent, signedPercent } from '../../core/format.ts';
import { describeSpan, parseDuration } from '../../core/time.ts';
import { UNNAMED } from '../../data/coin.ts';
import { baselineName } from '../../evidence/sentences.ts';
import type { ForecastResult } from './forecast.ts';
import type { Origin } from './outlook.ts';

const EARNED = {
  edge: 'edge',
  'no-edge': 'no edge',
  'too-little-data': 'too little data',
  suspect: 'suspect',
  baseline: 'baseline',
};

const ahead = ({ bar }: ForecastResult, horizon: number): string => describeSpan(horizon * parseDuration(bar));

export function forecastHeadline({ coin, close, date, live }: ForecastResult): string {
  return `${live ? 'Forecast' : 'Replay'}: ${coin === UNNAMED ? 'the price' : coin} from its close of ${amount(close)} on ${date}.`;
}

/** Whether any chance of a rise is worth acting on. */
export function directionCaveat(result: ForecastResult): string {
  const proven = result.horizons.filter(({ rise }) => rise.origin.verdict === 'edge');
  if (proven.length === 0)
    return 'No forecast of direction here has shown an edge, so take each chance of a rise as a coin flip.';
  const where = proven.map(
    ({ horizon, rise }) =>
      `${ahead(result, horizon)} (${rise.origin.basis === 'holdout' ? 'on the holdout' : 'in validation only'})`,
  );
  return `Direction has shown an edge at ${where.join(', ')}.${proven.length < result.horizons.length ? ' Take the other chances of a rise as coin flips.' : ''}`;
}

/** A heading, and a row for each horizon. Each figure is followed by what its maker has earned. */
export function outlookTable(result: ForecastResult): string[][] {
  const { horizons } = result;
  const sizes = new Set(horizons.map(({ bigMove }) => bigMove.size));
  const size = (share: number): string => `${amount(100 * share)}%`;
  const priced = horizons.some(({ price }) => price);
  const rows = horizons.map(({ horizon, rise, range, bigMove, price }) => [
    ahead(result, horizon),
    percent(rise.probability, 0),
    EARNED[rise.origin.verdict],
    ...range.intervals.map(({ low, high }) => `${amount(low)} to ${amount(high)}`),
    EARNED[range.origin.verdict],
    `${percent(bigMove.probability, 0)}${sizes.size > 1 ? ` of ${size(bigMove.size)}` : ''}`,
    EARNED[bigMove.origin.verdict],
    ...(price ? [amount(price.value), EARNED[price.origin.verdict]] : priced ? ['', ''] : []),
  ]);
  const ranges = horizons[0].range.intervals.map(({ coverage }) => `${percent(coverage, 0)} range`);
  return [
    [
      'Ahead',
      'Rise',
      '',
      ...ranges,
      '',
      sizes.size > 1 ? 'Big move' : `Over ${size([...sizes][0])}`,
      '',
      ...(priced ? ['Price', ''] : []),
    ],
    ...rows,
  ];
}

/** Who made each figure. */
export function originLines(result: ForecastResult): [string, string][] {
  const describe = ({ model, study, verdict, basis }: Origin): string =>
    study === null
      ? `the baseline, ${model === 'majority' ? 'the share of past rises' : baselineName({ baseline: model })}`
      : `${model} of study ${study}, ${EARNED[verdict]} ${basis === 'holdout' ? 'on the holdout' : 'in validation'}`;
  return (
    [
      ['Rise', 'rise'],
      ['Range', 'range'],
      ['Move', 'bigMove'],
      ['Price', 'price'],
    ] as const
  ).flatMap(([name, key]): [string, string][] => {
    const made = result.horizons.flatMap(({ horizon, [key]: figure }) =>
      figure ? [{ horizon, by: describe(figure.origin) }] : [],
    );
    const makers = groupBy(made, ({ by }) => by).map(
      (alike) => `${alike.map(({ horizon }) => ahead(result, horizon)).join(', ')}: ${alike[0].by}`,
    );
    return makers.length > 0 ? [[name, `${makers.join('; ')}.`]] : [];
  });
}

export function recordTable(result: ForecastResult): string[][] {
  const rows = result.record.map(({ horizon, logged, scored, rise, ranges, bigMove }) => [
    ahead(result, horizon),
    `${fixed(scored, 0)} of ${fixed(logged, 0)}`,
    percent(rise.accuracy, 0),
    signedPercent(rise.skill),
    ...ranges.map(({ covered }) => percent(covered, 0)),
    fixed(bigMove.happened, 0),
    fixed(bigMove.expected, 1),
  ]);
  const ranges = result.record[0].ranges.map(({ coverage }) => `In ${percent(coverage, 0)}`);
  return [['Live record', 'Scored', 'Right', 'Skill', ...ranges, 'Big moves', 'Expected'], ...rows];
}

export function recordSentence({ live, record, findings }: ForecastResult): string {
  if (findings.some(({ code }) => code === 'logged-earlier')) return 'The earlier forecast stays in the ledger.';
  if (!live) return 'A replay is kept out of the live record.';
  if (record.length === 0) return 'It is not logged.';
  const most = Math.max(...record.map(({ scored }) => scored));
  if (most === 0) return 'It is logged in the ledger. Later calls will score it.';
  return `It is logged in the ledger. ${most < 100 ? `With ${count(most, 'outcome')}, the live record is still mostly chance.` : ''}`.trim();
}
