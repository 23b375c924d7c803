// Several coins in one study are a study for each, with one correction.
import type { Controls } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import { some } from '../core/format.ts';
import { idOf } from '../core/hash.ts';
import { coinOf, tickerOf, UNNAMED } from '../data/coin.ts';
import { isFeed } from '../data/services/feeds.ts';
import type { FetchOptions } from '../data/services/fetch.ts';
import { writeWhole } from '../workspace/atomic.ts';
import type { GroupEntry } from './entries.ts';
import type { History } from './history.ts';
import { type Prepared, readInputs, readOnce } from './inputs.ts';
import type { StudyRecord } from './record.ts';
import { forLedger } from './register.ts';
import type { Settings } from './settings.ts';
import { onSharedDates } from './shared-dates.ts';

const MOST_COINS = 100;

/** The settings for each coin that the prices, or `coin`, name. A single coin's are returned as they are. */
export async function eachCoin(settings: Settings, reading: Controls): Promise<Settings[]> {
  const { prices, dates, decimal } = settings;
  const asked = [
    ...new Set(
      settings.coin
        ?.split(',')
        .filter((coin) => coin.trim())
        .map(tickerOf),
    ),
  ];
  if (asked.length <= 1 && prices.length === 1) return [settings];
  const owners: string[] = [];
  // A feed's name holds its coin, as in binance:BTC:4h.
  for (const file of prices)
    owners.push(
      isFeed(file) ? tickerOf(file.split(':')[1]) : coinOf(await readOnce(reading, file, { dates, decimal })),
    );
  const coins = asked.length > 0 ? asked : [...new Set(owners)].filter((coin) => coin !== UNNAMED);
  // With one coin's prices, `coin` only names them. With those of several, it picks.
  if (coins.length <= 1 && (new Set(owners).size === 1 || !owners.includes(coins[0]) || owners.includes(UNNAMED)))
    return [settings];
  if (coins.length > MOST_COINS)
    throw new InputError(`The study has ${coins.length} coins, and the limit is ${MOST_COINS}. Keep fewer.`);
  const unnamed = prices.filter((_, i) => owners[i] === UNNAMED);
  if (asked.length === 0 && unnamed.length > 0)
    throw new InputError(
      `The prices are for ${some(coins)}, but ${unnamed[0]} names no coin. Put its pair in its name, as in WIFUSDT.csv.`,
    );

  return coins.map((coin) => {
    const own = prices.filter((_, i) => owners[i] === coin);
    const others = settings.with.filter((entry) => entry.coin === undefined || tickerOf(entry.coin) === coin);
    // A file that names no one coin must hold several, of which `coin` then picks one.
    return { ...settings, coin, prices: own.length > 0 ? own : tablesAmong(unnamed, coin), with: others };
  });
}

export async function readCoins(all: Settings, history: History, fetching: FetchOptions): Promise<Prepared[]> {
  const coins: Prepared[] = [];
  for (const settings of await eachCoin(all, fetching)) coins.push(await readCoin(settings, history, fetching));
  return coins;
}

/** Whatever reads a study this way ends its development data on the same date. */
export async function readCoin(settings: Settings, history: History, fetching: FetchOptions): Promise<Prepared> {
  return onSharedDates({ settings, inputs: await readInputs(settings, history.workspace, fetching) }, history);
}

/** For a command that takes no more. */
export async function oneCoin(settings: Settings, command: string, reading: Controls): Promise<Settings> {
  const coins = await eachCoin(settings, reading);
  if (coins.length === 1) return coins[0];
  throw new InputError(
    `The study is of ${some(coins.map(({ coin }) => String(coin)))}, and ${command} takes one coin. Name it with --coin.`,
  );
}

function tablesAmong(files: readonly string[], coin: string): string[] {
  if (files.length > 0) return [...files];
  throw new InputError(`No price file is for ${coin}. Add one with its pair in its name, as in ${coin}USDT.csv.`);
}

export const groupId = (studies: readonly string[]): string => idOf(studies.toSorted());

/** Enters the coins' studies in the ledger as one, before any of them is judged. Repeating it adds nothing. */
export async function registerGroup(
  settings: Settings,
  records: readonly StudyRecord[],
  history: History,
): Promise<GroupEntry> {
  const twin = records.find(
    ({ entry }, i) => records.findIndex((other) => other.entry.fingerprint === entry.fingerprint) < i,
  );
  if (twin)
    throw new InputError(
      `${twin.entry.coin} would get the same prices as another coin. Give each coin a file with its pair in its name.`,
    );
  const studies = records.map(({ id }) => id);
  const entry: GroupEntry = { type: 'group', id: groupId(studies), studies, settings: forLedger(settings, history) };
  await history.group(entry);
  await writeWhole(history.workspace.last, `${entry.id}\n`);
  return entry;
}
