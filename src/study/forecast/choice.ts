// Which study speaks for each target and horizon.
import { InputError } from '../../core/errors.ts';
import { formatTime } from '../../core/time.ts';
import type { Bars } from '../../core/types.ts';
import { BIG_MOVE, type Target } from '../../features/labels.ts';
import { fingerprintOf } from '../boundary.ts';
import { timeOf } from '../dates.ts';
import type { History } from '../history.ts';
import { looksAt } from '../looks.ts';
import type { StudyRecord } from '../record.ts';
import { horizonOf } from '../trial.ts';

export interface Speaker extends Target {
  readonly record: StudyRecord;
}

/** The finished studies of this coin and bar: those in `named` first, and then the latest. One that ends at a `to` is about the past, and comes last. */
export function speakersFor(coin: string, bars: Bars, history: History, named: readonly StudyRecord[]): Speaker[] {
  const own = history.ofCoin({ coin, fingerprint: fingerprintOf(bars) });
  const isCut = ({ entry }: StudyRecord): number => Number(entry.settings.to !== undefined);
  const latest = own
    .toReversed()
    .sort((a, b) => isCut(a) - isCut(b) || Date.parse(b.entry.at) - Date.parse(a.entry.at));
  return [...named.filter((record) => own.includes(record)), ...latest].flatMap((record) => {
    const {
      finished,
      winner,
      entry: { settings, bar },
    } = record;
    if (!finished || !winner || bar !== bars.bar) return [];
    return [{ record, name: settings.target, horizon: horizonOf(settings, winner), move: settings.move ?? BIG_MOVE }];
  });
}

/** A replay shows a forecast whose outcome is known, which inside a holdout would be a free look. Its last bar has no outcome there. */
export function checkReplay(coin: string, bars: Bars, history: History, speaking: readonly Speaker[]): void {
  const time = bars.times[bars.times.length - 1];
  const guarded = history.ofCoin({ coin, fingerprint: fingerprintOf(bars) }).find((record) => {
    const { dates } = record.entry;
    if (record.openings.length > 0 || time < timeOf(dates.holdout) || time >= timeOf(dates.last)) return false;
    return speaking.some((speaker) => speaker.record === record) || looksAt(record, history).length === 0;
  });
  if (!guarded) return;
  const { holdout, last } = guarded.entry.dates;
  const again = looksAt(guarded, history).length > 0 ? ' --again' : '';
  throw new InputError(
    `${formatTime(time)} is inside the unopened holdout of study ${guarded.id}, from ${holdout} to ${last}. Replay a date outside it, or open it first with \`nopeek reveal ${guarded.id}${again}\`.`,
  );
}
