import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { keep, mapped } from '../../core/arrays.ts';
import type { Controls } from '../../core/controls.ts';
import { InputError } from '../../core/errors.ts';
import { count, noted, some } from '../../core/format.ts';
import { formatTime } from '../../core/time.ts';
import { checkPriceNames, unswapVolumes } from '../candles.ts';
import { isKnownCoin } from '../coin.ts';
import type { Dataset } from '../dataset.ts';
import { periodEnd } from '../period.ts';
import { recognise } from '../sources.ts';
import { tableOf } from '../tables/formats.ts';
import { watched } from '../tables/table.ts';
import { traitsOf } from '../traits.ts';
import { type Body, bodyFindings, readBody } from './body.ts';
import { type Coded, Columns } from './columns.ts';
import type { DateOrder } from './dates.ts';
import { ranked, split } from './groups.ts';
import { type Layout, layoutFindings, layoutOf } from './layout.ts';
import { membersOf } from './long-format.ts';
import { namesSnapshots, namesVintage, priceColumns } from './names.ts';
import type { Decimal } from './numbers.ts';
import { distinctRows, widen } from './rows.ts';
import { periodsOf, readReleases, readStamps } from './times.ts';

/** Settles what a file leaves ambiguous. */
export interface ReadOptions {
  readonly dates?: DateOrder;
  readonly decimal?: Decimal;
}

interface Reading extends ReadOptions, Controls {
  readonly coded?: Coded;
  /** The only columns that will be used, if they are known. */
  readonly used?: readonly string[];
}

/** Reads a table with a column of times and any number of columns of values. */
export async function readDataset(file: string, options: Reading = {}, now: number = Date.now()): Promise<Dataset> {
  const table = watched(await tableOf(file), basename(file), options);
  const layout = layoutOf(file, table.head);
  const cells = new Columns(file, layout, options.decimal, options.coded);
  const body = await readBody(file, table, layout, cells);
  const stamps = readStamps(file, body.times.texts, body.times.rows, options.dates);
  const { times, period, utcOffsets, live } = periodsOf(stamps, namesSnapshots(layout.names, layout.time));
  const releases = releasesOf(file, layout, body, options);
  const [timeEntries, releaseEntries] = [body.times.entries, body.releases.entries];
  const timeOf = (row: number): number => times[timeEntries[row]];
  const knownAtOf = releases && ((row: number): number => releases[releaseEntries[row]]);

  const { columns, words, findings } = cells.finish(table.separator);
  const byTime = ranked(times, timeEntries);
  const byRelease = releases ? split(byTime, ranked(releases, releaseEntries)) : byTime;
  const members = membersOf(file, byTime, byRelease, words, columns);
  for (const key of members.keys) columns.delete(key);
  const distinct = distinctRows(byRelease, members, columns, (a, b) => {
    const both = `${file}, rows ${body.rows[a]} and ${body.rows[b]} give different values for ${formatTime(timeOf(a))}.`;
    const posts = layout.wordy.length > 0 ? ' If its rows are posts, give it with --posts.' : '';
    return new InputError(`${both} Keep one row per time, or add a known_at column if one revises the other.${posts}`);
  });

  const saved = (await stat(file)).mtimeMs;
  const newest = timeOf(distinct[distinct.length - 1]);
  const endOf = (time: number): number => periodEnd(time, period) - utcOffsets[0];
  // A file that was last written during its newest period holds only a part of it.
  const partial = live || (saved >= newest && saved < endOf(newest));
  const kept = keep(distinct, (row) =>
    knownAtOf ? knownAtOf(row) <= now : endOf(timeOf(row)) <= now && !(partial && timeOf(row) === newest),
  );
  if (kept.length === 0) throw new InputError(`${file} has no row whose period has ended. Check its dates.`);
  const { firsts, columns: wide } = widen(file, kept, byRelease, members, columns);
  const observations = {
    times: mapped(firsts, timeOf),
    knownAt: knownAtOf && mapped(firsts, knownAtOf),
    columns: wide,
  };
  const [repeats, unfinished] = [body.rows.length - distinct.length, distinct.length - kept.length];
  if (!options.used || Object.values(priceColumns(options.used)).some(Boolean)) checkPriceNames(file, observations);

  const name = basename(file);
  const values = [...observations.columns.keys()];
  const unused = words.filter((each) => each.texts.length > 1 && !members.keys.includes(each.name));
  const dataset: Dataset = {
    name,
    source: recognise({ file: name, header: layout.names, values }, period),
    symbol:
      members.count > 1 ? undefined : (layout.symbol ?? priceColumns(values).volume?.split(/[ _]/).find(isKnownCoin)),
    period,
    utcOffsets,
    ...observations,
    findings: [
      ...layoutFindings(layout),
      ...findings,
      ...noted('text-columns', unused.length, `Left out the words in ${some(unused.map((each) => each.name))}.`),
      ...noted(
        'long-format',
        members.keys.length,
        `Its rows hold ${count(members.count, 'series', 'series')}, described by ${some(members.keys)}. Each has columns of its own.`,
      ),
      ...bodyFindings(body),
      ...noted('repeated-rows', repeats, `Skipped ${count(repeats, 'row')} that another row repeats exactly.`),
      ...noted(
        'unfinished',
        unfinished,
        `Skipped ${count(unfinished, 'row')} whose period had not ended when the file was saved.`,
      ),
      ...unswapVolumes(observations),
    ],
  };
  const traits = traitsOf(dataset);
  return traits.length > 0 ? { ...dataset, traits } : dataset;
}

function releasesOf(file: string, layout: Layout, body: Body, { dates }: ReadOptions): Float64Array | undefined {
  if (layout.knownAt === undefined) return undefined;
  // Unless it was asked for vintages, FRED writes the day of the download in every row.
  const downloaded = namesVintage(layout.names[layout.knownAt]) && body.releases.rows.length === 1;
  return downloaded ? undefined : readReleases(file, body.releases.texts, body.releases.rows, dates);
}
