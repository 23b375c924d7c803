import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { InputError } from '../../core/errors.ts';
import type { Example } from '../scorer.ts';
import type { Entry } from './entry.ts';
import { labelOf, type Meaning, meaningsOf } from './labels.ts';
import { semEvalSegments, semEvalXml } from './semeval.ts';

export interface LabelledOptions {
  /** What the labels mean, as in `0=negative,1=skip,2=positive`. Words and the usual numberings need none. */
  readonly labels?: string;
}

export interface LabelledSet {
  readonly name: string;
  readonly examples: readonly Example[];
  /** Entries without a text, or whose label means `skip`. */
  readonly skipped: number;
}

/** Reads texts and their labels from any table, or from a file in a public set's own layout. */
export async function readLabelled(file: string, options: LabelledOptions = {}): Promise<LabelledSet> {
  const name = basename(file);
  const entries = await entriesOf(file);
  const labels = entries.map(({ label }) => labelOf(label));
  const meanings = meaningsOf([...new Set(labels)], name, options.labels);
  const examples = entries.flatMap(({ text, aspect }, i): Example[] => {
    const polarity = meanings.get(labels[i]) as Meaning;
    return polarity === 'skip' || text.trim() === '' ? [] : [{ text, ...(aspect && { aspect }), polarity }];
  });
  if (examples.length === 0)
    throw new InputError(`${file} has no labelled text. It needs a text and a label in each row.`);
  return { name, examples, skipped: entries.length - examples.length };
}

async function entriesOf(file: string): Promise<Entry[]> {
  const content = await readFile(file, 'utf8');
  return /\.seg$/i.test(file) ? semEvalSegments(content, file) : semEvalXml(content);
}
