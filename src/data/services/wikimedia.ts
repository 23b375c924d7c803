import { z } from 'zod';
import { ServiceError } from '../../core/errors.ts';
import { DAY } from '../../core/time.ts';
import { parseStamp } from '../files/dates.ts';
import type { Endpoint } from './http.ts';
import { dateOf, numeric, type Service, shaped, unless } from './service.ts';

// Ten calls a minute is the allowance of an agent that names no contact.
const ENDPOINT: Endpoint = {
  url: 'https://wikimedia.org',
  variable: 'NOPEEK_WIKIMEDIA_URL',
  interval: 6000,
  timeout: 15_000,
};
const FIRST_DAY = Date.UTC(2015, 6, 1);

const REPLY = z.object({ items: z.array(z.object({ timestamp: z.coerce.string(), views: numeric })) });

/** Daily views of an article of the English Wikipedia, by people. */
export const wikimedia: Service = {
  example: 'Bitcoin',
  subject: (given) => given.replaceAll(' ', '_').replace(/^./u, (first) => first.toUpperCase()),
  async fetch({ subject, client, since }) {
    const days = [since() ?? FIRST_DAY, client.now()].map((time) => dateOf(time).replaceAll('-', ''));
    const path = `/api/rest_v1/metrics/pageviews/per-article/en.wikipedia/all-access/user/${encodeURIComponent(subject)}/daily/${days.join('/')}`;
    // A wrong title and a stretch without data are both a 404.
    const reply = await client.json(ENDPOINT, path).catch(unless(404));
    if (reply === undefined && since() === undefined) {
      throw new ServiceError('it has no views of that article: check the title, letter case included');
    }
    const readings = shaped(REPLY, reply ?? { items: [] }).items.map(({ timestamp, views }) => ({
      time: parseStamp(timestamp.slice(0, 8), 'dmy')?.clock ?? NaN,
      values: { views },
    }));
    return { source: 'wikimedia', period: DAY, readings };
  },
};
