import type { Period } from '../../evidence/period.ts';
import type { Assessment } from '../../study/assessment.ts';

export interface NamedPeriod extends Period {
  readonly name: 'Validation' | 'Holdout' | 'Audited' | 'Their test';
}

/** Validation, and the holdout if it has been opened. */
export function periodsOf({ periods: { validation, holdout } }: Assessment): NamedPeriod[] {
  return [{ ...validation, name: 'Validation' }, ...(holdout ? [{ ...holdout, name: 'Holdout' } as const] : [])];
}
