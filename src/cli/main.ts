#!/usr/bin/env node
import { CommanderError } from 'commander';
import { codeOf, InputError, Interrupted, messageOf, ServiceError, systemProblem } from '../core/errors.ts';
import { program } from './program.ts';
import { jsonText, printable } from './text.ts';

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
});

// Standard output is for the result alone, also when a user's module logs.
globalThis.console = new console.Console(process.stderr);

/** A message may quote any argument but the value of --redis, so a password must stand nowhere else. */
function guarded(args: readonly string[]): string[] {
  const apart = args.flatMap((arg) => /^(--redis)=(.*)/s.exec(arg)?.slice(1) ?? arg);
  if (apart.some((arg, i) => /^(-\S*=)?(redis|valkey)s?:.*@/i.test(arg) && apart[i - 1] !== '--redis'))
    throw new InputError('A URL of Redis is in the wrong place. Put it after --redis.');
  return apart;
}

function fail(status: number, message: string): void {
  if (process.argv.includes('--json')) process.stdout.write(`${jsonText({ error: { status, message } })}\n`);
  process.exitCode = status;
}

try {
  await program().parseAsync(guarded(process.argv));
} catch (error) {
  if (error instanceof CommanderError) {
    if (error.exitCode !== 0) fail(2, error.message.replace(/^error: /, ''));
  } else {
    const status = error instanceof InputError ? 2 : 1;
    const problem = systemProblem(error);
    const message = problem ?? messageOf(error);
    const expected = problem || [InputError, Interrupted, ServiceError].some((kind) => error instanceof kind);
    if (!expected && process.env.NOPEEK_DEBUG) console.error(error);
    else
      console.error(
        `nopeek: ${printable(message).replaceAll('\n', '\n  ')}${expected ? '' : '\nSet NOPEEK_DEBUG=1 to see where this came from.'}`,
      );
    fail(status, message);
  }
}
