// What a winner earned its verdict on. Without the same columns, as long and as fresh, that verdict says nothing of today.
import { indexFrom } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { quote } from '../../core/format.ts';
import { DAY, formatAge, formatTime } from '../../core/time.ts';
import type { Bars } from '../../core/types.ts';
import { seriesOf } from '../../data/as-of.ts';
import type { Dataset } from '../../data/dataset.ts';
import { PRICE_FIELDS, type PriceField } from '../../data/files/names.ts';
import { chosenColumns, columnName } from '../../data/panel.ts';
import { readsWords } from '../../sentiment/words/models.ts';
import { quantileOf } from '../../stats/quantile.ts';
import type { Begun } from '../conduct.ts';
import { type Inputs, usesOf } from '../inputs.ts';
import { isModule } from '../modules.ts';
import { feeds } from '../probes/sources.ts';
import type { Settings } from '../settings.ts';

/** A column may be as late as it was on all but this share of its past releases. */
const RARE = 0.01;
const LATER_START = 7 * DAY;

interface ColumnNeed {
  /** Among the study's `with`, or -1 for its posts. */
  readonly place: number;
  readonly column: string;
  readonly first: number;
  /** The longest usual wait from one value to the next. */
  readonly patience: number;
}

export interface Needs {
  readonly fields: readonly PriceField[];
  readonly first: number;
  readonly columns: readonly ColumnNeed[];
}

/** Data that is no longer what a study was run on. Bringing it up to date is the user's to do. */
export class StaleData extends InputError {}

const fieldsOf = (bars: Bars): PriceField[] =>
  PRICE_FIELDS.filter((field) => bars[field].subarray(-30).some(Number.isFinite));

export function needsOf({ context: { study, record }, inputs }: Begun): Needs {
  const { settings, development } = study;
  const [first] = development.times;
  const readsAll = settings.features.some(isModule);
  const columns = usesOf(settings, inputs).flatMap(({ dataset, use }) => {
    const place = inputs.with.indexOf(dataset);
    const isUsed = (column: string): boolean =>
      readsAll ||
      feeds(columnName(dataset, column), record.probes?.used ?? []) ||
      (place < 0 && column === 'volume' && readsWords(record.winner?.model ?? ''));
    return chosenColumns(dataset, use)
      .filter(isUsed)
      .map((column) => {
        const { times, knownAt } = seriesOf(dataset, column, use.lag);
        const since = knownAt.subarray(indexFrom(knownAt, first));
        const waits = since.map((time, i) => time - since[i - 1]).filter((wait) => wait > 0);
        return {
          place,
          column,
          first: Math.max(first, times[0]),
          patience: quantileOf(waits.sort(), 1 - RARE) || Infinity,
        };
      });
  });
  return { fields: fieldsOf(development), first, columns };
}

/** `bars` end at the decision. Within the study's own dates, a late value is part of what it was judged on. */
export function checkNeeds(
  study: string,
  needs: Needs,
  settings: Settings,
  inputs: Inputs,
  bars: Bars,
  isNew: boolean,
): void {
  const refuse = (cause: string): never => {
    throw new StaleData(
      `${cause}, and study ${study} uses it. Bring it up to date, or run the study again without it.`,
    );
  };
  const prices = inputs.prices[0].name;
  if (bars.times[0] > needs.first)
    refuse(`${prices} starts at ${formatTime(bars.times[0])}, and lacks the history from ${formatTime(needs.first)}`);
  const lost = needs.fields.find((field) => !fieldsOf(bars).includes(field));
  if (lost && isNew) refuse(`${prices} has no ${lost}`);

  const decision = bars.times[bars.times.length - 1] + bars.bar;
  for (const { place, column, first, patience } of needs.columns) {
    const dataset: Dataset | undefined = place < 0 ? inputs.posts?.series : inputs.with[place];
    const name = dataset?.name ?? settings.with[place]?.file ?? 'An input';
    const use = usesOf(settings, inputs).find((each) => each.dataset === dataset)?.use;
    if (!dataset?.columns.has(column)) refuse(`${name} gives no column ${quote(column)}`);
    const { times, knownAt } = seriesOf(dataset as Dataset, column, use?.lag);
    if (!(times[0] <= first + LATER_START))
      refuse(`${name} lacks the history of ${quote(column)} from ${formatTime(first)}`);
    const latest = indexFrom(knownAt, decision + 1) - 1;
    if (isNew && decision - knownAt[latest] >= patience)
      refuse(
        `${name} is stale: its last ${quote(column)} is for ${formatTime(times[latest])}, ${formatAge(decision - bars.bar - times[latest])} before this forecast's bar`,
      );
  }
}
