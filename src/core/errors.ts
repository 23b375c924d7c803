/** Bad input or usage. The message names the cause and the next step; the command exits with status 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** Another process has what a command needs. Nothing is wrong with the input, so nothing may stand in for its result. */
export class Busy extends InputError {}

/** Work that was stopped on request, by Ctrl-C or an `AbortSignal`. */
export class Interrupted extends Error {
  override readonly name = 'AbortError';

  constructor(advice = 'Repeat the command: it keeps whatever was recorded.') {
    super(`Interrupted. The workspace is intact. ${advice}`);
  }
}

/** An outside service did not give what was asked. The message holds no key. */
export class ServiceError extends Error {
  override readonly name = 'ServiceError';
  readonly kind: 'unreachable' | 'silent' | 'limited' | 'refused';
  /** The reply's HTTP status, if there was one. */
  readonly status: number | undefined;
  /** The start of the reply, for a client that tells one refusal from another. */
  readonly body: string;

  constructor(message: string, kind: ServiceError['kind'] = 'refused', status?: number, body = '') {
    super(message);
    this.kind = kind;
    this.status = status;
    this.body = body;
  }
}

/** For a file of the workspace. */
export function damaged(path: string, cause: string): InputError {
  return new InputError(
    `${path} is missing or damaged (${cause}). Restore it from a backup, or start a new workspace with --dir.`,
  );
}

export function stopIfAsked(signal?: AbortSignal): void {
  if (signal?.aborted) throw new Interrupted();
}

/** Called between steps of long work, and throws `Interrupted` once the work should end. */
export type Checkpoint = () => void;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's code for a failed call, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: 'there is no such file. Check the path.',
  ENOTDIR: 'there is no such file. Check the path.',
  EISDIR: 'it is a folder. Name a file inside it.',
  EACCES: 'permission is denied. Check who may read it.',
};

/** Restates a failure to read one of the user's files as bad input. */
export function unreadable(file: string, error: unknown): unknown {
  const problem = FILE_PROBLEMS[codeOf(error) ?? ''];
  const listed = /\.\w+,/.test(file) ? ' For several files, repeat the flag.' : '';
  return problem ? new InputError(`Cannot read ${file}: ${problem}${listed}`) : error;
}

const FULL = 'Free some space, and repeat the command: it goes on from the last recorded step.';
const SYSTEM_PROBLEMS: Record<string, string> = {
  ENOSPC: `The disk is full. ${FULL}`,
  EDQUOT: `The disk quota is used up. ${FULL}`,
  EFBIG: `A file has reached the largest size that the system allows. Raise that limit, and repeat the command.`,
  EROFS: 'The disk is read-only. Choose another workspace with --dir.',
};

/** What to tell the user of a failure that is the machine's, and that they can mend. */
export function systemProblem(error: unknown): string | undefined {
  return SYSTEM_PROBLEMS[codeOf(error) ?? ''];
}
