import { InputError } from '../core/errors.ts';

/** The version of all that a workspace stores. Raise it, with a migration, when an older release would misread it. */
export const FORMAT = 3;

/** `subject` starts the message. */
export function checkFormat(subject: string, format: number): void {
  if (format > FORMAT)
    throw new InputError(
      `${subject} has format ${format}, from a newer nopeek; this one reads format ${FORMAT}. ` +
        'Upgrade nopeek, or choose another workspace with --dir.',
    );
}
