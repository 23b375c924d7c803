// Finds the posts in JSON, however a service or a scraper has wrapped them.

import { documentsOf } from '../../data/tables/json.ts';
import { isRecord, type JsonRecord } from '../../data/tables/json-shapes.ts';
import { cellOf } from '../../data/tables/table.ts';
import { type Fields, offer, PARTS, type Visitor, WRAPPERS } from './fields.ts';

/** What a document says of all the posts in it. */
interface Setting {
  readonly countedAt?: unknown;
  /** X lists authors and reposted posts apart, by id. */
  readonly included?: ReadonlyMap<unknown, JsonRecord>;
  readonly repost?: boolean;
}

const MAX_DEPTH = 200;
/** What has a list under one of these names is an export, though it may have a title and a date. */
const LISTS = ['posts', 'tweets', 'messages', 'items', 'entries', 'records', 'results', 'data'];
/** An X archive is a script that assigns its data to a variable. It is never run. */
const ASSIGNMENT = /^\s*window\.YTD\.[\w.]+\s*=/;
/** An id beyond 2^53, which `JSON.parse` would round. */
const LONG_ID = /(id"\s*:\s*)(\d{16,})(?=\s*[,}])/gi;

export async function eachJsonPost(file: string, visitor: Visitor): Promise<void> {
  let count = 0;
  const mend = (text: string): string => text.replace(ASSIGNMENT, '').replace(LONG_ID, '$1"$2"');
  for await (const { values } of documentsOf(file, mend, (line) => visitor.skip(line, 'it is not JSON'))) {
    for (const document of values) eachPostIn(document, (fields) => visitor.visit(fields, ++count));
  }
}

export function eachPostIn(value: unknown, visit: (fields: Fields) => void, setting: Setting = {}, depth = 0): void {
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return;
  const [children, own] = isRecord(value) ? open(value, visit, setting) : [value as unknown[], setting];
  for (const child of children) eachPostIn(child, visit, own, depth + 1);
}

/** Visits a record if it is a post. Returns its parts that may hold more, and what it says of them. */
function open(record: JsonRecord, visit: (fields: Fields) => void, setting: Setting): [unknown[], Setting] {
  // Bluesky puts the thread's other posts beside a post, and the reason why it is in a feed.
  if (isRecord(record.post)) {
    return [
      [record.post, record.replies],
      { ...setting, repost: /repost/i.test(String(cellOf(at(record, 'reason', '$type')))) },
    ];
  }
  // Telegram's notices, such as that a channel was made, have a title.
  if (record.type === 'service') return [[], setting];
  const fields = fieldsOf(record, setting);
  const wraps = LISTS.some((key) => Array.isArray(record[key]) && isRecord(record[key][0]));
  if (!wraps && (fields.time ? fields.text || fields.title : fields.text && fields.id)) {
    visit(fields);
    return [[record.comments, record.replies], setting];
  }
  const { includes, user, author, ...rest } = record;
  const listed = [at(includes, 'users'), at(includes, 'tweets')].flat().filter(isRecord);
  const included = listed.length > 0 ? new Map(listed.map((each) => [each.id, each])) : setting.included;
  return [Object.values(rest), { countedAt: at(record, '__twarc', 'retrieved_at') ?? setting.countedAt, included }];
}

function fieldsOf(record: JsonRecord, { countedAt, included, repost }: Setting): Fields {
  const fields: Fields = { later: countedAt ? [{ role: 'countedAt', value: countedAt }] : [] };
  const enter = (part: JsonRecord, path: string): void => {
    for (const key in part) {
      const value = part[key];
      if (typeof value !== 'object' || value === null) offer(fields, path + key, value ?? '');
      // MongoDB's exports wrap their dates.
      else if ('$date' in value) offer(fields, path + key, at(value.$date, '$numberLong') ?? value.$date);
      else if (isRecord(value) && part === record && WRAPPERS.test(key)) enter(value, '');
      else if (isRecord(value) && part === record && PARTS.test(key)) enter(value, `${key}.`);
      // Telegram breaks a text where its style changes.
      else if (key === 'text' && Array.isArray(value))
        offer(fields, key, value.map((piece) => cellOf(piece?.text ?? piece)).join(''));
      else if (key === 'langs' && Array.isArray(value)) offer(fields, 'lang', value[0] ?? '');
    }
  };
  enter(record, '');
  const original = [record.referenced_tweets].flat().find((each) => at(each, 'type') === 'retweeted');
  if (repost || original) offer(fields, 'is_retweet', true);
  if (included) {
    offer(fields, 'username', included.get(record.author_id)?.username ?? '');
    offer(fields, 'full_text', (original && included.get(at(original, 'id'))?.text) ?? '');
  }
  // Telegram's older exports give the time on the exporter's clock, and no zone.
  if (record.type === 'message' && fields.time?.name === 'date') fields.local = true;
  return fields;
}

function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((part, key) => (isRecord(part) ? part[key] : undefined), value);
}
