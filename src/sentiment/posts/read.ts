import { basename } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { count, noted, quote } from '../../core/format.ts';
import type { Finding } from '../../core/types.ts';
import { type DateOrder, dependsOnOrder } from '../../data/files/dates.ts';
import { settledOrder } from '../../data/files/times.ts';
import { detached } from '../../data/tables/text.ts';
import { postOf, timeCellsOf } from './convert.ts';
import { eachJsonPost } from './documents.ts';
import type { Fields, Visitor } from './fields.ts';
import type { Posts } from './post.ts';
import { eachTablePost } from './rows.ts';
import { offsetOf } from './times.ts';

/** Settles what an export leaves open. */
export interface PostReading {
  readonly dates?: DateOrder;
  /** Of the times that name none: `America/New_York`, or an offset such as `-05:00`. Default UTC. */
  readonly zone?: string;
}

/** Scraped files have a few rows that a stray line break has ruined. More than this share is a misreading. */
const MOST_BROKEN = 0.02;

/** One pass over a file. */
class Reader implements Visitor {
  readonly counts = { read: 0, empty: 0, broken: 0, local: 0, zoneless: 0 };
  /** Dates whose day and month only the whole file can tell apart, each with its first row. */
  readonly open = new Map<string, number>();
  firstBroken = '';
  textName = '';
  readonly #posts: Posts;
  readonly #reading: PostReading;

  constructor(posts: Posts, reading: PostReading) {
    this.#posts = posts;
    this.#reading = reading;
  }

  visit(fields: Fields, row: number): void {
    const { dates, zone } = this.#reading;
    for (const cell of dates ? [] : timeCellsOf(fields).filter(dependsOnOrder)) {
      const [date] = cell.split(/[ ,T]/);
      if (!this.open.has(date)) this.open.set(detached(date), row);
    }
    if (this.open.size > 0) return;
    const result = postOf(fields, dates, zone);
    if (typeof result === 'string') this.skip(row, result);
    else if (result.post.text === '') this.counts.empty++;
    else {
      this.#posts.add(result.post);
      this.counts.read++;
      if (!result.zoned) this.counts[fields.local ? 'local' : 'zoneless']++;
      this.textName ||= (fields.text ?? fields.title)?.name ?? '';
    }
  }

  skip(row: number, cause: string): void {
    if (this.counts.broken++ === 0) this.firstBroken = `row ${row}: ${cause}`;
  }

  get found(): number {
    return this.counts.read + this.counts.empty + this.open.size;
  }
}

/** Adds a file's posts, and says what was skipped or assumed. */
export async function readPosts(file: string, posts: Posts, reading: PostReading = {}): Promise<Finding[]> {
  if (reading.zone !== undefined && Number.isNaN(offsetOf(reading.zone, 1e12))) {
    throw new InputError(`${quote(reading.zone)} is not a time zone. Write one such as America/New_York, or -05:00.`);
  }
  const before = posts.length;
  let reader = new Reader(posts, reading);
  if (/\.(json|jsonl|ndjson|js)(\.gz)?$/i.test(file)) await eachJsonPost(file, reader);
  if (reader.found === 0) {
    // JSON with other names for its fields, or in columns, is a table like any other.
    reader = new Reader(posts, reading);
    await eachTablePost(file, reader);
  }
  if (reader.open.size > 0) {
    posts.truncate(before);
    return readPosts(file, posts, {
      ...reading,
      dates: settledOrder(file, [...reader.open.keys()], [...reader.open.values()]),
    });
  }

  const {
    counts: { empty, broken, local, zoneless },
    firstBroken,
    textName,
    found,
  } = reader;
  if (broken > MOST_BROKEN * (found + broken)) {
    throw new InputError(
      `${file}, ${firstBroken}. Correct ${broken > 1 ? `it and ${count(broken - 1, 'other')}` : 'it'}.`,
    );
  }
  if (found === 0) throw new InputError(`${file} has no posts. It needs a time and a text for each.`);
  const name = basename(file);
  return [
    ...noted(
      'text-column',
      Number(!/^$|text|content|body/i.test(textName)),
      `The texts of ${name} are those in ${quote(textName)}.`,
    ),
    ...noted('broken-posts', broken, `Skipped ${count(broken, 'broken row')} of ${name}. The first is ${firstBroken}.`),
    ...noted('empty-posts', empty, `Skipped ${count(empty, 'post')} without text in ${name}.`),
    ...noted(
      'local-times',
      local,
      `${name} gives no time zone for ${count(local, 'post')}, which therefore count as known 12 hours later.`,
    ),
    ...noted(
      'no-zone',
      zoneless,
      `The times in ${name} name no zone, and are taken as UTC. A clock that is behind UTC would leak: --zone names it.`,
    ),
  ];
}
