// From a service's reply and what the store holds to a feed's next dataset.

import { ServiceError } from '../../core/errors.ts';
import { hashOf } from '../../core/hash.ts';
import { DAY, HOUR, MINUTE } from '../../core/time.ts';
import type { Dataset } from '../dataset.ts';
import type { Vendor } from '../onchain/catalogue.ts';
import { derivedFrom } from '../onchain/metrics.ts';
import { periodEnd, periodOf } from '../period.ts';
import { SOURCES } from '../sources.ts';
import { withheldByName } from '../withheld.ts';
import type { Feed } from './feeds.ts';
import type { Client } from './http.ts';
import type { Reading, Reply, Service } from './service.ts';
import { Versions } from './versions.ts';

/** So many of the newest periods are asked for again, which is where nearly all revisions fall. */
const OVERLAP = 30;
const EARLIEST = Date.UTC(1990, 0);

/** Fetches what is new, or with `full` everything. */
export async function update(
  { name, service, subject }: Feed<Service>,
  stored: Dataset | undefined,
  client: Client,
  full: boolean,
): Promise<Dataset> {
  const since = (column?: string): number | undefined => {
    const values = column === undefined ? stored?.times : stored?.columns.get(column);
    return stored && values && !full
      ? stored.times[values.findLastIndex(Number.isFinite)] - OVERLAP * stored.period
      : undefined;
  };
  // A period that ends while the reply is on its way is unfinished in it.
  const asked = client.now();
  const reply = await service.fetch({ subject, client, since, marks: (!full && stored?.fetched?.marks) || {} });
  if (reply.readings.some(({ time }) => !(time > EARLIEST)))
    throw new ServiceError('its reply has a date that is not one');
  const period =
    reply.period ?? stored?.period ?? periodOf(Float64Array.from(reply.readings, ({ time }) => time).sort());
  const seen = Math.ceil(client.now() / 1000) * 1000;
  const versions = merged(stored, reply, period, asked, seen);
  const { source, symbol, marks, findings = [] } = reply;
  const same = !versions.changed && hashOf([marks, findings]) === hashOf([stored?.fetched?.marks, stored?.findings]);
  // Even a fetch that brings nothing shows which values are late, so only a prompt repeat leaves no trace.
  if (stored?.fetched && same && seen - stored.fetched.at < HOUR) return stored;

  const table = versions.table();
  if (table.times.length === 0) throw new ServiceError(`it has no data for ${subject}`);
  const traits = [...table.columns.keys()]
    .map((column) => ({ column, withheld: withheldByName(name, column) }))
    .filter(({ withheld }) => withheld);
  const at = Math.max(seen, (stored?.fetched?.at ?? 0) + 1);
  return { name, source, symbol, period, utcOffsets: [0, 0], ...table, traits, findings, fetched: { at, marks } };
}

function merged(stored: Dataset | undefined, reply: Reply, period: number, asked: number, seen: number): Versions {
  const versions = new Versions(stored);
  const dueAt = ({ time, knownAt }: Reading): number => {
    const end = periodEnd(time, period);
    return knownAt ?? end + SOURCES[reply.source].lag(end, period);
  };
  const add = (reading: Reading): void => {
    const due = dueAt(reading);
    // A value that was due at an earlier fetch, and was not there, came late.
    const late = due < (stored?.fetched?.at ?? 0);
    versions.add(reading, (column) => (late && stored?.columns.has(column) ? seen : due), seen);
  };

  if (reply.vintages) {
    const last = stored?.knownAt?.reduce((latest, time) => Math.max(latest, time)) ?? -Infinity;
    const unseen = reply.readings.filter((reading) => dueAt(reading) >= last).sort((a, b) => dueAt(a) - dueAt(b));
    for (const reading of unseen) versions.add(reading, () => dueAt(reading), dueAt(reading));
    return versions;
  }
  for (const reading of reply.readings) {
    // The minute allows for a clock that runs fast.
    if (Math.min(periodEnd(reading.time, period) + MINUTE, dueAt(reading)) <= asked) add(reading);
  }
  if (reply.vendor) derivedReadings(versions, reply.vendor).forEach(add);
  return versions;
}

/** The catalogue's derived metrics, from the newest values. Each is known once all that it could rest on is. */
function derivedReadings(versions: Versions, vendor: Vendor): Reading[] {
  const { times } = versions;
  if (times.length === 0) return [];
  const days = new Float64Array((times[times.length - 1] - times[0]) / DAY + 1).map((_, day) => times[0] + day * DAY);
  const derived = [...derivedFrom(vendor, versions.latest(days))];
  let knownAt = -Infinity;
  return Array.from(days, (time, day) => {
    knownAt = Math.max(knownAt, versions.firstKnown(time));
    return { time, knownAt, values: Object.fromEntries(derived.map(([name, values]) => [name, values[day]])) };
  }).filter(({ time }) => versions.firstKnown(time) > -Infinity);
}
