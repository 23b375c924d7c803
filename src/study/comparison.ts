import { groupBy, minBy } from '../core/arrays.ts';
import { count, fixed, pValue, signedPercent, some } from '../core/format.ts';
import type { Finding } from '../core/types.ts';
import { type Verdict, verdictOf } from '../evidence/verdict.ts';
import { TARGETS, type Target } from '../features/labels.ts';
import type { StudyResult } from './assessment.ts';

/** A leak in one coin puts all in doubt. Otherwise the best news leads. */
const PRECEDENCE: readonly Verdict[] = ['suspect', 'edge', 'no-edge', 'too-little-data'];

/** The result of the coin that leads, with every coin's own under `coins`. */
export function comparisonOf(id: string, report: string, results: readonly StudyResult[]): StudyResult {
  const coins = results.toSorted((a, b) => (b.holdout ?? b.validation).skill - (a.holdout ?? a.validation).skill);
  const leader = minBy(coins, ({ verdict }) => PRECEDENCE.indexOf(verdict));
  const { verdict, summary, basis, target } = leader;
  const alike = coins.filter((each) => each.verdict === verdict).map(({ coin }) => coin);
  const [all, where] = [count(coins.length, 'coin'), basis === 'holdout' ? 'on the holdout' : 'in validation'];
  const headline = {
    edge: `Edge: ${where}, the ${TARGETS[target as Target['name']].noun} of ${some(alike)} is forecast better than by its baselines, after allowing for all ${all}.`,
    'no-edge': `No edge: ${where}, none of the ${all} has a forecast of ${target} that beats its baseline by more than luck.`,
    'too-little-data': `Too little data: the dates cannot tell for any of the ${all}.`,
    suspect: `Suspect: for ${leader.coin}, ${summary.headline.replace('Suspect: ', '')}`,
  }[verdict];
  return {
    ...leader,
    study: id,
    report,
    summary: { ...summary, headline, evidence: `The leading coin is ${leader.coin}. ${summary.evidence}` },
    findings: findingsOf(coins),
    trials: coins.reduce((total, { trials }) => total + trials, 0),
    coins,
  };
}

/** One that several coins share is given once, even where it is about each coin's own file. */
function findingsOf(coins: readonly StudyResult[]): Finding[] {
  const all = coins.flatMap(({ coin, findings, inputs }) =>
    findings.map((finding) => {
      const { file, message } = finding;
      const ofPrices = inputs.some(({ name, role }) => name === file && role === 'prices');
      return { coin, finding, text: ofPrices ? message.replace(`${file}: `, '') : message };
    }),
  );
  return groupBy(all, ({ text }) => text).map((alike) => {
    const [{ finding, text }] = alike;
    const names = some(
      alike.map(({ coin }) => coin),
      8,
    );
    return { ...finding, message: `${names}: ${alike.length > 1 ? text : finding.message}` };
  });
}

/** A heading, and a row for each coin, on the dates that decided. */
export function comparisonTable(coins: readonly StudyResult[]): string[][] {
  const rows = coins.map(({ coin, verdict, horizon, winner, holdout, validation, strategies }) => {
    const scores = holdout ?? validation;
    const sharpes = [strategies.model, strategies.buyAndHold].map(({ sharpe }) => fixed(sharpe));
    return [
      coin,
      verdict,
      String(horizon),
      winner.model,
      fixed(scores.n, 0),
      signedPercent(scores.skill, 2),
      pValue(scores.pValue),
      ...sharpes,
    ];
  });
  return [['Coin', 'Verdict', 'Horizon', 'Winner', 'Calls', 'Skill', 'p', 'Sharpe', 'Holding'], ...rows];
}

export function comparisonLegend(coins: readonly StudyResult[]): string {
  const unconfirmed = coins.filter(
    ({ verdict, holdout, horizon }) =>
      verdict === 'no-edge' && holdout && verdictOf('holdout', holdout, horizon) === 'edge',
  );
  const caveat = ` ${some(unconfirmed.map(({ coin }) => coin))} passed on the holdout but not in validation, and an edge needs both.`;
  return `Skill is the share of the best baseline's loss that the winner saves. Sharpe is its Sharpe ratio after costs, and Holding that of buy and hold.${unconfirmed.length > 0 ? caveat : ''}`;
}
