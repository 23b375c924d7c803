// Past each limit that a small file can reach comes a refusal, from a process whose memory and processor time are capped.
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { execute, fileWith, folder, nopeek, ROOT, simulatedStudy } from './helpers.ts';
import { tinyCheckpoint } from './transformers.ts';

const CAP = { seconds: 15, heapMegabytes: 400, megabytes: 700 };
const PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';
const { prices } = simulatedStudy();

function sparse(name, bytes, start = '', dir = folder()) {
  const file = fileWith(start, name, dir);
  truncateSync(file, bytes);
  return file;
}

async function workbookWith(edit) {
  const parts = unzipSync(await writeWorkbook([[{ value: 'date' }, { value: 'x' }]]).toBuffer());
  const sheet = 'xl/worksheets/sheet1.xml';
  return fileWith(
    zipSync({ ...parts, [sheet]: Buffer.from(edit(Buffer.from(parts[sheet]).toString())) }, { level: 1 }),
    'a.xlsx',
  );
}

function withWeights(write) {
  const dir = tinyCheckpoint('bert');
  write(dir);
  return ['sentiment', 'score', '--text', 'up', '--scorer', dir];
}

function sharedBytes(dir) {
  const entry = { dtype: 'F32', shape: [1e6], data_offsets: [0, 4e6] };
  const header = JSON.stringify(Object.fromEntries(Array.from({ length: 10_000 }, (_, i) => [i, entry])));
  const start = Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer), Buffer.from(header)]);
  sparse('model.safetensors', start.length + 4e6, start, dir);
}

const show = (file) => ['data', 'show', file];
const study = (yaml) => ['run', fileWith(yaml, 'study.yaml'), '--prices', prices];
const many = (count, make, between = ',') => Array.from({ length: count }, (_, i) => make(i)).join(between);
const long = 'up '.repeat(1e6);

test.each([
  ['a file of 21 GB', () => show(sparse('a.csv', 21e9, 'date,x\n')), /over 20 GB/],
  ['posts of 21 GB', () => ['sentiment', 'score', sparse('a.jsonl', 21e9)], /over 20 GB/],
  ['a Parquet file of 21 GB', () => show(sparse('a.parquet', 21e9)), /over 20 GB/],
  ['a JSON document of 1 GB', () => show(sparse('a.json', 1e9, '[')), /over 200 MB/],
  ['a workbook of 60 MB', () => show(sparse('a.xlsx', 60e6)), /over 50 MB/],
  [
    'a gzip file of 10 GB of empty rows',
    () =>
      show(
        fileWith(
          Buffer.concat([
            gzipSync('date,x\n2024-01-01,1\n2024-01-02,2\n'),
            ...Array(1000).fill(gzipSync(`${' '.repeat(99)}\n`.repeat(1e5))),
          ]),
          'a.csv.gz',
        ),
      ),
    /unpacks to over 200 times/,
  ],
  [
    'a workbook that unpacks to 60 MB of nothing',
    async () => show(await workbookWith((xml) => xml + ' '.repeat(60e6))),
    /unpacks to over/,
  ],
  [
    "a workbook with a cell in the sheet's far corner",
    async () =>
      show(
        await workbookWith((xml) =>
          xml.replace('</sheetData>', '<row r="1048576"><c r = \'XFD1048576\'><v>1</v></c></row></sheetData>'),
        ),
      ),
    /the limit/,
  ],
  [
    '100,000 columns',
    () => show(fileWith(`date,${many(1e5, (i) => `c${i}`)}\n2024-01-01,${many(1e5, () => 1)}\n`)),
    /over 2000 columns/,
  ],
  [
    '100,000 keys',
    () =>
      show(
        fileWith(
          many(1e5, (i) => `{"date":"2024-01-01","c${i}":1}`, '\n'),
          'a.jsonl',
        ),
      ),
    /over 2000 columns/,
  ],
  ['JSON nested a million deep', () => show(fileWith('['.repeat(1e6) + ']'.repeat(1e6), 'a.json')), /a\.json/],
  [
    'a row of 3 million characters',
    () => ['sentiment', 'score', fileWith(`date,text\n2024-01-01,a\n2024-01-02,${long}\n`)],
    /over 2,000,000 characters/,
  ],
  [
    'a post of 3 million characters',
    () => ['sentiment', 'score', fileWith(JSON.stringify([{ date: '2024-01-01', text: long }]), 'a.json')],
    /over 1,000,000 characters/,
  ],
  [
    'a labelled text of 3 million characters',
    () => ['sentiment', 'eval', fileWith(JSON.stringify([{ text: long, label: 'positive' }]), 'a.json')],
    /over 1,000,000 characters/,
  ],
  ['a study file of 2 MB', () => study('#'.repeat(2e6)), /over 1 MB/],
  ['YAML nested 400,000 deep', () => study(`space: ${'['.repeat(4e5)}${']'.repeat(4e5)}`), /nests over 20 levels/],
  ['YAML lists nested 400,000 deep', () => study(`with:\n${'- '.repeat(4e5)}a`), /nests over 20 levels/],
  [
    'a billion laughs',
    () => study(`a0: &a0 [x]\n${many(9, (i) => `a${i + 1}: &a${i + 1} [${many(10, () => `*a${i}`)}]`, '\n')}`),
    /aliases stand for over 100/,
  ],
  ['an alias inside itself', () => study('horizon: &a [*a]'), /aliases/],
  ['60,000 keys in YAML', () => study(many(6e4, (i) => `k${i}: 1`, '\n')), /over 5000 keys/],
  ['1,000 horizons', () => study(`horizon: [${many(1000, (i) => i + 1)}]`), /at most 100 items/],
  ['101 coins', () => ['run', '--prices', prices, '--coin', many(101, (i) => `C${i}`)], /the limit is 100/],
  ['a billion trials', () => study('trials: 1000000000'), /from 1 to 1000000/],
  [
    'a grid of 100 million',
    () =>
      study(
        `search: grid\nmodels: boosting\nspace: {boosting: {trees: [${many(1000, (i) => i + 1)}], minLeaf: [${many(1000, (i) => i + 1)}]}}`,
      ),
    /the limit is 1,000,000/,
  ],
  [
    'a network of 60 million weights',
    () => study('models: lstm\nspace: {lstm: {units: [8, 1024], layers: 8}}'),
    /weights, and the limit is 20,000,000/,
  ],
  [
    'a network unrolled 4,000 times',
    () => study('models: lstm\nspace: {lstm: {units: 8, layers: 8, lookback: 500}}'),
    /operations, and the limit/,
  ],
  [
    'a batch of billions of values',
    () => study('models: cnn\nspace: {cnn: {filters1: 512, lookback: 500, batch: 4096}}'),
    /values in a batch, and the limit/,
  ],
  ['a checkpoint of 5 GB', () => withWeights((dir) => sparse('model.safetensors', 5e9, '', dir)), /over 4 GB/],
  ['a checkpoint whose tensors share their bytes', () => withWeights(sharedBytes), /is damaged/],
])('%s is refused', async (_, args, message) => {
  const node = [
    process.execPath,
    `--max-old-space-size=${CAP.heapMegabytes}`,
    '--import',
    PEAK,
    join(ROOT, 'dist/cli/main.js'),
  ];
  const { status, stderr } = await execute('sh', [
    '-c',
    `ulimit -t ${CAP.seconds} && exec "$@"`,
    'sh',
    ...node,
    ...(await args()),
  ]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(stderr.length).toBeLessThan(2000);
  expect(Number(/peak (\d+)/.exec(stderr)[1]) / 1000).toBeLessThan(CAP.megabytes);
});

test('a workbook whose far corner is only formatted is read', async () => {
  const cells =
    '<row r="2"><c r="A2"><v>1704067200</v></c><c r="B2"><v>1</v></c></row><row r="3"><c r="A3"><v>1704153600</v></c><c r="B3"><v>2</v></c></row>';
  const file = await workbookWith((xml) =>
    xml.replace('</sheetData>', `${cells}<row r="1048576"><c r="BZ1048576" s="0"></c></row></sheetData>`),
  );
  expect((await nopeek([...show(file), '--csv'])).stdout).toContain('2024-01-02T00:00:00Z,2');
});
