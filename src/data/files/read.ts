import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { count, noted, some } from '../../core/format.ts';
import { checkPriceNames, unswapVolumes } from '../candles.ts';
import { isKnownCoin } from '../coin.ts';
import type { Dataset } from '../dataset.ts';
import { periodEnd } from '../period.ts';
import { recognise } from '../sources.ts';
import { tableOf } from '../tables/formats.ts';
import { traitsOf } from '../traits.ts';
import { type Body, readBody } from './body.ts';
import { Columns } from './columns.ts';
import type { DateOrder } from './dates.ts';
import { type Layout, layoutOf } from './layout.ts';
import { membersOf } from './long-format.ts';
import { namesSnapshots, namesVintage, priceColumns } from './names.ts';
import type { Decimal } from './numbers.ts';
import { widen } from './rows.ts';
import { periodsOf, readReleases, readStamps } from './times.ts';

/** Settles what a file leaves ambiguous. */
export interface ReadOptions {
  readonly dates?: DateOrder;
  readonly decimal?: Decimal;
}

/** Reads a table with a column of times and any number of columns of values. */
export async function readDataset(file: string, options: ReadOptions = {}, now: number = Date.now()): Promise<Dataset> {
  const table = await tableOf(file);
  const layout = layoutOf(file, table.head);
  const cells = new Columns(file, layout, options.decimal);
  const body = await readBody(file, table, layout, cells);
  const stamps = readStamps(file, body.timeCells, body.rows, options.dates);
  const { times, period, utcOffsets, live } = periodsOf(stamps, namesSnapshots(layout.names, layout.time));
  const knownAt = releasesOf(file, layout, body, options);
  const { columns, words, findings } = cells.finish(table.separator);
  const members = membersOf(file, { times, knownAt }, words, columns);

  const saved = (await stat(file)).mtimeMs;
  const newest = times.reduce((latest, time) => Math.max(latest, time));
  const isOver = (row: number): boolean => {
    if (knownAt) return knownAt[row] <= now;
    const end = periodEnd(times[row], period) - utcOffsets[0];
    // A file that was last written during its newest period holds only a part of it.
    const partial = times[row] === newest && (live || (saved >= newest && saved < end));
    return end <= now && !partial;
  };
  const { repeats, unfinished, ...observations } = widen(file, body.rows, { times, knownAt, columns }, members, isOver);
  checkPriceNames(file, observations);

  const name = basename(file);
  const values = [...observations.columns.keys()];
  const unused = words.filter((each) => each.texts.length > 1 && !members.keys.includes(each.name));
  const { notes } = body;
  const dataset: Dataset = {
    name,
    source: recognise({ file: name, header: layout.names, values }),
    symbol:
      members.count > 1 ? undefined : (layout.symbol ?? priceColumns(values).volume?.split(/[ _]/).find(isKnownCoin)),
    period,
    utcOffsets,
    ...observations,
    findings: [
      ...findings,
      ...noted('text-columns', unused.length, `Left out the words in ${some(unused.map((each) => each.name))}.`),
      ...noted(
        'long-format',
        members.keys.length,
        `Its rows hold ${count(members.count, 'series', 'series')}, described by ${some(members.keys)}. Each has columns of its own.`,
      ),
      ...noted(
        'unused-dates',
        layout.otherDates.length,
        `The dates in ${some(layout.otherDates)} are not used. If they say when a row was published, name that column known_at.`,
      ),
      ...noted(
        'text-rows',
        notes.length,
        `Skipped ${count(notes.length, 'row')} of notes or totals (row ${some(notes)}).`,
      ),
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
  const downloaded = namesVintage(layout.names[layout.knownAt]) && new Set(body.knownAtCells).size === 1;
  return downloaded ? undefined : readReleases(file, body.knownAtCells, body.rows, dates);
}
