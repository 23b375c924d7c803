import type { Fold } from '../folds.ts';
import { isModule } from '../modules.ts';
import type { Study } from '../study.ts';

/** The folds in up to so many parts, for threads to share. A user's model may carry something from one fold to the next. */
export function stretchesOf({ settings, folds }: Study, most: number): Fold[][] {
  const size = Math.ceil(folds.length / (settings.models.some(isModule) ? 1 : Math.max(1, most)));
  return Array.from({ length: Math.ceil(folds.length / size) }, (_, i) => folds.slice(i * size, (i + 1) * size));
}
