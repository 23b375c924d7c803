// A worker process: it joins each search that Redis lists, and leaves each that ends.
import { randomUUID } from 'node:crypto';
import { once, setMaxListeners } from 'node:events';
import { Interrupted, messageOf } from '../../core/errors.ts';
import { clear, keyOf, type Notice, openSearches, PARTING, type Presence } from './board.ts';
import { every, within } from './connection.ts';
import { type Host, workShift } from './shift.ts';

/** Milliseconds between looks for searches. */
const LOOK = 200;

interface Shift {
  readonly leave: AbortController;
  refusal?: string;
  /** Resolves once its threads have ended. */
  over: Promise<void>;
}

export async function serveSearches(host: Host, signal: AbortSignal): Promise<void> {
  const { name, redis, threads, log } = host;
  const id = randomUUID();
  const shifts = new Map<string, Shift>();
  let beat = 0;

  const join = (search: string, notice: Notice): Shift => {
    const shift: Shift = { leave: new AbortController(), over: Promise.resolve() };
    const { signal: leaving } = shift.leave;
    // Each running job listens to it.
    setMaxListeners(0, leaving);
    const work = async (): Promise<void> => {
      await workShift(host, search, notice, leaving).catch(async (error) => {
        if (error instanceof Interrupted || leaving.aborted) return;
        shift.refusal = messageOf(error);
        log(`This worker cannot serve a search of ${notice.coin}: ${shift.refusal}`);
        await once(leaving, 'abort');
      });
      shift.leave.abort();
      await within(
        PARTING,
        signOff(search).catch(() => {}),
      );
      shifts.delete(search);
    };
    shift.over = work();
    return shift;
  };

  // BullMQ writes to a queue for as long as it is attached, so whoever leaves an ended search clears it once more.
  const signOff = async (search: string): Promise<void> => {
    if (await redis.exists(keyOf(search, 'notice'))) await redis.hdel(keyOf(search, 'workers'), id);
    else await clear(redis, search);
  };

  const look = async (): Promise<void> => {
    const open = await openSearches(redis);
    if (signal.aborted) return;
    for (const [search, { leave }] of shifts) if (!open.has(search)) leave.abort();
    for (const [search, notice] of open) {
      const shift = shifts.get(search) ?? join(search, notice);
      shifts.set(search, shift);
      const presence: Presence = { name, threads, beat: ++beat, refusal: shift.refusal };
      if (!shift.leave.signal.aborted) await redis.hset(keyOf(search, 'workers'), id, JSON.stringify(presence));
    }
  };

  let complaint = '';
  const stopLooking = every(LOOK, look, (error) => {
    if (messageOf(error) !== complaint && !signal.aborted) log(`Redis refuses this worker: ${messageOf(error)}`);
    complaint = messageOf(error);
  });
  if (!signal.aborted) await once(signal, 'abort');
  void stopLooking();
  for (const { leave } of shifts.values()) leave.abort();
  await within(2 * PARTING, Promise.all([...shifts.values()].map(({ over }) => over)));
}
