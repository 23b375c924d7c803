import { count, fixed, percent } from '../../core/format.ts';
import { sum } from '../../stats/moments.ts';
import type { CalibrationResult, Tally } from './calibration.ts';

const RULES = { sign: 'one metric', sum: 'the sum of two', product: 'the product of two' };

const total = (tallies: readonly Tally[], key: 'run' | 'reveal' | 'naive'): string =>
  fixed(sum(tallies.map((tally) => tally[key])), 0);

export function calibrationHeadline({ falseAlarms, markets }: CalibrationResult): string {
  return `Calibration: of ${count(markets * falseAlarms.length, 'market')} without an edge, ${total(falseAlarms, 'run')} fooled run and ${total(falseAlarms, 'reveal')} fooled reveal.`;
}

export function calibrationLead({ falseAlarms, study }: CalibrationResult): string {
  return (
    `Picking the most accurate trial and testing it against a coin at 5% was fooled in ${total(falseAlarms, 'naive')}. ` +
    `Each market got a whole study, with ${count(study.trials ?? 0, 'trial')} of ${[study.models].flat().join(' and ')}.`
  );
}

/** A heading, and a row for each tally. */
export function tallyTable(tallies: readonly Tally[], markets: number): string[][] {
  return [
    ['Planted rule', 'Horizon', 'Search', 'Edge from run', 'From reveal', 'Naive pick', 'Suspect'],
    ...tallies.map(({ accuracy, rule, horizon, search, run, reveal, naive, suspect }) => [
      accuracy === 0.5 ? 'none' : `${percent(accuracy, 0)}, ${RULES[rule]}`,
      String(horizon),
      search,
      ...[run, reveal, naive, suspect].map((each) => percent(each / markets, markets > 100 ? 1 : 0)),
    ]),
  ];
}
