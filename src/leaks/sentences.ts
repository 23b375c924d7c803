import { minBy } from '../core/arrays.ts';
import { percent } from '../core/format.ts';
import type { AutopsyResult, BugResult } from './autopsy.ts';

/** With its horizon, where that is not the study's own. */
export function armName({ title, horizon }: BugResult, { bugs }: AutopsyResult): string {
  return horizon === bugs[0].horizon ? title : `${title}, horizon ${horizon}`;
}

export function autopsyHeadline(result: AutopsyResult): string {
  const all = result.bugs.flatMap((bug) => bug.models.map((each) => ({ ...each, bug })));
  const { model, accuracy, gain, bug } = minBy(all, (each) => -each.gain);
  if (gain <= 0) return 'Autopsy: no bug that was tried raises the accuracy of these models.';
  return `Autopsy: one bug takes ${model} from ${percent(accuracy - gain)} to ${percent(accuracy)} (${armName(bug, result).toLowerCase()}).`;
}
