// What the threads of `calibrate` do: one whole study, on one simulated market.
import { DAY } from '../../core/time.ts';
import type { Dataset } from '../../data/dataset.ts';
import { PRICE_FIELDS } from '../../data/files/names.ts';
import { type MarketOptions, simulateMarket } from '../../data/simulate.ts';
import { binomialTail } from '../../evidence/luck/calls.ts';
import type { Verdict } from '../../evidence/verdict.ts';
import { begin, decide } from '../conduct.ts';
import { openHoldout } from '../holdout.ts';
import { THIS_THREAD } from '../pool.ts';
import { withScratchHistory } from '../scratch.ts';
import { search, withSearchWorkers } from '../search/search.ts';
import type { StudyKeys } from '../settings.ts';
import { settingsFrom } from '../study-file.ts';

export interface MarketStudy {
  readonly market: MarketOptions;
  readonly keys: StudyKeys;
}

export interface MarketVerdicts {
  readonly run: Verdict;
  readonly reveal: Verdict;
  /** The most accurate trial beats a coin at 5%, by a binomial test that allows for nothing. */
  readonly naive: boolean;
}

async function study({ market, keys }: MarketStudy): Promise<MarketVerdicts> {
  const { bars, metrics } = simulateMarket(market);
  const datasetOf = (name: string, columns: [string, Float64Array][]): Dataset => ({
    name,
    source: 'unknown',
    period: DAY,
    utcOffsets: [0, 0],
    times: bars.times,
    columns: new Map(columns),
    findings: [],
  });
  const read = {
    prices: [
      datasetOf(
        'prices',
        PRICE_FIELDS.map((field) => [field, bars[field]]),
      ),
    ],
    with: [datasetOf('metrics', Object.entries(metrics))],
  };
  const settings = settingsFrom(keys, { prices: 'prices', with: 'metrics', seeds: 1 });
  const controls = { threads: THIS_THREAD };
  return withScratchHistory(async (history) => {
    const { context, inputs } = await begin(settings, read, history, controls);
    await withSearchWorkers(context, controls, (workers) => search(context, workers, controls));
    const { verdict, validation } = await decide(context, inputs, controls);
    await openHoldout(context, false, controls);
    const { n } = validation.scores;
    const mostRight = Math.round(n * context.record.scored.reduce((most, { accuracy }) => Math.max(most, accuracy), 0));
    return {
      run: verdict,
      reveal: context.record.openings[0].result?.verdict as Verdict,
      naive: binomialTail(mostRight, n, 0.5) < 0.05,
    };
  });
}

export default async function markets(): Promise<{ study: typeof study }> {
  return { study };
}
