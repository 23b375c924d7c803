import type { Command } from 'commander';
import { count } from '../core/format.ts';
import { command, interruptible, print } from './command.ts';
import { repeated, THREADS } from './flags.ts';
import { printable } from './text.ts';

const LAST_WAIT = 3000;

export function addWorker(nopeek: Command): void {
  command(nopeek, 'worker', 'fit trials for `run --redis`, until it is stopped', 'worker --redis redis://10.0.0.5:6379')
    .requiredOption('--redis <url>', 'a Redis or Valkey server, as redis://:PASSWORD@HOST:PORT; rediss:// for TLS')
    .option('--module <file>', "this machine's copy of a study's own feature or model; repeatable", repeated)
    .option(...THREADS)
    .action(async ({ json, dir, ...options }) => {
      const { worker } = await import('../commands/worker.ts');
      const onMessage = (message: string): void => console.error(printable(message));
      const result = await interruptible((signal) => worker({ ...options, signal, onMessage }));
      print(json, result, ({ trials }) => `Stopped after ${count(trials, 'trial')}.`);
      // Only a user's model that never returns can still be running.
      setTimeout(() => process.exit(), LAST_WAIT).unref();
    });
}
