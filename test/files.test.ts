import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../src/core/errors.ts';
import { DAY, formatTime, HOUR } from '../src/core/time.ts';
import { parseStamp } from '../src/data/files/dates.ts';
import { parseNumber } from '../src/data/files/numbers.ts';
import { readDataset } from '../src/data/files/read.ts';
import { fileWith, floats, folder } from './helpers.ts';

const read = (text, options, now) => readDataset(fileWith(text), options, now);
const content = ({ times, columns }) => ({
  times: [...times].map(formatTime),
  values: [...columns.values()].map((values) => [...values]),
});

test('a file gives the same, or the same refusal, with and without quotation marks around its cells', async () => {
  const odd = fc.constantFrom(
    '',
    ' 7',
    '7 ',
    '-',
    '-0',
    '1.',
    '.5',
    '1e3',
    '1.234',
    '5%',
    'n/a',
    '#DIV/0!',
    'up',
    '9'.repeat(400),
  );
  const cell = fc.oneof({ arbitrary: fc.double({ min: -1e9, max: 1e9, noNaN: true }).map(String), weight: 6 }, odd);
  const date = fc.oneof(
    { arbitrary: fc.constant(undefined), weight: 12 },
    fc.constantFrom('', 'Total', '# 2024', '2024-02-30'),
  );
  const row = fc.tuple(
    date,
    fc.oneof({ arbitrary: fc.tuple(cell, cell), weight: 12 }, fc.array(cell, { maxLength: 3 })),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(row, { maxLength: 8 }),
      fc.constantFrom(',.', ';,', '\t.'),
      async (rows, [separator, mark]) => {
        const table = [...Array(9).fill([undefined, ['0.5', '2']]), ...rows].map(([day, cells], i) => [
          day ?? formatTime(Date.UTC(2024, 0, 20 + i)),
          ...cells.map((each) => each.replace('.', mark)),
        ]);
        const outcomes = ['', '"'].map((quote) => {
          const lines = [['date', 'a', 'b'], ...table].map((cells) =>
            cells.map((each) => quote + each + quote).join(separator),
          );
          return read(`${lines.join('\n')}\n`).catch(({ message }) => message.replace(/^\S+/, ''));
        });
        expect(await outcomes[0]).toEqual(await outcomes[1]);
      },
    ),
    { numRuns: 300 },
  );
});

const CLEAN = 'date,close,volume\n2024-01-12,1234.5,10\n2024-01-13,1250,20\n2024-01-14,1190.25,30\n';
const redated = (spell) => CLEAN.replace(/2024-01-(\d\d)/g, (_, day) => spell(day));
const [HEADER, ...ROWS] = CLEAN.trimEnd().split('\n');

test.each(
  Object.entries({
    clean: CLEAN,
    'a byte-order mark and Windows line ends': `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`,
    'old Mac line ends': CLEAN.replaceAll('\n', '\r'),
    tabs: CLEAN.replaceAll(',', '\t'),
    'semicolons and decimal commas': CLEAN.replaceAll(',', ';').replaceAll('.', ','),
    'points between thousands': CLEAN.replaceAll(',', ';')
      .replaceAll('.', ',')
      .replace(/;1(\d{3})/g, ';1.$1'),
    'commas between thousands': CLEAN.replace(/,1(\d{3}[.\d]*)/g, ',"$$1,$1"'),
    'spaces after separators': CLEAN.replaceAll(',', ', '),
    'a title': `Prices, daily\nExported,2024-02-01\n\n${CLEAN}`,
    'a row of units': [HEADER, ',USD,BTC', ...ROWS].join('\n'),
    'empty rows': `${CLEAN.replaceAll('\n', '\n\n')},,\n`,
    'a row of totals': `${CLEAN}Total,3674.75,60\n`,
    'newest first': [HEADER, ...ROWS.toReversed()].join('\n'),
    'a repeated row': CLEAN + ROWS[0],
    'a row number first': [`,${HEADER}`, ...ROWS.map((row, i) => `${i},${row}`)].join('\n'),
    'a column of words': CLEAN.replaceAll('\n', ',note\n'),
    'notes that hold other separators and marks': [
      `${HEADER},note`,
      ...ROWS.map((row, i) => `${row},${i ? '"a; b|c"' : '"1,2;|"'}`),
    ].join('\n'),
    'day first': redated((day) => `${day}.01.2024`),
    'month first': redated((day) => `1/${day}/24`),
    'month names': redated((day) => `"Jan ${day}, 2024"`),
    'compact dates': redated((day) => `202401${day}`),
    'spreadsheet serials': redated((day) => 45_291 + Number(day)),
    'the last instant of each day': redated((day) => `2024-01-${day}T23:59:59.999Z`),
    'local midnight in New York': redated((day) => `2024-01-${day} 00:00:00-05:00`),
    'local midnight in Tokyo': redated((day) => `2024-01-${day}T00:00:00+09:00`),
    'snapshots at the start of the next day': redated((day) => `2024-01-${Number(day) + 1} 00:03:00 UTC`).replace(
      'date',
      'snapped_at',
    ),
  }),
)('a file with %s reads the same', async (_, text) => {
  expect(content(await read(text))).toEqual({
    times: ['2024-01-12', '2024-01-13', '2024-01-14'],
    values: [
      [1234.5, 1250, 1190.25],
      [10, 20, 30],
    ],
  });
});

test.each([
  ['', /is empty/],
  [`${HEADER}\n`, /no rows of data/],
  ['name,close\na,1\nb,2\n', /no column of dates/],
  ['date,mood\n2024-01-01,good\n2024-01-02,bad\n', /no column of numbers.*row 2: "good"/],
  [CLEAN.replace('1250', 'about 1250'), /row 3: "about 1250" in column "close" is not a number/],
  [CLEAN.replace('01-13', '02-30'), /row 3: "2024-02-30" is not a plausible date/],
  [CLEAN.replace('2024-01-12', '2924-01-12'), /row 2: "2924-01-12" is not a plausible date/],
  [CLEAN.replace('2024-01-13', ''), /row 3: "" is not a plausible date/],
  [`${CLEAN}2024-01-12,1,10\n`, /rows 2 and 5 give different values for 2024-01-12/],
  [CLEAN.replace('1250', '1,250'), /row 3 has 4 cells/],
  [CLEAN.replace('1250', '"1250'), /row 3 never ends/],
  [CLEAN.replace('volume', 'close'), /two columns named "close"/],
  [ROWS.join('\n'), /no header/],
  [CLEAN.slice(0, -8), /row 4 has too few cells/],
  [redated((day) => `24-01-${day}`), /could have the year first or last/],
  ['date,x\n01/02/2024,1\n01/03/2024,2\n', /row 2: "01\/02\/2024".*--dates dmy/],
  ['date;x\n2024-01-01;1,234\n2024-01-02;2,345\n', /row 2.*"1,234".*--decimal/],
  ['date;x;y\n2024-01-01;1,5;0.25\n2024-01-02;2,5;0.75\n', /row 2.*"0.25".*"y" has a decimal point.*decimal comma/],
  [Buffer.from(CLEAN, 'utf16le'), /not UTF-8/],
])('%j is refused', async (text, message) => {
  const error = await read(text).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test('a missing file and a folder are refused', async () => {
  await expect(readDataset('nowhere.csv')).rejects.toThrow('Cannot read nowhere.csv: there is no such file');
  await expect(readDataset(folder())).rejects.toThrow('it is a folder');
});

test('options settle what is ambiguous, and so does a later cell', async () => {
  const text = 'date;x\n01/02/2024;1,234\n01/03/2024;2,345\n';
  expect(content(await read(text, { dates: 'mdy', decimal: 'comma' }))).toEqual({
    times: ['2024-01-02', '2024-01-03'],
    values: [[1.234, 2.345]],
  });
  expect(content(await read(`${text}01/13/2024;1,000.5\n`)).values).toEqual([[1234, 2345, 1000.5]]);
});

test('nothing is skipped in silence', async () => {
  const { findings, columns } = await read(
    `${CLEAN.replace('1250', '#DIV/0!').replace('30', 'n/a')}${ROWS[0]}\nSource: us\n`,
  );
  expect(findings.map(({ code }) => code)).toEqual(['broken-cells', 'text-rows', 'repeated-rows']);
  expect([...columns.values()]).toEqual([floats(1234.5, NaN, 1190.25), floats(10, 20, NaN)]);
});

test('a short row and a column without a name are reported, and numbers stay numbers under any name', async () => {
  const { findings, columns } = await read(
    'date,,indicator,band\n2024-01-01,1,2,3\n2024-01-02,1,2\n2024-01-03,1,2,3\n',
  );
  expect([findings.map(({ code }) => code), [...columns.keys()]]).toEqual([
    ['unnamed-columns', 'short-rows'],
    ['indicator', 'band'],
  ]);
});

test('an unfinished candle is left out until it has closed', async () => {
  const text = 'date,close\n2024-03-08,1\n2024-03-09,2\n2024-03-10,3\n';
  const during = await read(text, {}, Date.UTC(2024, 2, 10, 15));
  expect([during.times.length, during.findings[0].code]).toEqual([2, 'unfinished']);
  expect((await read(text, {}, Date.UTC(2024, 2, 11))).times).toHaveLength(3);
});

test('an archive without a header may have a title and a separator at the end of each row', async () => {
  const { columns } = await read(
    'Exported,2024-02-01\n1704067200,2,4,1,3,5,6,\n1704153600,2,4,1,2,5,6,\n1704240000,2,4,1,1,5,6,\n',
  );
  expect(columns.get('close')).toEqual(floats(3, 2, 1));
});

test('the unit of Unix time may change within a file', async () => {
  const { times } = content(await read('open_time,close\n1735603200000,1\n1735689600000000,2\n'));
  expect(times).toEqual(['2024-12-31', '2025-01-01']);
});

test('a volume as large as a Unix time stays a volume, and the finest time column wins', async () => {
  const { period, columns } = await read(
    'date,unix,volume\n2024-01-01,1704067200,1500000000\n2024-01-01,1704070800,1600000000\n2024-01-01,1704074400,1700000000\n',
  );
  expect([period, [...columns.keys()]]).toEqual([HOUR, ['volume']]);
});

test('hourly times may jitter, or stand in a column of their own', async () => {
  const hours = ['2024-01-01T01:00:00Z', '2024-01-01T02:00:00Z', '2024-01-01T03:00:00Z'];
  expect(
    content(await read('time,x\n2024-01-01 01:00:10,1\n2024-01-01 02:02:40,2\n2024-01-01 03:03:20,3\n')).times,
  ).toEqual(hours);
  expect(
    content(await read('Date,Time,x\n2024-01-01,01:00,1\n2024-01-01,02:00,2\n2024-01-01,03:00,3\n')).times,
  ).toEqual(hours);
});

test('a volume column names only a coin that is known, and other dates are reported', async () => {
  expect((await read('date,Volume BTC\n2024-01-01,1\n')).symbol).toBe('BTC');
  const { symbol, findings } = await read('date,seen,volume_24h\n2024-01-01,2024-02-01,1\n');
  expect([symbol, findings[0].code]).toEqual([undefined, 'unused-dates']);
});

describe('cells', () => {
  test.each([
    ['38.13K', 38_130],
    ['-1.52%', -1.52],
    ['(3)', -3],
    ['−4', -4],
    ['1 234.5', 1234.5],
    ['2.25e-05', 2.25e-5],
    ['True', 1],
    ['0x10', NaN],
    ['1e999', NaN],
    ['12,34', NaN],
    ['.', NaN],
  ])('%s is %d', (cell, value) => expect(parseNumber(cell, 'point')).toBe(value));

  test('any number survives being written with either mark', () => {
    fc.assert(
      fc.property(fc.integer({ min: -1e12, max: 1e12 }), (cents) => {
        expect(parseNumber((cents / 100).toLocaleString('en-US'), 'point')).toBe(cents / 100);
        expect(parseNumber((cents / 100).toLocaleString('de-DE'), 'comma')).toBe(cents / 100);
      }),
    );
  });

  test('any double survives being written, to the last bit', () => {
    const double = fc.double({ noNaN: true, min: -1e18, max: 1e18 });
    fc.assert(
      fc.property(double, fc.nat(25), (value, places) => {
        for (const cell of [String(value), value.toFixed(places)])
          expect(parseNumber(cell, 'point')).toBe(Number(cell));
      }),
      { numRuns: 2000 },
    );
  });

  test('any time survives the common spellings', () => {
    fc.assert(
      fc.property(fc.integer({ min: 2e8, max: 3e9 }), (seconds) => {
        const date = new Date(1000 * seconds);
        const american = date.toLocaleString('en-US', { timeZone: 'UTC' });
        for (const cell of [date.toISOString(), date.toUTCString(), american, `${seconds}`, `${seconds}000`]) {
          expect(parseStamp(cell, 'mdy')).toEqual({ clock: 1000 * seconds, offset: 0 });
        }
      }),
    );
  });

  test('a zone is kept apart from the clock', () => {
    expect(parseStamp('1970-01-02 05:30+0530', 'dmy')).toEqual({ clock: DAY + 5.5 * HOUR, offset: 5.5 * HOUR });
  });
});
