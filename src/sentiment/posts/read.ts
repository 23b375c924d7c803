import { basename } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { count, noted, quote } from '../../core/format.ts';
import type { Finding } from '../../core/types.ts';
import { type DateOrder, dependsOnOrder, parseStamp } from '../../data/files/dates.ts';
import { instantOf, readStamps } from '../../data/files/times.ts';
import { detached } from '../../data/tables/text.ts';
import { postOf, readableAt, textOf, timeCellOf } from './convert.ts';
import { eachJsonPost, type Visit } from './documents.ts';
import type { Posts } from './post.ts';
import { eachTablePost } from './rows.ts';

/** Scraped files have a few rows that a stray line break has ruined. More than this share is a misreading. */
const MOST_BROKEN = 0.02;

/** Adds a file's posts, and says what was skipped. */
export async function readPosts(file: string, posts: Posts, dates?: DateOrder): Promise<Finding[]> {
  const before = posts.length;
  // Whether the day or the month comes first may show only in a later row.
  const open = { indices: [] as number[], cells: [] as string[], places: [] as string[] };
  let [empty, local, broken, firstBroken] = [0, 0, 0, ''];
  const skip = (place: string, cause: string): void => {
    if (broken++ === 0) firstBroken = `${place}: ${cause}`;
  };
  const visit: Visit = (fields, place) => {
    const [text, cell] = [textOf(fields), timeCellOf(fields)];
    const stamp = parseStamp(cell, 'dmy') ?? parseStamp(cell, 'mdy');
    if (!stamp) return skip(place, `${quote(cell)} is not a plausible date`);
    if (text === '') return void empty++;
    if (fields.local) local++;
    if (!dependsOnOrder(cell)) return posts.add(postOf(fields, text, instantOf(stamp), readableAt(stamp)));
    open.indices.push(posts.length);
    open.cells.push(detached(cell));
    open.places.push(place);
    posts.add(postOf(fields, text, -Infinity, -Infinity));
  };

  if (/\.(json|jsonl|ndjson|js)(\.gz)?$/i.test(file)) await eachJsonPost(file, visit);
  // JSON with other names for its fields, or in columns, is a table like any other.
  if (posts.length - before + empty + broken === 0) await eachTablePost(file, visit, skip);
  const read = posts.length - before;
  if (broken > MOST_BROKEN * (read + empty + broken) || read + empty === 0) {
    throw new InputError(
      broken > 0
        ? `${file}, ${firstBroken}. Correct ${broken > 1 ? `it and ${count(broken - 1, 'other')}` : 'it'}.`
        : `${file} has no posts. It needs a time and a text for each.`,
    );
  }
  const rows = open.places.map((place) => Number(place.split(' ')[1]));
  for (const [i, stamp] of (rows.length > 0 ? readStamps(file, open.cells, rows, dates) : []).entries()) {
    const index = open.indices[i];
    posts.setTimes(index, instantOf(stamp), Math.max(readableAt(stamp), posts.number(index, 'knownAt')));
  }
  const name = basename(file);
  return [
    ...noted('broken-posts', broken, `Skipped ${count(broken, 'broken row')} of ${name}. The first is ${firstBroken}.`),
    ...noted('empty-posts', empty, `Skipped ${count(empty, 'post')} without text in ${name}.`),
    ...noted(
      'local-times',
      local,
      `${name} gives no time zone for ${count(local, 'post')}, which therefore count as known 12 hours later.`,
    ),
  ];
}
