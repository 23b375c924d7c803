// Which dates a study takes, where the user names none and its posts, or its only other file, cover few of the prices'.
import { indexFrom } from '../core/arrays.ts';
import { DAY, formatTime } from '../core/time.ts';
import { callsNeeded } from '../evidence/verdict.ts';
import { DEVELOPMENT_SHARE } from './boundary.ts';
import { FAIR_SHARE } from './coverage.ts';
import { type Prepared, studyBars } from './inputs.ts';
import { FIRST_FIT_SHARE } from './study.ts';

/** An input that ends this near the last bar may go on, so the study's end stays open. */
const RECENT = 7 * DAY;

/**
 * Keeps to that input's dates, if it would miss most of validation and is long enough for a holdout of its own. The
 * wider study could not judge it, and would spend the holdout of the one that can.
 */
export function onSharedDates(prepared: Prepared): Prepared {
  const { settings, inputs } = prepared;
  const { posts, with: others } = inputs;
  const input = posts?.series ?? (others.length === 1 && !others[0]?.fetched ? others[0] : undefined);
  if (!input || (settings.from ?? settings.to ?? settings.holdoutFrom) !== undefined) return prepared;
  const { times } = studyBars(settings, inputs);
  const [start, end] = [input.times[0], input.times[input.times.length - 1] + 1].map((time) => indexFrom(times, time));
  const [first, last] = [FIRST_FIT_SHARE, 1].map((share) => share * DEVELOPMENT_SHARE * times.length);
  const isFair = Math.min(end, last) - Math.max(start, first) >= FAIR_SHARE * (last - first);
  if (isFair || (1 - DEVELOPMENT_SHARE) * (end - start) <= callsNeeded(Math.max(...settings.horizon))) return prepared;

  const [from, to] = [times[start], times[end - 1]].map(formatTime);
  const message = `The study keeps to its dates, ${from} to ${to}. --from and --to name others.`;
  const noted = { ...input, findings: [{ code: 'shared-dates', message }, ...input.findings] };
  return {
    settings: { ...settings, from, to: times[times.length - 1] - times[end - 1] > RECENT ? to : undefined },
    inputs: { ...inputs, ...(posts ? { posts: { ...posts, series: noted } } : { with: [noted] }) },
  };
}
