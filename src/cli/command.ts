// What every command shares: its common flags, its output, and progress and Ctrl-C while it works.

import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import type { Controls } from '../core/controls.ts';
import { commonFlags } from './flags.ts';
import { ProgressBar } from './progress.ts';
import { jsonText } from './text.ts';

const STOP_PATIENCE = 3000;

export const STUDY = "a study file, a preset or an id from the ledger (default: the workspace's last)";

export function command(parent: Command, name: string, description: string, example: string): Command {
  return commonFlags(parent.command(name).description(description)).addHelpText(
    'after',
    `\nExample:\n  nopeek ${example}`,
  );
}

/** A command that writes a report. */
export function reporting(...args: Parameters<typeof command>): Command {
  return command(...args).option('--open', 'show the report in the browser');
}

interface Reported {
  readonly report?: string;
  readonly markets?: readonly Reported[];
}

/** Calls a function of the library with the flags, and shows its result. */
export async function perform<Options, Result extends object>(
  { json, open, ...options }: Options & { json?: boolean; open?: boolean },
  work: (options: NoInfer<Options>) => Promise<Result>,
  text: (result: Result) => string,
): Promise<void> {
  const result = await supervised((controls) => work({ ...options, ...controls } as Options));
  print(json, result, text);
  const reports = open ? ((result as Reported).markets ?? [result as Reported]) : [];
  for (const { report = '' } of reports) await (await import('open')).default(pathToFileURL(report).href);
}

export function print<Result>(json: boolean | undefined, result: Result, text: (result: Result) => string): void {
  process.stdout.write(`${json ? jsonText(result, 2) : text(result)}\n`);
}

/** Runs long work with a progress bar. */
export function supervised<Result>(work: (controls: Controls) => Promise<Result>): Promise<Result> {
  const bar = new ProgressBar(process.stderr);
  return interruptible((signal) => work({ signal, onProgress: (progress) => bar.update(progress) })).finally(() =>
    bar.clear(),
  );
}

/** Turns Ctrl-C into a request to stop. */
export async function interruptible<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  const release = (): void => void process.off('SIGINT', stop).off('SIGTERM', stop);
  process.on('SIGINT', stop).on('SIGTERM', stop);
  // A user's own model may not return for a long time. With no handler left, the next signal ends the process.
  controller.signal.onabort = () =>
    setTimeout(() => {
      console.error('\nStill stopping. Press Ctrl-C again to end now; nothing is lost.');
      release();
    }, STOP_PATIENCE).unref();
  return work(controller.signal).finally(release);
}
