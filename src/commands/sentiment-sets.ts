// Which labelled examples a model learns from.

import { listOf } from '../core/arrays.ts';
import type { Controls } from '../core/controls.ts';
import { InputError } from '../core/errors.ts';
import { wholeNumber } from '../core/options.ts';
import { tableOf } from '../data/tables/formats.ts';
import { type ColumnOptions, columnFor } from '../sentiment/labelled/columns.ts';
import type { LabelledSet } from '../sentiment/labelled/read.ts';
import { Random } from '../stats/random.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type LabelledFiles, readSets } from './sentiment-options.ts';

/** Keeps the largest public set from drowning the others. */
const PUBLIC_SAMPLE = 15_000;
/** Far more posts than word frequencies need. */
const POSTS_COMPARED = 50_000;

export interface MixOptions extends Partial<LabelledFiles>, Controls {
  /** A table of the posts that are to be scored. The sets are ranked by how much their words are like these. */
  readonly like?: string;
  /** How many of the ranked sets are kept. Default: all. */
  readonly top?: number;
  /** The most examples taken from each set, at random. Default: all, and 15,000 of a public set. */
  readonly sample?: number;
}

export interface Resemblance {
  readonly name: string;
  /** The cosine of its words with the posts', from 0 to 1. */
  readonly similarity: number;
  readonly used: boolean;
}

export interface Mix {
  readonly sets: readonly LabelledSet[];
  /** Most alike first. Empty without `like`. */
  readonly ranking: readonly Resemblance[];
}

/** With no files, the public sets are downloaded into `workspace`, if one is given. */
export async function mixOf(options: MixOptions, seed: number, workspace?: Workspace): Promise<Mix> {
  const named = listOf(options.files);
  const isPublic = named.length === 0 && workspace !== undefined;
  const { like, top, sample = isPublic ? PUBLIC_SAMPLE : undefined } = options;
  if (sample !== undefined) wholeNumber('sample', sample, 1, 1e9);
  if (top !== undefined) wholeNumber('top', top, 1, 1000);
  if (top !== undefined && like === undefined) throw new InputError('--top needs --like, with a file of your posts.');

  const posts = like === undefined ? undefined : await textsIn(like, options);
  const read = isPublic ? { files: await downloaded(workspace, options) } : { ...options, files: named };
  const sets = (await readSets(read)).map((set) => ({
    ...set,
    examples: atMost(set.examples, sample ?? Infinity, seed),
  }));
  if (!posts) return { sets, ranking: [] };

  const { similarities } = await import('../sentiment/transformer/similarity.ts');
  const cosines = similarities(
    sets.map(({ examples }) => examples.map(({ text }) => text)),
    atMost(posts, POSTS_COMPARED, seed),
  );
  const order = [...sets.keys()].sort((a, b) => cosines[b] - cosines[a]);
  const used = order.slice(0, top);
  return {
    sets: sets.filter((_, i) => used.includes(i)),
    ranking: order.map((i) => ({ name: sets[i].name, similarity: cosines[i], used: used.includes(i) })),
  };
}

async function downloaded(workspace: Workspace, controls: Controls): Promise<string[]> {
  const { publicSets } = await import('../sentiment/transformer/public-sets.ts');
  await workspace.create();
  return publicSets(workspace.labelled, controls);
}

export function atMost<Item>(items: readonly Item[], most: number, seed: number): readonly Item[] {
  if (items.length <= most) return items;
  return Array.from(new Random('sample', seed).sample(items.length, most / items.length), (i) => items[i]);
}

export async function textsIn(file: string, { textColumn }: ColumnOptions): Promise<string[]> {
  const table = await tableOf(file);
  const columnIn = (cells: readonly string[]): number => {
    const named = columnFor('text', cells, { textColumn });
    return named < 0 ? columnFor('text', cells, {}) : named;
  };
  const header = table.head.findIndex((cells) => columnIn(cells) >= 0);
  const column = columnIn(table.head[header] ?? []);
  const texts: string[] = [];
  if (column >= 0)
    await table.each((cells, row) => row > header + 1 && cells[column] && texts.push(String(cells[column])));
  if (texts.length > 0) return texts;
  throw new InputError(`${file} has no texts. It needs a column named text, or the one that --text-column names.`);
}
