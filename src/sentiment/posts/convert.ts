// From an export's fields to a post.
import { DAY, HOUR } from '../../core/time.ts';
import { isWholeDay, parseStamp, type Stamp } from '../../data/files/dates.ts';
import { parseNumber } from '../../data/files/numbers.ts';
import { instantOf } from '../../data/files/times.ts';
import type { Fields } from './fields.ts';
import type { Post } from './post.ts';

/** No clock is further behind UTC. */
const FURTHEST_WEST = 12 * HOUR;
/** Reddit's archives count a post's votes again this long after they first saw it, and keep the first time. */
const REDDIT_RECOUNT = 36 * HOUR;
const GONE = /^\[(deleted|removed)\]$/;

const cell = (field: Fields['text']): string => String(field?.value ?? '').trim();

export function timeCellOf({ time, clock }: Fields): string {
  const date = cell(time);
  return clock && clock.name !== time?.name && /^\d\d?:\d\d/.test(cell(clock)) && isWholeDay(date)
    ? `${date} ${cell(clock)}`
    : date;
}

/** When a post with this stamp was certainly there to read. Midnight is how a day alone is often written. */
export function readableAt(stamp: Stamp): number {
  return instantOf(stamp) + (stamp.clock % DAY === 0 ? DAY - 1 : 0);
}

export function textOf({ title, text }: Fields): string {
  const [head, body] = [cell(title), cell(text)].map((part) => (GONE.test(part) ? '' : part));
  return head && !body.startsWith(head) ? `${head}\n${body}`.trim() : body;
}

/** `time` and `readable` come from its time cell. */
export function postOf(fields: Fields, text: string, time: number, readable: number): Post {
  const latest = (role: 'knownAt' | 'countedAt'): number =>
    fields.later.reduce((last, [own, value]) => {
      const stamp = own === role && value ? parseStamp(String(value), 'dmy') : null;
      return stamp ? Math.max(last, readableAt(stamp)) : last;
    }, -Infinity);
  const reddit = fields.time?.name.toLowerCase() === 'created_utc';
  // Some exports write -1 for unknown, and Reddit's scores can be negative.
  const counts = [fields.reposts, fields.likes ?? (reddit ? fields.score : undefined), fields.replies].map((field) =>
    field ? Math.max(0, parseNumber(cell(field), 'point')) : NaN,
  );
  const [reposts, likes, replies] = counts.map((count) => count || 0);
  const counted = latest('countedAt');
  return {
    id: cell(fields.id),
    time,
    knownAt: Math.max(readable + (fields.local ? FURTHEST_WEST : 0), latest('knownAt')),
    author: cell(fields.author).replace(/^@/, ''),
    language: cell(fields.language).toLowerCase(),
    repost: /^RT @\w/.test(text) || !/^(|0|false|no|nan|null|none)$/i.test(cell(fields.repost)),
    importance: counts.every(Number.isNaN) ? NaN : reposts + 2 * likes + replies / 2,
    countedAt: counted > -Infinity ? Math.max(counted, reddit ? time + REDDIT_RECOUNT : counted) : NaN,
    text,
  };
}
