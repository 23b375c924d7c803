import type { Finding } from '../../../core/types.ts';
import type { Exploration } from '../../../evidence/explore/exploration.ts';
import type { HeatMap } from '../../../evidence/explore/heat-maps.ts';
import type { Summary } from '../../../evidence/explore/sentences.ts';
import type { InputSummary } from '../../../study/coverage.ts';

export interface ExploreResult extends Omit<Exploration, 'maps' | 'values'> {
  readonly exploration: string;
  readonly report: string;
  readonly summary: Summary;
  readonly findings: readonly Finding[];
  readonly coin: string;
  readonly bar: string;
  readonly simulated: boolean;
  readonly dates: { readonly from: string; readonly to: string; readonly holdout: string };
  readonly inputs: readonly InputSummary[];
  readonly maps: readonly Omit<HeatMap, 'levels' | 'changes'>[];
}

/** The result, and the bulky figures that only the charts need. */
export interface ExploreView extends Pick<Exploration, 'maps' | 'values'> {
  readonly result: ExploreResult;
  readonly times: Float64Array;
}
