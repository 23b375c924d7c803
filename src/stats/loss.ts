import type { Kind } from '../core/types.ts';

/** Models work on an unbounded score; the loss ties that score to a prediction and an outcome. */
export interface Loss {
  /** The prediction that leans neither way. */
  readonly neutral: number;
  /** The least and greatest prediction that makes sense, and that in words. */
  readonly range: readonly [number, number, string];
  /** The prediction for a score. */
  predict(score: number): number;
  /** The score for a prediction. */
  score(prediction: number): number;
  value(outcome: number, prediction: number): number;
  /** The first derivative of the loss by the score. */
  gradient(outcome: number, prediction: number): number;
  /** The second derivative of the loss by the score. */
  curvature(outcome: number, prediction: number): number;
}

// A sure call that turns out wrong would cost an infinite loss.
const hedge = (probability: number): number => Math.min(Math.max(probability, 1e-7), 1 - 1e-7);

const logLoss: Loss = {
  neutral: 0.5,
  range: [0, 1, 'a probability from 0 to 1'],
  predict: (score) => 1 / (1 + Math.exp(-score)),
  score: (probability) => Math.log(hedge(probability) / (1 - hedge(probability))),
  value: (outcome, probability) => -Math.log(hedge(outcome > 0.5 ? probability : 1 - probability)),
  gradient: (outcome, probability) => probability - outcome,
  curvature: (_outcome, probability) => probability * (1 - probability),
};

const halfSquaredError: Loss = {
  neutral: 0,
  range: [-1000, 1000, 'a return, such as 0.02 for 2%'],
  predict: (score) => score,
  score: (prediction) => prediction,
  value: (outcome, prediction) => (outcome - prediction) ** 2 / 2,
  gradient: (outcome, prediction) => prediction - outcome,
  curvature: () => 1,
};

/** An unchanged price has a squared return of 0, whose logarithm the loss cannot take. */
export const LEAST_VARIANCE = 1e-10;

/** The deviance of a gamma regression. It is blind to scale, so models fit it on multiples of the trailing variance. */
const qlike: Loss = {
  neutral: 1,
  range: [1e-30, 1e6, 'a variance above 0, such as 0.0004 for a move of 2%'],
  predict: (score) => Math.exp(Math.max(-10, Math.min(10, score))),
  score: Math.log,
  value: (outcome, variance) => outcome / variance - Math.log(outcome / variance) - 1,
  gradient: (outcome, variance) => 1 - outcome / variance,
  curvature: (outcome, variance) => outcome / variance,
};

export const LOSSES: Record<Kind, Loss> = { probability: logLoss, return: halfSquaredError, variance: qlike };

/** The loss of each prediction. */
export function lossesOf(kind: Kind, outcomes: Float64Array, predictions: ArrayLike<number>): Float64Array {
  const loss = LOSSES[kind];
  const losses = new Float64Array(outcomes.length);
  for (let i = 0; i < losses.length; i++) losses[i] = loss.value(outcomes[i], predictions[i]);
  return losses;
}
