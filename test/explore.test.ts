import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DAY, formatTime, HOUR } from '../src/core/time.ts';
import { explorePanel } from '../src/evidence/explore/exploration.ts';
import { stretchesOf } from '../src/evidence/explore/periods.ts';
import { findingsOf, summaryOf } from '../src/evidence/explore/sentences.ts';
import { explore, InputError, Interrupted, ledger, run } from '../src/index.ts';
import { blockP } from '../src/stats/correlation-tests.ts';
import { holm } from '../src/stats/holm.ts';
import { Random } from '../src/stats/random.ts';
import { ranksOf, reranked } from '../src/stats/ranks.ts';
import { barsAt, editLines, expected, fileWith, floats, folder, nopeek, START, simulatedStudy } from './helpers.ts';

const PROPERTY = { seed: 1, numRuns: 40 };

const made = (length, value) => Array.from({ length }, (_, row) => value(row));
function walk(length, step, level = 0) {
  return made(length, (row) => {
    level += step(row);
    return level;
  });
}

/** Closes alone, with these columns. */
function panelOf(closes, columns = {}) {
  const none = floats(...closes).fill(NaN);
  const named = Object.entries(columns).map(([name, all]) => ({ name, values: floats(...all.map((v) => v ?? NaN)) }));
  return { ...barsAt(closes), high: none, volume: none, coin: 'X', columns: named };
}

function market(seed, length = 800) {
  const random = new Random('explore', seed);
  const moves = made(length, () => 0.03 * random.studentT(5));
  /** A walk whose steps hold the move of `lag` bars later. */
  const tracking = (lag, noise) => walk(length, (row) => (moves[row + lag] ?? 0) + 0.03 * noise * random.normal());
  return { random, moves, tracking, closes: walk(length, (row) => moves[row], 4).map(Math.exp) };
}

const named = ({ series }, name) => series.find((each) => each.name === name);
const codes = (findings) => findings.map(({ code }) => code);

/** Every number in `wanted`, to six digits. */
function expectClose(found, wanted, path = '') {
  if (typeof wanted === 'number') expect(Math.abs(found - wanted), path).toBeLessThanOrEqual(1e-6 * Math.abs(wanted));
  else for (const key of Object.keys(wanted)) expectClose(found[key], wanted[key], `${path}.${key}`);
}

describe('against pandas, SciPy, statsmodels and scikit-learn', () => {
  const peers = expected('explore');
  const { price, ...columns } = peers.columns;
  const turn = START + 200 * DAY;
  const periods = [
    { kind: 'bull', from: -Infinity, until: turn },
    { kind: 'bear', from: turn, until: Infinity },
  ];
  const result = explorePanel(panelOf(price, columns), { periods });
  const names = Object.keys(peers.columns);

  test.each(names)('the figures of %s', (name) => {
    const { levelAt7, changeAt3, ...figures } = peers.series[names.indexOf(name)];
    const series = named(result, name);
    expectClose(series, figures);
    expectClose(series.lags.find(({ lag }) => lag === 3).correlation, changeAt3);
    if (name !== 'price') expectClose(series.levelLags[4], levelAt7);
  });

  test('the five heat maps, with an inversion of 30 days either side of the given turn', () => {
    const places = names.map((name) => result.series.indexOf(named(result, name)));
    const within = (matrix) => places.map((i) => places.map((j) => matrix[i][j]));
    const maps = result.maps.map((map) => [map.name, { levels: within(map.levels), changes: within(map.changes) }]);
    expectClose(Object.fromEntries(maps), peers.maps);
    const reaching = names.filter((_, i) => i > 0 && Math.abs(peers.maps.bull.levels[0][i]) >= 0.8);
    expect(result.maps[1].closest.map(({ name }) => name).sort()).toEqual(reaching.sort());
  });

  test("the test on blocks, and Holm's correction", () => {
    expectClose(blockP(floats(...columns.negative), floats(...price), 8), peers.blockP);
    expectClose(holm(peers.holm[0]), peers.holm[1]);
  });
});

describe('what is a finding', () => {
  test('unrelated trends are none, although their levels correlate', () => {
    const alarms = made(60, (seed) => {
      const { random, closes } = market(seed, 500);
      const trends = made(4, (i) => [`x${i}`, walk(500, () => 0.02 + 0.03 * random.normal()).map(Math.exp)]);
      const rising = closes.map((close, row) => close * Math.exp(0.02 * row));
      const result = explorePanel(panelOf(rising, Object.fromEntries(trends)));
      expect(codes(findingsOf(result))).toContain('trend-only');
      expect(named(result, 'x0').levelLags[0].textbookP).toBeLessThan(1e-9);
      const stands = ({ pValue }) => pValue < 0.05;
      const unrelated = result.series.slice(2);
      return [
        unrelated.some(({ lead }) => stands(lead)),
        unrelated.some(({ lags }) => lags.some((link) => link.lag <= 0 && stands(link))),
        unrelated.some(({ levelLags }) => levelLags.some(stands)),
      ];
    });
    // At 5%, more than 7 of 60 has a chance of 1%.
    for (const question of [0, 1, 2]) expect(alarms.filter((each) => each[question]).length).toBeLessThanOrEqual(7);
  });

  test('leading, moving with, following and being published late are kept apart', () => {
    const { tracking, closes } = market(1);
    const late = (values, delay) => made(values.length, (row) => values[row - delay]);
    const columns = {
      ahead: late(tracking(4, 3), 1),
      along: late(tracking(0, 1), 1),
      behind: tracking(-2, 1),
      tardy: late(tracking(1, 1), 2),
    };
    const result = explorePanel(panelOf(closes, columns), { delays: [1, 1, 0, 2] });
    const links = Object.keys(columns).map((name) => named(result, name).link);
    expect(links.map(({ timing, lag }) => `${timing} ${lag}`)).toEqual([
      'leads 4',
      'moves-with 0',
      'follows -2',
      'published-late 1',
    ]);
    expect(summaryOf(result)).toMatchObject({ outcome: 'lead', leads: expect.stringContaining('3 bars after') });
  });

  test("a copy of a price with momentum does not take the price's own lead", () => {
    const { moves } = market(2);
    const closes = walk(800, (row) => moves[row] + 0.4 * (moves[row - 1] ?? 0)).map(Math.exp);
    const result = explorePanel(panelOf(closes, { cap: closes.map((close) => 21e6 * close) }));
    expect([named(result, 'price').relation, named(result, 'cap').relation]).toEqual(['leads', 'moves-with']);
  });

  test('the lead that it says it could find is the one that simulation finds four times in five', () => {
    const { closes, tracking } = market(6, 300);
    const columns = Object.fromEntries(made(20, (i) => [i, tracking(0, 100)]));
    expect(explorePanel(panelOf(closes, columns)).leads.detectable).toBeCloseTo(0.35, 1);
  });

  test('a series that holds the next move is suspect, and one that holds only its size is informative', () => {
    const { tracking, closes, moves, random } = market(3);
    const size = walk(800, (row) => Math.abs(moves[row + 1] ?? 0) - 0.022 + 0.01 * random.normal());
    const result = explorePanel(panelOf(closes, { leak: tracking(1, 0.5), size }));
    expect(summaryOf(result).headline).toBe('Suspect: leak leads the price too well to be true.');
    expect(findingsOf(result).find(({ code }) => code === 'information').message).toMatch(/: size\.$/);
  });
});

describe('periods', () => {
  test('turn at the peak and the trough, and not at a lesser dip', () => {
    const stretches = stretchesOf(barsAt([10, 20, 17, 40, 30, 15, 18, 12, 20, 30]), [], 0.3);
    expect(stretches.map(({ kind, start, end }) => `${kind} ${start} ${end}`)).toEqual([
      'bull 0 4',
      'bear 4 8',
      'bull 8 10',
      'inversion 1 6',
      'inversion 5 10',
    ]);
  });

  test('bull and bear markets alternate, cover every bar, and go the way that they say', () => {
    const prices = fc.array(fc.integer({ min: 1, max: 100 }), { minLength: 2, maxLength: 60 });
    const holds = (closes, swing) => {
      const markets = stretchesOf(barsAt(closes), [], swing / 100).filter(({ kind }) => kind !== 'inversion');
      markets.forEach(({ kind, start, end }, i) => {
        expect([start, kind === markets[i - 1]?.kind]).toEqual([markets[i - 1]?.end ?? 0, false]);
        expect(closes[end - 1] >= closes[Math.max(0, start - 1)]).toBe(kind === 'bull');
      });
      expect(markets.at(-1).end).toBe(closes.length);
    };
    fc.assert(fc.property(prices, fc.integer({ min: 5, max: 90 }), holds), { ...PROPERTY, numRuns: 200 });
  });
});

describe('any column', () => {
  const { closes, tracking } = market(4, 120);

  test('constant, sparse, short and late ones are named, and the rest goes on', () => {
    const result = explorePanel(
      panelOf(closes, {
        flat: made(120, () => 0.1),
        empty: made(120, () => NaN),
        once: made(120, (row) => Number(row === 50)),
        late: tracking(0, 1).fill(NaN, 0, 80),
        line: made(120, (row) => 0.1 * row - 3),
      }),
      { move: 0.9 },
    );
    expect(result.skipped).toEqual([
      { name: 'flat', reason: 'constant' },
      { name: 'empty', reason: 'too-few-values' },
    ]);
    expect(codes(findingsOf(result))).toEqual(expect.arrayContaining(['sparse', 'patchy', 'no-heat-map']));
    expect(named(result, 'once').relation).toBe('none');
    expect(named(result, 'late')).toMatchObject({ n: 40, missing: 80, from: formatTime(START + 80 * DAY) });
    expect(named(result, 'line')).toMatchObject({ adf: { changes: null }, changes: { pearson: null }, lags: [] });
  });

  test('whatever its values and delay, every figure is a number or null, and every p-value a chance', () => {
    const value = fc.oneof(fc.constantFrom(NaN, 0, 1, 1e-300, -1e100), fc.double({ min: -1e9, max: 1e9, noNaN: true }));
    const runs = fc.array(fc.tuple(value, fc.integer({ min: 1, max: 30 })), { minLength: 1, size: 'medium' });
    const holds = (parts, delay) => {
      const values = parts.flatMap(([each, length]) => Array(length).fill(each));
      const x = made(120, (row) => values[row % values.length]);
      const { series } = explorePanel(panelOf(closes, { x }), { delays: [delay], lags: 3 });
      const wrong = [];
      JSON.stringify(series, (key, each) => {
        const valid = key === 'pValue' ? each >= 0 && each <= 1 : typeof each !== 'number' || Number.isFinite(each);
        if (!valid) wrong.push(key);
        return each;
      });
      expect(wrong).toEqual([]);
    };
    fc.assert(fc.property(runs, fc.oneof(fc.nat(3), fc.nat(130)), holds), PROPERTY);
  });

  test('on few bars, a leak still stands out among many series', () => {
    const noise = made(50, (i) => [i, tracking(0, 100)]);
    const columns = { ...Object.fromEntries(noise), leak: tracking(1, 0.3), copy: closes };
    const result = explorePanel(panelOf(closes, columns));
    expect([summaryOf(result).outcome, named(result, 'copy').relation]).toEqual(['suspect', 'moves-with']);
  });

  test('its unit changes no test', () => {
    const x = tracking(2, 1);
    const tests = (unit) => {
      const { lags, levelLags, adf } = named(explorePanel(panelOf(closes, { x: x.map((v) => v * unit) })), 'x');
      return [...lags, ...levelLags, adf.levels].map(({ pValue }) => pValue);
    };
    const plain = tests(1);
    fc.assert(
      fc.property(fc.integer({ min: -20, max: 20 }), (power) => expectClose(tests(10 ** power), plain)),
      { ...PROPERTY, numRuns: 8 },
    );
  });

  test('ranking some ranks again is ranking their values', () => {
    const holds = (pairs) => {
      const values = floats(...pairs.map(([value]) => value));
      const some = (all) => all.filter((_, i) => pairs[i][1]);
      expect(reranked(some(ranksOf(values)), values.length)).toEqual(ranksOf(some(values)));
    };
    fc.assert(fc.property(fc.array(fc.tuple(fc.nat(6), fc.boolean())), holds), PROPERTY);
  });

  test('too many of them, or a price that never moves, is refused', () => {
    const many = Object.fromEntries(made(301, (i) => [i, closes]));
    expect(() => explorePanel(panelOf(closes, many))).toThrow('at most 300');
    expect(() => explorePanel(panelOf(made(120, () => 1)))).toThrow('the price must change');
  });
});

describe('the command', () => {
  test('finds a planted lead at its publication, and reads a late metric at the day that it describes', async () => {
    const result = await explore(simulatedStudy({ days: 1200, accuracy: 0.68 }));
    expect(named(result, 'metrics.whale_flow')).toMatchObject({ delay: 1, link: { timing: 'leads', lag: 2 } });
    expect(named(result, 'metrics.mvrv')).toMatchObject({ delay: 1, link: { timing: 'moves-with', lag: 0 } });
    expect(result.findings.filter(({ code }) => code === 'leads')).toHaveLength(1);
  });

  test('sees no holdout, its own or that of an earlier study, and spends nothing', async () => {
    const [plain, changed] = [simulatedStudy(), simulatedStudy()];
    // Line 560 is the last before the holdout, and its metrics are published inside it.
    const frozen = (line) => line.replace(/,([^,]+)/g, ',7');
    editLines(changed.prices, (lines) => lines.map((line, i) => (i > 560 ? frozen(line) : line)));
    editLines(changed.with, (lines) => lines.map((line, i) => (i > 559 ? frozen(line) : line)));
    const [a, b] = [await explore(plain), await explore(changed)];
    expect({ ...b, report: '' }).toEqual({ ...a, report: '' });
    expect(readFileSync(b.report, 'utf8') === readFileSync(a.report, 'utf8')).toBe(true);

    await run({ ...plain, trials: 1, seeds: 1, target: 'price', holdoutFrom: '2017-01-01' });
    expect((await explore(plain)).dates).toMatchObject({ to: '2016-12-31', holdout: '2017-01-01' });
    await expect(explore({ ...plain, from: '2017-02-01' })).rejects.toThrow('sealed holdout');
    const { studies, notes } = await ledger(plain);
    expect([studies[0].holdout, notes.map(({ command }) => command)]).toEqual(['sealed', ['explore', 'explore']]);
    expect(notes.map(({ report }) => report)).toContain(a.report);
  });

  test('takes periods, and says what is wrong with an option', async () => {
    const study = simulatedStudy({ days: 300 });
    const { periods, findings } = await explore({ ...study, bull: '..2016-04-10', bear: '2016-04-11..2016-10-01' });
    expect(periods.map(({ kind, from, to }) => `${kind} ${from} ${to}`)).toEqual([
      'bull 2016-01-01 2016-04-10',
      'bear 2016-04-11 2016-08-27',
      'inversion 2016-03-11 2016-05-10',
    ]);
    expect(codes(findings)).toContain('period-cut');
    for (const [options, message] of [
      [{ move: 5 }, '0.05 is 5%'],
      [{ cut: -1 }, 'from 0 to 1'],
      [{ lags: 0 }, 'from 1 to 60'],
      [{ bull: '2016-02-30..' }, 'a first and a last date'],
      [{ bear: '2016-09-01..' }, 'no bar before the holdout'],
      [{ bull: '..2016-05-01', bear: '2016-03-01..' }, 'overlaps'],
      [{ to: '2016-03-01' }, 'too short'],
    ]) {
      const error = await explore({ ...study, ...options }).catch((thrown) => thrown);
      expect([error instanceof InputError, error.message]).toEqual([true, expect.stringContaining(message)]);
    }
    await expect(explore({ ...study, signal: AbortSignal.abort() })).rejects.toThrow(Interrupted);
  });

  test("takes one of several coins, and the study's size of a big move", async () => {
    const csv = (seed) => readFileSync(simulatedStudy({ seed, days: 200 }).prices, 'utf8');
    const prices = [fileWith(csv(1), 'BTCUSDT.csv'), fileWith(csv(2), 'ETHUSDT.csv')];
    const options = { dir: folder(), prices, study: fileWith('target: big-move\nmove: 0.02', 'study.yaml') };
    await expect(explore(options)).rejects.toThrow('Name it with --coin');
    expect(await explore({ ...options, coin: 'eth' })).toMatchObject({
      coin: 'ETH',
      inputs: [{ name: 'ETHUSDT.csv' }],
      method: { move: 0.02 },
    });
  });

  test('takes hourly bars with a gap, a daily file, and one that starts inside the holdout', async () => {
    const { closes, tracking } = market(5, 2000);
    const csv = (heading, values, step, start = START) =>
      [heading, ...values.map((value, row) => `${formatTime(start + row * step)},${value}`)].join('\n');
    const prices = fileWith(csv('time,close', closes, HOUR));
    editLines(prices, (lines) => lines.toSpliced(100, 5));
    const others = [
      fileWith(csv('date,flow', tracking(0, 1).slice(0, 83), DAY), 'daily.csv'),
      fileWith(csv('date,flow', tracking(0, 1).slice(0, 9), DAY, START + 72 * DAY), 'later.csv'),
    ];
    const result = await explore({ dir: folder(), prices, with: others });
    expect(result).toMatchObject({ bar: '1h', bars: 1596, skipped: [{ name: 'later.flow' }] });
    expect(named(result, 'daily.flow').delay).toBe(6);
    expect(codes(result.findings)).toEqual(expect.arrayContaining(['gaps', 'sparse', 'too-few-values']));
  });

  test("with prices alone, it prints a few lines on the prices' own series", async () => {
    const { dir, prices } = simulatedStudy({ days: 150 });
    const { status, stdout } = await nopeek(['explore', '--prices', prices, '--dir', dir, '--move', '0.02']);
    expect([status, stdout.split('\n')[0]]).toEqual([
      0,
      'No lead: none of 4 series is shown to move before the price does.',
    ]);
    expect(stdout.split('\n').length).toBeLessThan(15);
  });
});
