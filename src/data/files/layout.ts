import { minBy } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { noted, quote, some } from '../../core/format.ts';
import type { Finding } from '../../core/types.ts';
import { checkWidth, MAX_COLUMNS } from '../tables/limits.ts';
import { isBlank } from '../tables/table.ts';
import { isStamp, isWholeDay } from './dates.ts';
import {
  HEADERLESS,
  likeCoinGecko,
  namesClock,
  namesEnd,
  namesKnownAt,
  namesLabel,
  namesSnapshots,
  namesStart,
  namesSymbol,
  namesTime,
  priceColumns,
  withoutPaths,
} from './names.ts';
import { isMissing, isNumber } from './numbers.ts';

/** Where the table is in a file, and what its columns are. */
export interface Layout {
  /** The header's row, from 1, or without one the row before the data. Whatever stands above it is a title. */
  readonly headerRow: number;
  readonly names: readonly string[];
  readonly time: number;
  /** A column with the time of day, where `time` has only the date. */
  readonly clock: number | undefined;
  readonly knownAt: number | undefined;
  /** The names of further columns of dates, which are not used. */
  readonly otherDates: readonly string[];
  /** The columns that may hold values: named, and not times. */
  readonly values: readonly number[];
  /** Those of them whose first cells are mostly not numbers, or not plain ones in a column named as a label. */
  readonly wordy: readonly number[];
  /** The places, from 1, of further columns of numbers that have no name. */
  readonly unnamed: readonly number[];
  /** Its names are those of an archive without a header. */
  readonly assumed: boolean;
  /** The ticker that the file gives for itself. */
  readonly symbol: string | undefined;
}

type Row = readonly string[];

/** Finds the table from a file's first rows. */
export function layoutOf(file: string, rows: readonly Row[]): Layout {
  const filled = rows.filter((cells) => !isBlank(cells));
  const width = Math.max(0, ...filled.map((cells) => cells.findLastIndex((cell) => cell.trim() !== '') + 1));
  checkWidth(file, width);
  // The later half is past any title, so it shows what a row of data looks like.
  const typical = filled.slice(filled.length >> 1);
  const mostly = (column: number, test: (cell: string) => boolean): boolean =>
    2 * typical.filter((cells) => test(cells[column] ?? '')).length >= typical.length;
  const stamped = [...Array(width).keys()].filter((column) => mostly(column, isStamp));
  const written = stamped.filter((column) => !mostly(column, isNumber));
  const anchor = written[0] ?? stamped[0];
  if (anchor === undefined) throw noDates(file, filled);

  const isData = (cells: Row): boolean => isStamp(cells[anchor] ?? '');
  const start = rows.indexOf(filled.find((cells, i) => isData(cells) && isData(filled[i + 1] ?? cells)) as Row);
  const above = rows.slice(0, start).filter((cells) => !isData(cells) && distinctCells(cells) > 0);
  const best = above.length > 0 ? minBy(above.toReversed(), (cells) => -headerScore(cells)) : undefined;
  const archive = written.length === 0 ? HEADERLESS[width] : undefined;
  // An archive without a header may still have a title.
  const header = best && (!archive || 2 * distinctCells(best) > width) ? best : undefined;
  const tickers = above.find((cells) => cells !== header && /^(ticker)?$/i.test(cells[0].trim()));
  const names = header ? namesOf(header, tickers) : archive;
  if (!names) {
    throw new InputError(
      `${file} has no header. Add a first row that names its ${width} columns, such as "date,close".`,
    );
  }

  // A large number can pass for a Unix time, so a column of numbers counts only by its name, or by coming first.
  const named = stamped.filter((column) => written.includes(column) || namesTime(names[column] ?? ''));
  const times = named.length > 0 ? named : stamped.filter((column) => column === 0);
  const periods = times.filter((column) => !namesKnownAt(names[column] ?? ''));
  if (periods.length === 0) throw noDates(file, filled);
  const finest = (column: number): number => new Set(typical.map((cells) => cells[column])).size;
  const rank = (column: number): number => {
    const name = names[column] ?? '';
    const known = namesStart(name) ? 2 : namesEnd(name) ? 1 : 0;
    return -((known > 0 ? 1e6 : 0) + 8 * finest(column) + 2 * known + Number(written.includes(column)));
  };
  const time = minBy(periods, rank);
  const clock = [...names.keys()].find((column) =>
    mostly(column, (cell) => /^\s*\d\d?:\d\d(:\d\d)?( ?[ap]m)?\s*$/i.test(cell)),
  );
  const knownAt = names.findIndex(namesKnownAt);
  const symbol = typical[0][names.findIndex(namesSymbol)] ?? onlyTicker(tickers);
  return {
    headerRow: header ? rows.indexOf(header) + 1 : start,
    names,
    time,
    clock: isWholeDay(typical[0][time] ?? '') && !isNumber(typical[0][time] ?? '') ? clock : undefined,
    otherDates: periods
      .filter((column) => column !== time)
      .map((column) => names[column] ?? '')
      .filter((name) => !/time|unix|^date$/i.test(name)),
    knownAt: knownAt < 0 ? undefined : knownAt,
    values: [...names.keys()].filter(
      (column) => names[column] !== '' && column !== knownAt && !times.includes(column) && !namesClock(names[column]),
    ),
    wordy: [...names.keys()].filter((column) =>
      namesLabel(names[column])
        ? typical.some((cells) => /[a-df-z]/i.test(cells[column] ?? '') && !isMissing(cells[column]))
        : !mostly(column, (cell) => isNumber(cell) || isMissing(cell)),
    ),
    unnamed: [...names.keys()]
      .filter((column) => column > 0 && names[column] === '' && !times.includes(column) && mostly(column, isNumber))
      .map((column) => column + 1),
    assumed: !header,
    symbol: symbol === undefined || isMissing(symbol) ? undefined : symbol.trim(),
  };
}

export function layoutFindings({ names, time, otherDates, unnamed, assumed }: Layout): Finding[] {
  return [
    ...noted(
      'assumed-names',
      Number(assumed),
      `It has no header, so its columns are taken to be an exchange's: ${names.join(', ')}.`,
    ),
    ...noted('unnamed-columns', unnamed.length, `Left out column ${some(unnamed.map(String))}, which has no name.`),
    ...noted(
      'unused-dates',
      otherDates.length,
      `The dates in ${some(otherDates)} are not used. If they say when a row was published, name that column known_at.`,
    ),
    ...noted(
      'maybe-snapshots',
      Number(likeCoinGecko(names) && !namesSnapshots(names, time)),
      "Its columns are named as CoinGecko's are. If its prices are taken at the start of each day, name the time snapped_at.",
    ),
  ];
}

/** Where a header repeats its names for several markets, each takes its ticker. */
function namesOf(header: Row, tickers: Row | undefined): readonly string[] {
  const names = header.map((name) => name.trim());
  const repeats = distinctCells(names.slice(1)) < names.slice(1).filter(Boolean).length;
  if (!repeats || !tickers) return withoutPaths(names);
  return names.map((name, i) => (i > 0 ? `${tickers[i] ?? ''} ${name}`.trim() : name));
}

/** A row of units looks like a row of tickers, but it names several, or a currency. */
function onlyTicker(tickers: Row = []): string | undefined {
  return distinctCells(tickers.slice(1)) === 1 && !/^\s*(usdt?|eur|\W*)\s*$/i.test(tickers[1]) ? tickers[1] : undefined;
}

function distinctCells(cells: Row): number {
  return new Set(cells.map((cell) => cell.trim()).filter(Boolean)).size;
}

/** Among titles, group names, tickers and units, the header has the most known names, then the most distinct ones. */
function headerScore(cells: Row): number {
  const known = cells.filter(namesTime).length + Object.keys(priceColumns(cells)).length;
  return known * MAX_COLUMNS + distinctCells(cells);
}

function noDates(file: string, filled: readonly Row[]): InputError {
  if (filled.length < 2 || filled[filled.length - 1].some(namesTime))
    return new InputError(`${file} has no rows of data. It needs a header, then one row per date.`);
  const column = Math.max(0, filled[0].findIndex(namesTime));
  return new InputError(
    `${file} has no column of dates: ${quote(filled[filled.length >> 1][column] ?? '')} is not one. ` +
      'Give each row a date such as 2024-01-31, in a column named "date".',
  );
}
