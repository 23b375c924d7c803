import { InputError } from '../../core/errors.ts';
import { count } from '../../core/format.ts';
import type { Bars } from '../../core/types.ts';
import type { Target } from '../../features/labels.ts';
import { Evaluator, isFailure } from '../evaluate.ts';
import { walkForward } from '../folds.ts';
import { trialOf } from '../trial.ts';
import type { Series } from './winner.ts';

const RULES = { direction: 'majority', price: 'martingale', volatility: 'garch', 'big-move': 'garch' } as const;
/** A variance is walked forward over at most this many bars, in three fits, for its ranges to learn from. */
const WALKED = 1500;
const FITS = 3;
const WINDOW = 5000;

/** What stands in where no study has a winner, and what a winner's live record is scored against. */
export async function baselineSeries(bars: Bars, { name, horizon, move }: Target): Promise<Series> {
  const end = bars.times.length;
  const fewest = 100 + 4 * horizon;
  if (end < fewest)
    throw new InputError(
      `There are ${count(end, 'bar')} up to this forecast, and a horizon of ${horizon} needs ${fewest}. Give a longer history.`,
    );
  const walked = name === 'volatility' ? Math.min(WALKED, end >> 1) : 1;
  const folds = walkForward(end - walked, end, Math.ceil(walked / FITS), WINDOW + horizon);
  const trial = trialOf(
    { target: name, horizon: [horizon], move, features: [], position: 'long-short' },
    { model: 'baseline', params: { rule: RULES[name] } },
  );
  const [result] = await new Evaluator({ ...bars, coin: '', columns: [] }).evaluate([trial], folds, 0);
  if (isFailure(result))
    throw new InputError(
      `The prices have too many gaps to forecast ${count(horizon, 'bar')} ahead. Fill them, or choose another --horizon.`,
    );
  return { bars, values: result.values, origin: { model: RULES[name], study: null, verdict: 'baseline' } };
}
