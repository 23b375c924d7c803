// Posts in the workspace: gzipped JSON Lines, one post a line.

import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { damaged, InputError, messageOf } from '../../core/errors.ts';
import { idOf, sha256 } from '../../core/hash.ts';
import { documentsOf } from '../../data/tables/json.ts';
import { writeWhole } from '../../workspace/atomic.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Post } from './post.ts';
import type { Span } from './services/spans.ts';

/** A feed's file has one of these lines after each fetch. */
export interface Coverage {
  readonly feed: string;
  /** When it was fetched. */
  readonly at: number;
  /** The times that all fetches so far have covered. */
  readonly spans: readonly Span[];
}

const LINES_PER_MEMBER = 10_000;

const pathOf = (workspace: Workspace, id: string): string => join(workspace.posts, `${id}.jsonl.gz`);

/** Gzip files may be joined, so that no string has to hold all the lines. */
export function packed(lines: Iterable<unknown>): { bytes: Uint8Array; id: string } {
  const [members, hashes, batch]: [Buffer[], string[], string[]] = [[], [], []];
  const flush = (): void => {
    const text = batch.splice(0).join('');
    hashes.push(sha256(text));
    members.push(gzipSync(text, { level: 1 }));
  };
  for (const line of lines) if (batch.push(`${JSON.stringify(line)}\n`) === LINES_PER_MEMBER) flush();
  flush();
  return { bytes: Buffer.concat(members), id: idOf(hashes) };
}

export async function saveTexts(workspace: Workspace, id: string, bytes: Uint8Array): Promise<void> {
  if (!existsSync(pathOf(workspace, id))) await writeWhole(pathOf(workspace, id), bytes);
}

export async function* linesOf(workspace: Workspace, id: string): AsyncGenerator<unknown[]> {
  try {
    for await (const { values } of documentsOf(pathOf(workspace, id))) yield values;
  } catch (error) {
    throw damaged(pathOf(workspace, id), error instanceof InputError ? 'it cannot be unpacked' : messageOf(error));
  }
}

const feedId = (feed: string): string => `feed-${idOf(feed)}`;

export const hasFeed = (workspace: Workspace, feed: string): boolean => existsSync(pathOf(workspace, feedId(feed)));

/** Visits a feed's stored posts, and returns what they cover. Undefined if it was never fetched. */
export async function readFeed(
  workspace: Workspace,
  feed: string,
  visit: (post: Post) => void,
): Promise<Coverage | undefined> {
  return hasFeed(workspace, feed) ? readFeedFile(workspace, feedId(feed), visit) : undefined;
}

async function readFeedFile(
  workspace: Workspace,
  id: string,
  visit: (post: Post) => void,
): Promise<Coverage | undefined> {
  let coverage: Coverage | undefined;
  for await (const lines of linesOf(workspace, id) as AsyncGenerator<(Post | Coverage)[]>) {
    for (const line of lines) {
      if ('feed' in line) coverage = line;
      // JSON writes NaN as null.
      else visit({ ...line, importance: line.importance ?? NaN, countedAt: line.countedAt ?? NaN });
    }
  }
  return coverage;
}

/** It needs the lock on posts. */
export async function appendToFeed(workspace: Workspace, posts: readonly Post[], coverage: Coverage): Promise<void> {
  const path = pathOf(workspace, feedId(coverage.feed));
  const stored = existsSync(path) ? await readFile(path) : Buffer.alloc(0);
  await writeWhole(path, Buffer.concat([stored, packed([...posts, coverage]).bytes]));
}

export interface StoredPosts {
  readonly name: string;
  readonly posts: number;
  /** The times of the first and the last, in milliseconds. Null if there is none. */
  readonly from: number | null;
  readonly to: number | null;
}

export async function storedPostFeeds(workspace: Workspace): Promise<StoredPosts[]> {
  const files = existsSync(workspace.posts) ? await readdir(workspace.posts) : [];
  const feeds: StoredPosts[] = [];
  for (const id of files.flatMap((file) => /^(feed-\w+)\.jsonl\.gz$/.exec(file)?.[1] ?? [])) {
    let [posts, from, to] = [0, Infinity, -Infinity];
    const coverage = await readFeedFile(workspace, id, ({ time }) => {
      [posts, from, to] = [posts + 1, Math.min(from, time), Math.max(to, time)];
    });
    if (coverage) feeds.push({ name: coverage.feed, posts, from: posts > 0 ? from : null, to: posts > 0 ? to : null });
  }
  return feeds.sort((a, b) => (a.name < b.name ? -1 : 1));
}
