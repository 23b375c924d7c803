import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { audit, autopsy, calibrate, forecast, reproduce, run } from '../../src/index.ts';
import { editLines, fileWith, folder, simulatedStudy } from '../helpers.ts';
import { expectSound, open } from './browser.ts';

test('an audit, an autopsy and a calibration draw', async () => {
  const study = simulatedStudy();
  const pages = [
    [(await autopsy({ ...study, seeds: 2 })).report, 1],
    [(await calibrate({ dir: folder(), markets: 1, days: 400, trials: 2 })).report, 1],
  ];
  editLines(study.prices, (lines) => lines.map((line, i) => `${line},${i === 0 ? 'prediction' : 0.4 + (i % 7) / 30}`));
  pages.push([(await audit({ dir: study.dir, file: study.prices })).report, 7]);
  for (const [page, charts] of pages) for (const width of [1200, 380]) await expectSound(page, width, charts);
});

test('a study of risk, its forecast, a comparison of coins and a reproduction draw', async () => {
  const studies = [1, 2].map((seed) => simulatedStudy({ seed }));
  const prices = studies.map((study, i) => fileWith(readFileSync(study.prices), ['BTCUSDT.csv', 'ETHUSDT.csv'][i]));
  const { dir } = studies[0];
  const { report, coins } = await run({
    ...studies[0],
    prices,
    with: [],
    target: 'volatility',
    horizon: [1, 2],
    reveal: true,
  });
  const pages = [
    [report, 0],
    [coins[0].report, 10],
    [(await forecast({ dir, asOf: '2017-11-01' })).report, 1],
    [(await reproduce({ dir, name: 'naive-bayes', simulated: true })).report, 5],
  ];
  for (const [page, charts] of pages) for (const width of [1200, 380]) await expectSound(page, width, charts);
});

test.each([
  ['sealed', 1200, 9, {}],
  ['opened', 1200, 11, { reveal: true }],
  ['opened', 380, 11, { reveal: true, objective: 'sharpe', horizon: 2 }],
  ['opened', 1200, 11, { reveal: true, target: 'price', horizon: [1, 2], models: ['boosting', 'average'], trials: 9 }],
  ['sealed', 380, 8, { models: 'baseline', simulated: true }],
])(
  'with the holdout %s, at %i pixels, it draws %i charts without an error or a request',
  async (holdout, width, charts, keys) => {
    const result = await run({ ...simulatedStudy(), ...keys });
    const page = await expectSound(result.report, width, charts);
    expect(await page.locator('h1').innerText()).toBe(result.summary.headline);
    expect(await page.locator('[aria-label=line] path').count()).toBe((holdout === 'sealed' ? 10 : 20) + 3);
  },
);

test('a sealed report holds no price from the holdout, and shows values on hover', async () => {
  const { report, dates } = await run(simulatedStudy());
  const times = readFileSync(report, 'utf8')
    .match(/(?<=\[)1\d{12}(?=,)/g)
    .map(Number);
  expect(Math.max(...times)).toBe(Date.parse(dates.holdout) - 86_400_000);
  const { page } = await open(report, 1200);
  const equity = page.locator('figure', { hasText: 'on a log scale' }).locator('svg');
  await equity.locator('[aria-label=line] path').last().hover({ force: true });
  await expect.poll(() => equity.locator('[aria-label=tip]').textContent()).toMatch(/20\d\d-\d\d-\d\d: \d/);
});

test("users' names stay text", async () => {
  const study = simulatedStudy({ accuracy: 0.65 });
  const name = '</script><img src=x onerror=alert(1)>';
  const file = fileWith(readFileSync(study.with, 'utf8').replace('whale_flow', name), '<b>.csv');
  const { page, incidents } = await open((await run({ ...study, with: file, coin: '<i>x' })).report, 1200);
  expect(await page.locator('main').innerText()).toContain(`<b>.${name}`);
  expect([await page.locator('img, i').count(), incidents]).toEqual([0, []]);
});

test('tables and predictions save as CSV, and the page is dark or printed on request', async () => {
  const { report, predictions, strategies } = await run(simulatedStudy());
  const { page, incidents } = await open(report, 1200);
  const saved = async (link) => {
    const [download] = await Promise.all([page.waitForEvent('download'), link.click()]);
    return readFileSync(await download.path(), 'utf8');
  };
  expect(await saved(page.getByText('Every call of the winner'))).toBe(readFileSync(predictions, 'utf8'));
  await page.getByText('A trade is a stretch').click();
  const [heading, ...trades] = Papa.parse((await saved(page.locator('details .download').first())).trim()).data;
  const profits = trades.map((cells) => Number(cells[heading.indexOf('Profit')].replaceAll(',', '')));
  expect(trades).toHaveLength(strategies.model.trades);
  expect(profits.reduce((sum, profit) => sum + profit, 1000)).toBeCloseTo(strategies.model.finalEquity, 0);

  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await paper()).toBe('rgb(18, 23, 29)');
  await page.emulateMedia({ media: 'print' });
  expect([await paper(), await page.locator('.download:visible').count(), incidents]).toEqual([
    'rgb(255, 255, 255)',
    0,
    [],
  ]);
});
