import { mapped } from '../core/arrays.ts';
import type { Checkpoint } from '../core/errors.ts';
import { Memo } from '../core/memo.ts';
import { oneOf, real } from '../core/space.ts';
import type { Kind } from '../core/types.ts';
import { columnOf, type Outcomes, type Rows } from '../features/rows.ts';
import { LOSSES, lossesOf } from '../stats/loss.ts';
import { dot, mean } from '../stats/moments.ts';
import type { Model } from './model.ts';
import { type Scale, scalesOf } from './scaling.ts';

export interface State {
  readonly kind: Kind;
  readonly intercept: number;
  /** On the features' own scale. */
  readonly weights: readonly number[];
}

const MAX_NEWTON_STEPS = 50;
const TOLERANCE = 1e-8;

const designs = new Memo<Rows, { scales: Scale[]; design: Float64Array[] }>();

/** A shrunk intercept is penalised like a weight, which pays where the past base rate is mostly noise. */
type LinearParams = { penalty: number; intercept: 'free' | 'shrunk' };

/** Minimises the mean loss plus `penalty / 2` times the squared weights of standardised features. */
export const linear: Model<LinearParams, State> = {
  space: { penalty: real([0.01, 0.1, 0.3, 1, 3], 1e-8, 1e6), intercept: oneOf(['free', 'shrunk']) },

  async fit(rows, outcomes, attempts, checkpoint) {
    const { scales, design } = designs.get(rows, 'standardised', () => designOf(rows));
    return attempts.map(({ params }) => {
      const solution = newton(design, outcomes, params, checkpoint);
      const weights = scales.map(({ spread }, j) => solution[j] / spread);
      const intercept = weights.reduce((rest, weight, j) => rest - weight * scales[j].centre, solution[weights.length]);
      return { kind: outcomes.kind, intercept, weights };
    });
  },

  async predict({ kind, intercept, weights }, { values, at }: Rows) {
    return mapped(at, (bar) =>
      LOSSES[kind].predict(
        weights.reduce((score, weight, j) => score + weight * values[bar * weights.length + j], intercept),
      ),
    );
  },
};

/** The standardised features, and a column of ones. */
function designOf(rows: Rows): { scales: Scale[]; design: Float64Array[] } {
  const scales = scalesOf(rows);
  const columns = scales.map(({ centre, spread }, j) =>
    mapped(columnOf(rows, j), (value) => (value - centre) / spread),
  );
  return { scales, design: [...columns, new Float64Array(rows.at.length).fill(1)] };
}

/** Newton's method without forming the Hessian. The last column is the intercept's. */
function newton(
  design: readonly Float64Array[],
  outcomes: Outcomes,
  { penalty, intercept }: LinearParams,
  checkpoint: Checkpoint,
): Float64Array {
  const loss = LOSSES[outcomes.kind];
  const n = outcomes.values.length;
  const shrink = Float64Array.from(design, (_, j) => (j < design.length - 1 || intercept === 'shrunk' ? penalty : 0));
  const assess = (weights: Float64Array) => {
    const predictions = mapped(combine(design, weights), loss.predict);
    const cost =
      dot(
        shrink,
        weights.map((weight) => weight ** 2),
      ) / 2;
    return { weights, predictions, objective: mean(lossesOf(outcomes.kind, outcomes.values, predictions)) + cost };
  };
  const project = (perRow: Float64Array, weights: Float64Array): Float64Array =>
    weights.map((weight, j) => dot(design[j], perRow) / n + shrink[j] * weight);

  let best = assess(shrink.map((_, j) => (j < design.length - 1 ? 0 : loss.score(mean(outcomes.values)))));
  for (let step = 0; step < MAX_NEWTON_STEPS; step++) {
    checkpoint();
    const { weights, predictions } = best;
    const gradient = project(
      mapped(predictions, (p, i) => loss.gradient(outcomes.values[i], p)),
      weights,
    );
    if (dot(gradient, gradient) < TOLERANCE ** 2) break;
    const curvature = mapped(predictions, (p, i) => loss.curvature(outcomes.values[i], p));
    const bend = (v: Float64Array): Float64Array => {
      const scores = combine(design, v);
      for (let i = 0; i < n; i++) scores[i] *= curvature[i];
      return project(scores, v);
    };
    const direction = conjugateGradient(bend, gradient);
    let next = best;
    for (let length = 1; length > 1e-3 && !(next.objective < best.objective); length /= 2) {
      next = assess(weights.map((weight, j) => weight - length * direction[j]));
    }
    if (!(next.objective < best.objective)) break;
    best = next;
  }
  return best.weights;
}

/** The weighted sum of the columns. */
function combine(columns: readonly Float64Array[], weights: Float64Array): Float64Array {
  const total = new Float64Array(columns[0].length);
  columns.forEach((column, j) => {
    addScaled(total, column, weights[j]);
  });
  return total;
}

/** Solves A x = b roughly, for a positive definite A that is known only by its products. */
function conjugateGradient(product: (v: Float64Array) => Float64Array, b: Float64Array): Float64Array {
  const x = new Float64Array(b.length);
  const residual = b.slice();
  let direction = b;
  let size = dot(b, b);
  const enough = 1e-4 * size;
  for (let step = 0; step < 2 * b.length && size > enough; step++) {
    const image = product(direction);
    const length = size / dot(direction, image);
    addScaled(x, direction, length);
    addScaled(residual, image, -length);
    const previous = size;
    size = dot(residual, residual);
    direction = direction.map((value, j) => residual[j] + (size / previous) * value);
  }
  return x;
}

function addScaled(total: Float64Array, values: Float64Array, factor: number): void {
  for (let i = 0; i < total.length; i++) total[i] += factor * values[i];
}
