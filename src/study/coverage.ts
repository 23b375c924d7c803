// What each input contributes to a study, and where it falls short.

import { indexFrom, presentIn } from '../core/arrays.ts';
import { percent, some } from '../core/format.ts';
import { formatTime } from '../core/time.ts';
import type { Bars, Finding } from '../core/types.ts';
import { asOf, describeLag, seriesOf } from '../data/as-of.ts';
import { barsOf } from '../data/bars.ts';
import { coarseness } from '../data/candles.ts';
import type { Dataset } from '../data/dataset.ts';
import { priceColumns } from '../data/files/names.ts';
import { describeGaps } from '../data/gaps.ts';
import { chosenColumns } from '../data/panel.ts';
import { type DatasetSummary, summarise } from '../data/summary.ts';
import type { Scorecard } from '../evidence/scorecard.ts';
import type { Basis, Shortfall } from '../evidence/verdict.ts';
import { LEAST_VARIANCE } from '../stats/loss.ts';
import { timeOf } from './dates.ts';
import { type Inputs, studyBars, usesOf } from './inputs.ts';
import type { Settings } from './settings.ts';
import type { Study } from './study.ts';

/** A file that is known on less of the scored dates than this has not had a fair test. */
export const FAIR_SHARE = 0.5;
const MOST_UNCHANGED = 0.1;

export interface InputSummary extends DatasetSummary {
  readonly role: 'prices' | 'with' | 'predictions';
  /** The columns in use. */
  readonly used: readonly string[];
  /** When a row counts as known, in words. */
  readonly lag: string;
}

export function summarisePrices(dataset: Dataset, within: { from: number; to: number }): InputSummary {
  const used = Object.values(priceColumns([...dataset.columns.keys()]));
  const summary = summarise({ ...dataset, traits: undefined }, { columns: used }, within);
  const findings = [...summary.findings, ...barsOf(dataset).findings];
  return { ...summary, role: 'prices', used, lag: "known at the bar's close", findings };
}

export function summariseInputs({ settings, dates, development }: Study, inputs: Inputs): InputSummary[] {
  const within = { from: timeOf(dates.first), to: timeOf(dates.last) };
  const prices = inputs.prices.map((dataset) => summarisePrices(dataset, within));
  const others = usesOf(settings, inputs).map(({ dataset, use }): InputSummary => {
    const used = chosenColumns(dataset, use);
    const scope = { columns: use.columns && used, until: { time: within.to, before: 'before the prices do' } };
    return {
      ...summarise(dataset, scope, within),
      role: 'with',
      used,
      lag: describeLag(dataset, development.bar, use.lag),
    };
  });
  return [...prices, ...others];
}

export function inputFindings({ name, role, gaps, findings }: InputSummary): Finding[] {
  const message = `${describeGaps(gaps)}. A call whose outcome falls in a gap is not scored.`;
  const all = role === 'prices' && gaps.missing > 0 ? [{ code: 'gaps', message }, ...findings] : findings;
  return all.map((finding) => ({ ...finding, file: name, message: `${name}: ${finding.message}` }));
}

/** A model can call the flicker between two rounded prices, which nobody could trade. */
export function roundedPrices({ prices }: Inputs, card: Scorecard, dates: string): Shortfall[] {
  const coarse = coarseness(card.close);
  const message = `${some(prices.map(({ name }) => name))} is rounded too far to judge a forecast: on the ${dates} dates, ${coarse}. Use prices with more digits, or longer bars.`;
  if (coarse) return [{ message, misleads: true }];
  const unchanged =
    card.kind === 'variance'
      ? card.outcomes.filter((variance) => variance <= LEAST_VARIANCE).length / card.rows.length
      : 0;
  const filled = `${percent(unchanged, 0)} of the closes on the ${dates} dates are unchanged, and foreseeing those would swamp the loss. Remove the rows of closed days, or use longer bars.`;
  return unchanged > MOST_UNCHANGED ? [{ message: filled, misleads: true }] : [];
}

export function thinFindings(thin: readonly Shortfall[]): Finding[] {
  return thin.map(({ message }) => ({ code: 'thin-input', message }));
}

/** A sentence for each input that tells too little of the scored dates for a fair test, with what would work. */
export function thinInputs(settings: Settings, inputs: Inputs, card: Scorecard, bars: Bars, basis: Basis): Shortfall[] {
  const decisions = card.times.map((time) => time + bars.bar);
  const thin = usesOf(settings, inputs).flatMap(({ dataset, use }) => {
    const known = new Set<number>();
    for (const name of chosenColumns(dataset, use)) {
      for (const row of presentIn(asOf(seriesOf(dataset, name, use.lag), decisions))) known.add(row);
      if (known.size >= FAIR_SHARE * decisions.length) return [];
    }
    const { times } = studyBars({ ...settings, from: undefined, to: undefined }, inputs);
    const [first, last] = [dataset.times[0], dataset.times[dataset.times.length - 1]];
    const shared = times.subarray(indexFrom(times, first), indexFrom(times, last + 1));
    const advice =
      shared.length > 0
        ? `Study the dates that it covers, with --from ${formatTime(shared[0])} --to ${formatTime(shared[shared.length - 1])}.`
        : `It covers ${formatTime(first)} to ${formatTime(last)}: give prices for those dates.`;
    return [
      `${dataset.name} has values for only ${percent(known.size / decisions.length, 0)} of the ${basis} dates. ${advice}`,
    ];
  });
  return [...roundedPrices(inputs, card, basis), ...thin.map((message) => ({ message }))];
}
