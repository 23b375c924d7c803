// From a file of predictions to one value for each bar of its prices.
import { indexFrom, presentIn } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { amount, count, noted, quote, some } from '../../core/format.ts';
import { DAY, formatDuration, formatTime } from '../../core/time.ts';
import type { Bars, Finding } from '../../core/types.ts';
import { oneMarket } from '../../data/bars.ts';
import type { Dataset } from '../../data/dataset.ts';
import type { Coded } from '../../data/files/columns.ts';
import { plain, priceColumns } from '../../data/files/names.ts';
import type { FetchOptions } from '../../data/services/fetch.ts';
import { quantileOf } from '../../stats/quantile.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { rowsBetween } from '../dates.ts';
import { type Inputs, readInputs, readOnce, studyBars } from '../inputs.ts';
import type { AuditSettings } from './settings.ts';
import { TARGET_CODES, TARGET_COLUMN } from './stated.ts';

const spelt = (words: string, value: number) => words.split(' ').map((word) => [word, value] as const);
const CALLS = new Map([
  ...spelt('up long buy bull bullish rise higher increase positive true yes', 1),
  ...spelt('down short sell bear bearish fall lower decrease negative false no', -1),
  ...spelt('flat hold neutral cash out', 0),
]);

/** More than exchanges differ, or a close from the next. */
const FAR = 1.2;

export interface AuditedTable {
  readonly dataset: Dataset;
  readonly column: string;
  readonly inputs: Inputs;
  readonly bars: Bars;
  /** What the file says at each bar's close, or NaN. */
  readonly values: Float64Array;
  readonly findings: readonly Finding[];
}

export function readPredictions(settings: AuditSettings, fetching: FetchOptions): Promise<Dataset> {
  const { file, dates, decimal } = settings;
  const coded: Coded = (name) => (name === TARGET_COLUMN ? TARGET_CODES : isWanted(name, settings) ? CALLS : undefined);
  return readOnce(fetching, file, { dates, decimal, coded });
}

export async function readAudited(
  settings: AuditSettings,
  workspace: Workspace,
  fetching: FetchOptions,
): Promise<AuditedTable> {
  const { file, coin, ownPrices } = settings;
  const dataset = await readPredictions(settings, fetching);
  const column = columnIn(dataset, settings);
  const others = new Map([...dataset.columns].filter(([name]) => name !== column));
  const own = ownPrices ? oneMarket({ ...dataset, columns: others, findings: [] }, coin) : undefined;
  if (own && priceColumns([...own.columns.keys()]).close === undefined)
    throw new InputError(`${file} has no column of closing prices. Name one "close", or add --prices FILE.`);
  const inputs = own ? { prices: [own], with: [] } : await readInputs(settings, workspace, fetching);

  // Daily predictions are about days, however fine the prices. Rarer ones are about the days that they name.
  const step = Math.min(dataset.period, DAY);
  const bar = settings.bar ?? (inputs.prices[0].period < step ? formatDuration(step) : undefined);
  const bars = studyBars({ ...settings, bar, from: undefined, to: undefined }, inputs);
  if (dataset.period < bars.bar) {
    const [rows, prices] = [dataset.period, bars.bar].map(formatDuration);
    throw new InputError(
      `${file} has a prediction every ${rows}, but the prices have ${prices} bars. Give prices with ${rows} bars.`,
    );
  }
  const { values, findings } = placed(dataset, column, bars, inputs.prices[0], settings);
  return {
    dataset,
    column,
    inputs,
    bars,
    values,
    findings: [...otherPrices(dataset.times, others, bars), ...findings],
  };
}

/** Closes in the file that are far from those given show that it is about another coin, or in another currency. */
function otherPrices(times: Float64Array, columns: Dataset['columns'], bars: Bars): Finding[] {
  const closes = columns.get(priceColumns([...columns.keys()]).close ?? '') ?? new Float64Array();
  const ratios = closes.map((close, i) => close / bars.close[indexFrom(bars.times, times[i])]);
  const typical = quantileOf(ratios.filter((ratio) => ratio > 0).sort(), 0.5);
  return noted(
    'other-prices',
    Number(Math.abs(Math.log(typical)) > Math.log(FAR)),
    `Its own closes are typically ${amount(typical)} times those of the prices. Check that --prices is for the same coin.`,
  );
}

function isWanted(name: string, { prediction }: AuditSettings): boolean {
  return prediction === undefined ? /^predictions?$/.test(plain(name)) : plain(name) === plain(prediction);
}

function columnIn({ columns, findings }: Dataset, settings: AuditSettings): string {
  const [{ file, prediction }, names] = [settings, [...columns.keys()]];
  const column = names.find((name) => name === prediction) ?? names.find((name) => isWanted(name, settings));
  if (column !== undefined) return column;
  const unread = findings
    .filter(({ code }) => code === 'text-columns' || code === 'long-format')
    .map(({ message }) => ` ${message}`);
  throw new InputError(
    `${file} has no column named ${quote(prediction ?? 'prediction')} that holds numbers, or words such as up and down.` +
      `${unread.join('')} Choose one with --prediction: it has ${some(names, 30)}.`,
  );
}

function placed(
  { times, knownAt, columns, utcOffsets }: Dataset,
  column: string,
  bars: Bars,
  prices: Dataset,
  settings: AuditSettings,
): Pick<AuditedTable, 'values' | 'findings'> {
  const given = columns.get(column) as Float64Array;
  const sameDays = prices.period === bars.bar && String(prices.utcOffsets) === String(utcOffsets);
  // A call is made when its row's period ends. In another zone's days, it waits for the first close after that.
  const back =
    (sameDays ? Math.max(0, utcOffsets[1]) : utcOffsets[0]) +
    (settings.dated === 'target' ? settings.horizon[0] * bars.bar : 0);
  const values = new Float64Array(bars.times.length).fill(NaN);
  const skipped = { unpriced: [] as string[], late: [] as string[] };
  for (const i of presentIn(given)) {
    const time = times[i] - back;
    const row = indexFrom(bars.times, time);
    if (!(bars.times[row] - time < bars.bar)) skipped.unpriced.push(formatTime(times[i]));
    else if (knownAt && knownAt[i] > bars.times[row] + bars.bar) skipped.late.push(formatTime(times[i]));
    else values[row] = given[i];
  }
  const { unpriced, late } = skipped;
  const findings = [
    ...noted(
      'other-zone',
      Number(!sameDays && utcOffsets.some(Boolean)),
      'Its days are not those of the prices, so each call waits for the first close after its own day has ended.',
    ),
    ...noted(
      'unpriced',
      unpriced.length,
      `${count(unpriced.length, 'prediction')} had no price at the decision, and did not count: ${some(unpriced)}.`,
    ),
    ...noted(
      'late',
      late.length,
      `${count(late.length, 'prediction')} became known only after the decision, and did not count: ${some(late)}.`,
    ),
  ];
  const [start, end] = rowsBetween(bars.times, settings);
  values.fill(NaN, 0, start).fill(NaN, end);
  if (presentIn(values).length >= 2) return { values, findings };
  const span = (all: Float64Array): string => `${formatTime(all[0])} to ${formatTime(all[all.length - 1])}`;
  throw new InputError(
    `${settings.file} has under two predictions that can be judged. It covers ${span(times)}, and the prices ${span(bars.times)}. ` +
      (late.length > 0
        ? findings[findings.length - 1].message
        : 'Give prices for its dates, and check --from and --to.'),
  );
}
