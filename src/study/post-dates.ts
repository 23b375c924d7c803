// Which dates a study of posts takes, where the user names none.
import { indexFrom } from '../core/arrays.ts';
import { DAY, formatTime } from '../core/time.ts';
import { callsNeeded } from '../evidence/verdict.ts';
import { DEVELOPMENT_SHARE } from './boundary.ts';
import { FAIR_SHARE } from './coverage.ts';
import { type Prepared, studyBars } from './inputs.ts';
import { FIRST_FIT_SHARE, fewestBars } from './study.ts';

/** Posts that end this near the last bar may go on, so the study's end stays open. */
const RECENT = 7 * DAY;

/**
 * Keeps to the dates of the posts, if they would miss most of validation or of the holdout. Such a study could not
 * judge them, and would spend the holdout of the one that can.
 */
export function withinPosts({ settings, inputs }: Prepared): Prepared {
  const { posts } = inputs;
  if (!posts || (settings.from ?? settings.to ?? settings.holdoutFrom) !== undefined) return { settings, inputs };
  const [{ times }, own] = [studyBars(settings, inputs), posts.series.times];
  const [start, end] = [indexFrom(times, own[0]), indexFrom(times, own[own.length - 1] + 1)];
  const covers = (from: number, to: number): boolean =>
    Math.min(end / times.length, to) - Math.max(start / times.length, from) >= FAIR_SHARE * (to - from);
  const validation = [FIRST_FIT_SHARE * DEVELOPMENT_SHARE, DEVELOPMENT_SHARE] as const;
  const fewest = Math.max(
    fewestBars(settings).development / DEVELOPMENT_SHARE,
    callsNeeded(Math.max(...settings.horizon)) / (validation[1] - validation[0]),
  );
  if ((covers(...validation) && covers(DEVELOPMENT_SHARE, 1)) || end - start <= fewest) return { settings, inputs };

  const [from, last] = [times[start], times[end - 1]].map(formatTime);
  const to = times[times.length - 1] - times[end - 1] > RECENT ? last : undefined;
  const message = `The study keeps to the dates of these posts, ${from} to ${last}. --from and --to name others.`;
  const series = { ...posts.series, findings: [{ code: 'post-dates', message }, ...posts.series.findings] };
  return { settings: { ...settings, from, to }, inputs: { ...inputs, posts: { ...posts, series } } };
}
