// What a file of nopeek's own says about its predictions.
import { InputError } from '../../core/errors.ts';
import type { Dataset } from '../../data/dataset.ts';
import { TARGETS, type Target } from '../../features/labels.ts';
import type { AuditKeys } from './settings.ts';

/** Others' files often have a `target` of outcomes. */
export const TARGET_COLUMN = 'nopeek_target';

const NAMES = Object.keys(TARGETS) as Target['name'][];
export const TARGET_CODES = new Map(NAMES.map((name, i) => [name as string, i]));

export function statedIn({ name, columns }: Dataset): Pick<AuditKeys, 'kind' | 'horizon'> {
  const target = NAMES[columns.get(TARGET_COLUMN)?.[0] ?? -1];
  if (target === undefined) return {};
  if (TARGETS[target].risk)
    throw new InputError(
      `${name} forecasts ${target}, and an audit judges direction and price only. See its study's report.`,
    );
  return { kind: target === 'price' ? 'return' : 'probability', horizon: columns.get('horizon')?.[0] };
}
