// The protocol of Baroiu, Diaconita and Oprea: one split, and for each horizon the trial that did best on the test.
import { keep, minBy, pick, range } from '../core/arrays.ts';
import type { Panel } from '../data/panel.ts';
import { type PriceScores, priceScores } from '../evidence/prices.ts';
import type { Scorecard } from '../evidence/scorecard.ts';
import { mean } from '../stats/moments.ts';
import type { ScoredTrial } from '../study/entries.ts';
import { storedPredictions } from '../study/stored.ts';
import { horizonOf } from '../study/trial.ts';
import { searchBy } from './protocol.ts';
import type { Bench } from './recipe.ts';

export const TRAINING = 0.7;

/** A trial, and its forecasts and errors on the test dates. */
export interface Tested {
  readonly trial: ScoredTrial;
  readonly values: Float64Array;
  readonly price: PriceScores;
}

/** The share of the last price's mean absolute percentage error that the forecast saves. */
export const saved = ({ model, martingale }: PriceScores): number => 1 - model.mape / martingale.mape;
export const meanSaved = (all: readonly Tested[]): number => mean(all.map(({ price }) => saved(price)));

/** One fit on the first 70%, and each horizon's best trial by the test dates, and by those between. */
export async function picks(
  bench: Bench,
  name: string,
  panel: Panel,
  points: number,
): Promise<Record<'onTest' | 'onValidation', Tested[]>> {
  const { settings, development } = bench.context.study;
  const [start, end] = [Math.floor(TRAINING * panel.times.length), panel.times.length];
  const { record, history, stage } = await searchBy(
    bench,
    { name, panel, folds: [{ start, end }], flaws: ['preparing'], trainedUpTo: start },
    points,
  );
  const firstTest = development.times.length - start;
  const part = (card: Scorecard, isTest: boolean): Scorecard => {
    const places = keep(range(0, card.rows.length), (place) => card.rows[place] >= firstTest === isTest);
    return {
      ...card,
      rows: places.map((place) => card.rows[place]),
      close: pick(card.close, places),
      outcomes: pick(card.outcomes, places),
    };
  };
  const all: (Tested & { before: number })[] = [];
  for await (const { trial, values } of storedPredictions(record, history)) {
    const [before, price] = [false, true].map((isTest) =>
      priceScores(part(stage.card(horizonOf(settings, trial)), isTest), values),
    );
    all.push({ trial, values: values.subarray(firstTest), price, before: before.model.mape });
  }
  const horizons = settings.horizon
    .map((horizon) => all.filter(({ trial }) => horizonOf(settings, trial) === horizon))
    .filter(({ length }) => length > 0);
  return {
    onTest: horizons.map((trials) => minBy(trials, ({ price }) => price.model.mape)),
    onValidation: horizons.map((trials) => minBy(trials, ({ before }) => before)),
  };
}
