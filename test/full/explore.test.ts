import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { explore } from '../../src/index.ts';
import { editLines, fileWith, folder, MARKET, simulatedStudy } from '../helpers.ts';
import { expectSound } from './browser.ts';

test.each([1200, 380])('100 series stay readable at %i pixels, and each menu redraws its chart', async (width) => {
  const study = simulatedStudy({ days: 1500 });
  const more = (cell) => Array.from({ length: 95 }, (_, i) => cell(i));
  editLines(study.with, (lines) =>
    lines.map(
      (line, row) => `${line},${more((i) => (row ? Math.sin(row * row * (i + 1)) + (row * i) / 1e4 : `x${i}`))}`,
    ),
  );
  const result = await explore(study);
  const page = await expectSound(result.report, width, 8);
  expect(await page.locator('h1').innerText()).toBe(result.summary.headline);
  expect(await page.locator('tbody tr:visible').count()).toBeLessThan(100);

  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  for (const figure of await page.locator('figure:has(select)').all()) {
    const before = await figure.locator('.chart').innerHTML();
    await figure.locator('select').selectOption({ index: (await figure.locator('option').count()) - 1 });
    expect((await figure.locator('.chart').innerHTML()) === before).toBe(false);
  }
  const map = page.locator('figure', { hasText: 'Before big moves' });
  expect(await map.locator('[aria-label=rect] rect').count()).toBe(104 * 103);
  expect([await page.evaluate(() => document.documentElement.scrollWidth), errors]).toEqual([width, []]);
});

test('closes alone, and few of them, make a sound page', async () => {
  const { dir, prices } = simulatedStudy({ days: 150 });
  editLines(prices, (lines) => lines.map((line) => `${line.split(',')[0]},${line.split(',')[4]}`));
  const { report, maps } = await explore({ dir, prices });
  await expectSound(report, 380, 3 + maps.length);
});

test("users' names stay text", async () => {
  const study = simulatedStudy({ accuracy: 0.75 });
  const name = '</script></select><img src=x onerror=alert(1)>';
  const file = fileWith(readFileSync(study.with, 'utf8').replace('whale_flow', name), '<b>.csv');
  const page = await expectSound((await explore({ ...study, with: file, coin: '<i>x' })).report, 380, 8);
  expect(await page.locator('main').innerText()).toContain(`<b>.${name}`);
  expect(await page.locator('img, i').count()).toBe(0);
});

test("in the year of Baroiu, Diaconita and Oprea, it finds their turn, and that MVRV moves with Bitcoin's price", async () => {
  const { periods, maps, series } = await explore({
    dir: folder(),
    prices: join(MARKET, 'ohlcv/Binance_BTCUSDT_d.csv'),
    with: join(MARKET, 'onchain/coinmetrics_btc.csv'),
    from: '2021-07-01',
    holdoutFrom: '2022-07-01',
  });
  expect(periods).toContainEqual(expect.objectContaining({ kind: 'bull', to: '2021-11-08' }));
  const mvrv = 'coinmetrics_btc.CapMVRVCur';
  expect(maps.filter(({ closest }) => closest.some(({ name }) => name === mvrv))).toHaveLength(5);
  expect(series.find(({ name }) => name === mvrv).relation).toBe('moves-with');
});
