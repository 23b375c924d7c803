// From an export's fields to a post.

import { fixed, quote } from '../../core/format.ts';
import { DAY, HOUR } from '../../core/time.ts';
import { type DateOrder, isWholeDay, type Stamp } from '../../data/files/dates.ts';
import { parseNumber } from '../../data/files/numbers.ts';
import { instantOf } from '../../data/files/times.ts';
import { MAX_CHARACTERS } from '../../data/tables/limits.ts';
import { cellOf } from '../../data/tables/table.ts';
import type { Fields } from './fields.ts';
import type { Post } from './post.ts';
import { stampOf } from './times.ts';

/** No clock is further behind UTC. */
const FURTHEST_WEST = 12 * HOUR;
/** Reddit's archives count a post's votes again this long after they first saw it, and keep the first time. */
const REDDIT_RECOUNT = 36 * HOUR;
const GONE = /^\[(deleted|removed)\]$/;
/** Reddit writes `false` for a post that was not edited, and once wrote `true` for one that was. */
const NO_TIME = /^(|0|0\.0|false|true|null|none|nan|na|nat)$/i;
/** A flag that is set, or the id of the original. */
const REPOSTED = /^(t|true|y|yes|wahr|vrai|verdadero|[1-9][\d.e+]*)$/i;

const cell = (field: { value: unknown } | undefined): string => String(cellOf(field?.value)).trim();

/** The cell with its time, and those with any later times. */
export function timeCellsOf({ time, clock, later }: Fields): string[] {
  const date = cell(time);
  const apart = clock && clock.name !== time?.name && /^\d\d?:\d\d/.test(cell(clock)) && isWholeDay(date);
  return [apart ? `${date} ${cell(clock)}` : date, ...later.map(cell)];
}

export function joined(title: string, text: string): string {
  const [head, body] = [title, text].map((part) => (GONE.test(part) ? '' : part));
  return head && !body.startsWith(head) ? `${head}\n${body}`.trim() : body;
}

/** When a post with this stamp was certainly there to read. Midnight is how a day alone is often written. */
function readableAt(stamp: Stamp): number {
  return instantOf(stamp) + (stamp.clock % DAY === 0 ? DAY - 1 : 0);
}

/** The post, and whether its time had a zone; or else what is wrong with it. */
export function postOf(fields: Fields, order: DateOrder = 'dmy', zone = ''): { post: Post; zoned: boolean } | string {
  const own = cell(fields.zone) || zone;
  const cells = timeCellsOf(fields);
  const stamps = cells.map((text, i) => (i > 0 && NO_TIME.test(text) ? undefined : stampOf(text, order, own)));
  const [stamp, ...others] = stamps;
  if (!stamp || stamps.includes(null)) {
    return `${quote(cells[stamps.indexOf(null)])}${own && ` in the zone ${quote(own)}`} is not a plausible time, with a day and any zone as an offset`;
  }
  const latest = (role: 'knownAt' | 'countedAt'): number =>
    others.reduce(
      (last, other, i) => (other && fields.later[i].role === role ? Math.max(last, readableAt(other)) : last),
      -Infinity,
    );

  const [time, counted, text] = [instantOf(stamp), latest('countedAt'), joined(cell(fields.title), cell(fields.text))];
  if (text.length > MAX_CHARACTERS) return `its text has over ${fixed(MAX_CHARACTERS, 0)} characters, the limit`;
  const reddit = fields.time?.name.toLowerCase() === 'created_utc';
  // Some exports write -1 for unknown, and Reddit's scores can be negative.
  const counts = [fields.reposts, fields.likes ?? (reddit ? fields.score : undefined), fields.replies].map((field) =>
    field ? Math.max(0, parseNumber(cell(field), 'point')) : NaN,
  );
  const [reposts, likes, replies] = counts.map((count) => count || 0);
  const post = {
    id: cell(fields.id),
    time,
    knownAt: Math.max(readableAt(stamp) + (fields.local && !stamp.zoned ? FURTHEST_WEST : 0), latest('knownAt')),
    author: cell(fields.author).replace(/^@/, ''),
    language: cell(fields.language).toLowerCase(),
    repost: /^RT @\w/.test(text) || REPOSTED.test(cell(fields.repost)),
    importance: counts.every(Number.isNaN) ? NaN : reposts + 2 * likes + replies / 2,
    countedAt: counted >= time ? Math.max(counted, reddit ? time + REDDIT_RECOUNT : counted) : NaN,
    followers: fields.followers && parseNumber(cell(fields.followers), 'point'),
    text,
  };
  return { post, zoned: stamp.zoned || reddit || isWholeDay(cells[0]) };
}
