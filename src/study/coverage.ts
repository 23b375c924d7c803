// What each input contributes to a study, and where it falls short. Only dates are looked at here, never values.
import { indexFrom } from '../core/arrays.ts';
import { percent, some } from '../core/format.ts';
import { formatTime } from '../core/time.ts';
import type { Finding } from '../core/types.ts';
import { asOf, describeLag, seriesOf, shelfLife } from '../data/as-of.ts';
import { barsOf } from '../data/bars.ts';
import type { Dataset } from '../data/dataset.ts';
import { priceColumns } from '../data/files/names.ts';
import { chosenColumns } from '../data/panel.ts';
import { withheldBecause } from '../data/sources.ts';
import { type DatasetSummary, summarise } from '../data/summary.ts';
import type { Scorecard } from '../evidence/scorecard.ts';
import type { Basis } from '../evidence/verdict.ts';
import { type Inputs, studyBars, timeOf, useOf } from './inputs.ts';
import type { Settings } from './settings.ts';
import type { Study } from './study.ts';

/** A file that is known on less of the scored dates than this has not had a fair test. */
const FAIR_SHARE = 0.5;

export interface InputSummary extends DatasetSummary {
  readonly role: 'prices' | 'with';
  /** The columns in use. */
  readonly used: readonly string[];
  /** When a row counts as known, in words. */
  readonly lag: string;
}

export function summariseInputs({ settings, dates, development }: Study, inputs: Inputs): InputSummary[] {
  const within = { from: timeOf(dates.first), to: timeOf(dates.last) };
  const prices = inputs.prices.map((dataset): InputSummary => {
    const summary = summarise(dataset, within);
    const used = Object.values(priceColumns([...dataset.columns.keys()]));
    const findings = [...summary.findings, ...barsOf(dataset).findings];
    return { ...summary, role: 'prices', used, lag: "known at the bar's close", findings };
  });
  const others = inputs.with.map((dataset, i): InputSummary => {
    const summary = summarise(dataset, within);
    const use = useOf(settings, i);
    const used = chosenColumns(dataset, use);
    const withheld = use.columns ? [] : summary.columns.filter(withheldBecause);
    const findings = [...summary.findings, ...leftOut(withheld), ...stale(dataset, used, within.to)];
    return { ...summary, role: 'with', used, lag: describeLag(dataset, development.bar, use.lag), findings };
  });
  return [...prices, ...others];
}

function leftOut(columns: readonly string[]): Finding[] {
  const reasons = [...new Set(columns.map(withheldBecause))];
  const lists = reasons.map(
    (reason) =>
      `${some(
        columns.filter((name) => withheldBecause(name) === reason),
        6,
      )} (${reason})`,
  );
  const message = `Left out ${lists.join('; ')}. A study file can name them under "columns".`;
  return columns.length > 0 ? [{ code: 'withheld-columns', message }] : [];
}

function stale(dataset: Dataset, used: readonly string[], lastBar: number): Finding[] {
  const ended = used.flatMap((name) => {
    const { times, knownAt, periods } = seriesOf(dataset, name);
    return lastBar - (knownAt.at(-1) ?? -Infinity) > shelfLife(periods.at(-1) ?? 0)
      ? [{ name, last: times.at(-1) ?? 0 }]
      : [];
  });
  if (ended.length === 0) return [];
  const last = formatTime(Math.max(...ended.map((column) => column.last)));
  const what =
    ended.length === used.length ? `It stops at ${last}` : `${some(ended.map(({ name }) => name))} stop by ${last}`;
  return [{ code: 'stale', message: `${what}, before the prices do. Later dates count as missing.` }];
}

/** A sentence for each file that covers too few of the scored dates, with the dates that would work. */
export function thinInputs(settings: Settings, inputs: Inputs, card: Scorecard, bar: number, basis: Basis): string[] {
  const decisions = card.times.map((time) => time + bar);
  return inputs.with.flatMap((dataset, i) => {
    const use = useOf(settings, i);
    const columns = chosenColumns(dataset, use).map((name) => asOf(seriesOf(dataset, name, use.lag), decisions));
    const known = decisions.filter((_, row) => columns.some((values) => !Number.isNaN(values[row])));
    const share = known.length / decisions.length;
    if (share >= FAIR_SHARE) return [];
    const { times } = studyBars({ ...settings, from: undefined, to: undefined }, inputs);
    const [first, last] = [dataset.times[0], dataset.times[dataset.times.length - 1]];
    const shared = times.subarray(indexFrom(times, first), indexFrom(times, last + 1));
    const advice =
      shared.length > 0
        ? `Study the dates that it covers, with --from ${formatTime(shared[0])} --to ${formatTime(shared[shared.length - 1])}.`
        : `It covers ${formatTime(first)} to ${formatTime(last)}: give prices for those dates.`;
    return [`${dataset.name} has values for only ${percent(share, 0)} of the ${basis} dates. ${advice}`];
  });
}
