import { basename } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { wholeText } from '../../data/tables/text.ts';
import { checkLength, type Example } from '../scorer.ts';
import type { ColumnOptions } from './columns.ts';
import { type Entry, isLabelWord, labelOf, type Meaning, meaningsOf } from './labels.ts';
import { tableEntries } from './tables.ts';

export interface LabelledOptions extends ColumnOptions {
  /** What the labels mean, as in `0=negative,1=skip,2=positive`. Words and the usual numberings need none. */
  readonly labels?: string;
}

export interface LabelledSet {
  readonly name: string;
  readonly examples: readonly Example[];
  /** Entries without a text, or whose label means `skip`. */
  readonly skipped: number;
  /** How labels that are numbers were read, in words. */
  readonly numbering?: string;
}

/** Reads texts and their labels from any table, or from a file in a public set's own layout. */
export async function readLabelled(file: string, options: LabelledOptions = {}): Promise<LabelledSet> {
  const name = basename(file);
  const entries = await entriesOf(file, options);
  const labels = entries.map(({ label }) => labelOf(label));
  const meanings = meaningsOf([...new Set(labels)], name, options.labels);
  const examples = entries.flatMap(({ text, aspect }, i): Example[] => {
    const polarity = meanings.get(labels[i]) as Meaning;
    if (polarity === 'skip' || text.trim() === '') return [];
    checkLength(text, `A text in ${name}`);
    return [{ text: withoutCodes(text), ...(aspect && { aspect }), polarity }];
  });
  if (examples.length === 0) {
    throw new InputError(`${file} has no labelled text. It needs a text and a label in each row.`);
  }
  return { name, examples, skipped: entries.length - examples.length, numbering: numberingOf(meanings) };
}

async function entriesOf(file: string, options: ColumnOptions): Promise<Entry[]> {
  const layout = /\.(xml|seg)(\.gz)?$/i.exec(file)?.[1].toLowerCase();
  if (!layout) return tableEntries(file, options);
  const { semEvalSegments, semEvalXml } = await import('./semeval.ts');
  return (layout === 'xml' ? semEvalXml : semEvalSegments)(await wholeText(file), file);
}

/** TweetEval spells some commas and apostrophes as `\u002c` and `\u2019`. */
const withoutCodes = (text: string): string =>
  text.replace(/\\u([\da-f]{4})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));

function numberingOf(meanings: ReadonlyMap<string, Meaning>): string | undefined {
  const numbers = [...meanings].filter(([label]) => !isLabelWord(label)).sort();
  if (numbers.length === 0) return undefined;
  return numbers.length > 10 ? 'by their sign' : numbers.map((pair) => pair.join('=')).join(',');
}
