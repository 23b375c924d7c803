import { execSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, expect } from 'vitest';

const executablePath = process.env.CHROMIUM ?? execSync('command -v chromium', { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
afterAll(() => browser.close());

/** Opens a report, and collects all that it logs, throws or requests. */
export async function open(report, width) {
  const page = await browser.newPage({ viewport: { width, height: 900 } });
  const url = pathToFileURL(report).href;
  const incidents = [];
  page.on('console', (message) => incidents.push(message.text()));
  page.on('pageerror', (error) => incidents.push(error.message));
  page.on('request', (request) => request.url() !== url && incidents.push(request.url()));
  await page.goto(url);
  return { page, incidents };
}

export async function expectSound(report, width, charts) {
  const { page, incidents } = await open(report, width);
  expect(await page.locator('.chart > svg').count()).toBe(charts);
  expect(await page.locator('main').innerText()).not.toMatch(/NaN|undefined[^.]|null|Infinity/);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  expect(incidents).toEqual([]);
  return page;
}
