import type { CatalogueEntry, ShownDataset, StoredDataset } from '../../commands/data.ts';
import type { FetchResult } from '../../commands/data-fetch.ts';
import { csvCell } from '../../core/csv.ts';
import { fixed } from '../../core/format.ts';
import { isoTime } from '../../core/time.ts';
import { describeGaps } from '../../data/gaps.ts';
import { describeRows } from '../../data/summary.ts';
import { paragraph, printable, table } from '../text.ts';

const LINES_PER_WRITE = 1000;

export function datasetsText(datasets: readonly StoredDataset[]): string {
  if (datasets.length === 0) return 'The store is empty. `nopeek run`, `data fetch` and `data import` fill it.';
  const rows = datasets.map(({ id, name, source, period, from, to, rows, columns, gaps }) => [
    ...[id, name, source, period, from, to],
    ...[rows, columns.length, gaps.missing].map((number) => fixed(number, 0)),
  ]);
  const notes = datasets.flatMap(({ name, findings }) =>
    findings.map(({ message }) => paragraph(`${name}: ${message}`, 'Note  ')),
  );
  return [
    table([['Id', 'Name', 'Source', 'Period', 'From', 'To', 'Rows', 'Columns', 'Missing'], ...rows], 'llllll'),
    ...notes,
  ].join('\n');
}

export function fetchText({ datasets, findings }: FetchResult): string {
  return [datasetsText(datasets), ...findings.map(({ message }) => paragraph(message, 'Note  '))].join('\n');
}

export function catalogueText(metrics: readonly CatalogueEntry[]): string {
  const rows = metrics.map(({ name, meaning, services, withheld }) => [
    name,
    services.join(' '),
    `${meaning}${withheld ? ' *' : ''}`,
  ]);
  return `${table([['Metric', 'From', 'Meaning'], ...rows], 'lll')}\n* Rewritten with hindsight, so left out unless a study names it.`;
}

export function datasetText(dataset: StoredDataset): string {
  const { name, source, credit, columns, gaps, findings } = dataset;
  return [
    paragraph(name, 'Name     '),
    paragraph(source, 'Source   '),
    ...(credit ? [paragraph(credit, 'Credit   ')] : []),
    paragraph(describeRows(dataset), 'Dates    '),
    paragraph(columns.join(', '), 'Columns  '),
    paragraph(describeGaps(gaps), 'Gaps     '),
    ...findings.map(({ message }) => paragraph(message, 'Note     ')),
  ].join('\n');
}

/** The dataset as CSV, in pieces. */
export function* csvLines({ times, knownAt, values }: ShownDataset): Generator<string> {
  const columns = [...values.values()];
  yield `${['time', ...values.keys(), ...(knownAt ? ['known_at'] : [])].map(printable).map(csvCell).join(',')}\n`;
  for (let start = 0; start < times.length; start += LINES_PER_WRITE) {
    const lines = Array.from(times.subarray(start, start + LINES_PER_WRITE), (time, i) => {
      const cells = columns.map((column) => (Number.isNaN(column[start + i]) ? '' : column[start + i]));
      return `${[isoTime(time), ...cells, ...(knownAt ? [isoTime(knownAt[start + i])] : [])].join(',')}\n`;
    });
    yield lines.join('');
  }
}
