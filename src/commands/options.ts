import { existsSync } from 'node:fs';
import type { Controls } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import { quote } from '../core/format.ts';
import { didYouMean } from '../core/spelling.ts';
import { PRESETS, presetOf } from '../data/presets.ts';
import type { FetchOptions } from '../data/services/fetch.ts';
import type { Network } from '../data/services/http.ts';
import type { History } from '../study/history.ts';
import { givenSettings } from '../study/register.ts';
import type { Settings, StudyKeys } from '../study/settings.ts';
import { readStudyFile, settingsFrom } from '../study/study-file.ts';

export interface WorkspaceOptions {
  /** The workspace. Default `.nopeek`. */
  readonly dir?: string;
}

export interface NetworkOptions {
  /** Stands in for `fetch`, the environment or the clock, as for a proxy or a test. */
  readonly network?: Network;
}

export interface StudyOptions extends WorkspaceOptions, NetworkOptions, Omit<Controls, 'threads'>, StudyKeys {
  /** A study file, a coin's preset or an id from the ledger. Other keys override its own. */
  readonly study?: string;
  /** Takes feeds from the store as they are. By default they are brought up to date first. */
  readonly offline?: boolean;
  /** Opens a holdout that is already spent. That is counted, and printed on every later report. */
  readonly again?: boolean;
}

/** The settings that the options name. With no study and no prices, they change the workspace's last study. */
export async function settingsOf(study: string | undefined, keys: StudyKeys, history: History): Promise<Settings> {
  if (study === undefined) {
    const last = keys.prices === undefined ? history.last : undefined;
    return settingsFrom(last ? givenSettings(last, history) : {}, keys);
  }
  const subject = history.find(study);
  if (subject) return settingsFrom(givenSettings(subject, history), keys);
  if (/[./\\]/.test(study) || existsSync(study)) return settingsFrom(await readStudyFile(study), keys);
  const preset = withPreset(study, keys);
  if (preset) return settingsFrom(preset);
  throw new InputError(
    `${quote(study)} is not a study file, a preset or an id. The presets are ${PRESETS.join(', ')}; \`nopeek ledger\` lists the ids.${didYouMean(study, PRESETS)}`,
  );
}

/** The keys, with the feeds of a preset, or of several as in `btc,eth`, beside their own files. Where they name the prices, it gives only the coin. */
export function withPreset(name: string, keys: StudyKeys): StudyKeys | undefined {
  const names = name.split(',');
  const presets = names.flatMap((each) => presetOf(each, String(keys.bar ?? '1d')) ?? []);
  if (presets.length < names.length) return undefined;
  const others = presets.flatMap((preset) =>
    preset.with.map((file) => (presets.length > 1 ? { file, coin: preset.coin } : file)),
  );
  const feeds =
    keys.prices === undefined
      ? { prices: presets.map(({ prices }) => prices), with: [others, keys.with ?? []].flat() }
      : {};
  return { ...keys, coin: keys.coin ?? presets.map(({ coin }) => coin).join(), ...feeds };
}

/** Feeds are brought up to date if they are due, unless the caller is offline. */
export function fetchingOf({ offline, network, signal, onProgress }: StudyOptions): FetchOptions {
  return { ask: offline ? 'never' : 'due', network, signal, onProgress };
}
