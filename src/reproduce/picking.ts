// The protocol of Baroiu, Diaconita and Oprea: one split, and for each horizon the trial that did best on the test.
import { keep, pick, range } from '../core/arrays.ts';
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

/** Each horizon's best among the first so many trials: by the test dates, and by those between training and test. */
export interface Picked {
  readonly trials: number;
  readonly onTest: readonly Tested[];
  readonly onValidation: readonly Tested[];
}

/** The share of the last price's mean absolute percentage error that the forecast saves. */
export const saved = ({ model, martingale }: PriceScores): number => 1 - model.mape / martingale.mape;
export const meanSaved = (all: readonly Tested[]): number => mean(all.map(({ price }) => saved(price)));

/** One fit of each trial on the first 70% of the dates. Gives the picks after each of the rising `sizes`. */
export async function picks(bench: Bench, name: string, panel: Panel, sizes: readonly number[]): Promise<Picked[]> {
  const { settings, development } = bench.context.study;
  const [start, end] = [Math.floor(TRAINING * panel.times.length), panel.times.length];
  const { record, history, stage } = await searchBy(
    bench,
    { name, panel, folds: [{ start, end }], flaws: ['preparing'], trainedUpTo: start },
    sizes[sizes.length - 1],
  );
  const firstTest = development.times.length - start;
  const races = settings.horizon.map((horizon) =>
    [true, false].map((isTest) => ({
      card: scoredOn(stage.card(horizon), (row) => (isTest ? row >= firstTest : row + horizon <= firstTest)),
      error: Infinity,
      leaders: sizes.map((): Tested | undefined => undefined),
    })),
  );
  const places = new Map(record.trials.map(({ id }, place) => [id, place]));
  for await (const { trial, values } of storedPredictions(record, history)) {
    const own = races[settings.horizon.indexOf(horizonOf(settings, trial))];
    const scores = own.map(({ card }) => priceScores(card, values));
    const firstSize = sizes.findIndex((size) => Number(places.get(trial.id)) < size);
    for (const [i, race] of own.entries()) {
      if (scores[i].model.mape >= race.error) continue;
      race.error = scores[i].model.mape;
      race.leaders.fill({ trial, values: values.slice(firstTest), price: scores[0] }, firstSize);
    }
  }
  return sizes.map((trials, size) => {
    const [onTest, onValidation] = [0, 1].map((by) => races.flatMap((own) => own[by].leaders[size] ?? []));
    return { trials, onTest, onValidation };
  });
}

function scoredOn(card: Scorecard, holds: (row: number) => boolean): Scorecard {
  const places = keep(range(0, card.rows.length), (place) => holds(card.rows[place]));
  return {
    ...card,
    rows: places.map((place) => card.rows[place]),
    close: pick(card.close, places),
    outcomes: pick(card.outcomes, places),
  };
}
