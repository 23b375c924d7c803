// Turns a classifier of single posts into a forecaster. Hundreds of posts that echo one another would make its own odds
// absurdly sure, so its mean margin over a bar is only a signal, whose worth is measured on bars that it did not learn from.
import { keep, range } from '../../core/arrays.ts';
import type { Checkpoint } from '../../core/errors.ts';
import { Memo } from '../../core/memo.ts';
import type { Params } from '../../core/types.ts';
import type { BarPosts } from '../../data/post-words.ts';
import type { Outcomes, Rows } from '../../features/rows.ts';
import { type State as Line, linear } from '../../models/linear.ts';
import type { Attempt } from '../../models/model.ts';
import { type Scale, scaleOf } from '../../models/scaling.ts';
import { mean } from '../../stats/moments.ts';
import { marginOf } from '../text/sparse.ts';
import type { WordOptions } from '../text/words.ts';
import { classesOf } from './classes.ts';
import { type Vectors, vectorsBetween, vectorsOf, vocabularyOf } from './vectors.ts';

export type VocabularyParams = { size: number; stop: 'yes' | 'no'; stem: 'yes' | 'no' };

/** A classifier that is linear in a post's words. */
export interface Classifier<P extends Params> {
  /** The counts as it takes them. */
  encode(counts: Vectors, params: P): Vectors;
  /** For each class from the lowest return to the highest, a weight for each word and a constant. */
  fit(posts: Vectors, classes: Int8Array, attempt: Attempt<P>): Float64Array[];
}

interface Half {
  readonly weights: readonly Float64Array[];
  /** Of its signal on the other half. */
  readonly scale: Scale;
}

export interface WordState<P> {
  readonly params: P;
  readonly vocabulary: readonly string[];
  /** The share of the training posts that hold each word. */
  readonly shares: Float64Array;
  readonly halves: readonly Half[];
  readonly line: Line;
}

/** Pulls the slope towards none, by about a sixth. */
const CALIBRATION = { penalty: 0.05, intercept: 'free' } as const;

interface TrainingCounts {
  readonly vocabulary: string[];
  readonly counts: Vectors;
  readonly shares: Float64Array;
}

const trainings = new Memo<Rows, TrainingCounts>();

const optionsOf = ({ stop, stem }: VocabularyParams): WordOptions => ({ stop: stop === 'yes', stem: stem === 'yes' });

/** The vocabulary of the training rows, and their counts. Trials that share them make them once. */
export function trainingCounts(rows: Rows, params: VocabularyParams): TrainingCounts {
  return trainings.get(rows, [params.size, params.stop, params.stem], () => {
    const found = vocabularyOf(rows.posts as BarPosts, rows.at, params.size, optionsOf(params));
    // Before the first post, a word that none can hold leaves a model with the base rate.
    const vocabulary = found.length > 0 ? found : [' '];
    const counts = countsOf(rows, vocabulary, params);
    const shares = new Float64Array(vocabulary.length);
    for (const column of counts.columns) shares[column] += 1 / (counts.starts.length - 1);
    return { vocabulary, counts, shares };
  });
}

export function countsOf(rows: Rows, vocabulary: readonly string[], params: VocabularyParams): Vectors {
  return vectorsOf(rows.posts as BarPosts, rows.at, vocabulary, optionsOf(params));
}

export async function fitCalibrated<P extends VocabularyParams & { classes?: number }>(
  classifier: Classifier<P>,
  rows: Rows,
  outcomes: Outcomes,
  attempt: Attempt<P>,
  checkpoint: Checkpoint,
): Promise<WordState<P>> {
  const { params } = attempt;
  const { vocabulary, counts, shares } = trainingCounts(rows, params);
  const all = classifier.encode(counts, params);
  const classes = classesOf(rows, outcomes, params.classes ?? 2);
  // The halves have as many bars with posts each, and a horizon between them, so that they share no outcome.
  const posted = keep(range(0, rows.at.length), (bar) => all.bounds[bar + 1] > all.bounds[bar]);
  const middle = posted[posted.length >> 1] ?? 0;
  const spans = [
    [0, Math.max(0, middle - outcomes.horizon + 1)],
    [middle, rows.at.length],
  ];
  const signals = new Float64Array(rows.at.length);
  const halves = spans.map(([start, end], half): Half => {
    checkpoint();
    const own = vectorsBetween(all, start, end);
    const ofPosts = new Int8Array(own.starts.length - 1);
    for (let bar = 0; bar < end - start; bar++)
      ofPosts.fill(classes[start + bar], own.bounds[bar], own.bounds[bar + 1]);
    const weights = classifier.fit(own, ofPosts, attempt);
    const [from, to] = spans[1 - half];
    const other = signalsOf(vectorsBetween(all, from, to), weights);
    const present = other.filter(Number.isFinite);
    const scale = present.length > 1 ? scaleOf(present) : { centre: 0, spread: Infinity };
    signals.set(standardised(other, scale), from);
    return { weights, scale };
  });
  const [fitted] = await linear.fit(asRows(signals), outcomes, [{ ...attempt, params: CALIBRATION }], checkpoint);
  // Words that mislead on the other half have learnt nothing, rather than the opposite of something.
  const line = fitted.weights[0] > 0 ? fitted : { ...fitted, weights: [0] };
  return { params, vocabulary, shares, halves, line };
}

export function predictCalibrated<P extends VocabularyParams>(
  classifier: Classifier<P>,
  { params, vocabulary, halves, line }: WordState<P>,
  rows: Rows,
): Promise<Float64Array> {
  const posts = classifier.encode(countsOf(rows, vocabulary, params), params);
  const each = halves.map(({ weights, scale }) => standardised(signalsOf(posts, weights), scale));
  return linear.predict(line, asRows(each[0].map((_, bar) => mean(each.map((signals) => signals[bar])))));
}

/** For each bar, how far its mean post favours the highest class over the lowest. NaN without posts, or if a middle class leads. */
function signalsOf(posts: Vectors, weights: readonly Float64Array[]): Float64Array {
  const { bounds } = posts;
  return new Float64Array(bounds.length - 1).map((_, bar) => {
    const totals = weights.map((own) => {
      let total = 0;
      for (let row = bounds[bar]; row < bounds[bar + 1]; row++) total += marginOf(posts, row, own);
      return total / (bounds[bar + 1] - bounds[bar]);
    });
    const [lowest, highest] = [totals[0], totals[totals.length - 1]];
    return Math.max(...totals) > Math.max(lowest, highest) ? NaN : highest - lowest;
  });
}

function standardised(signals: Float64Array, { centre, spread }: Scale): Float64Array {
  // A bar with a single odd post must not make the boldest call of all.
  return signals.map((signal) => Math.max(-3, Math.min(3, (signal - centre) / spread)) || 0);
}

function asRows(signals: Float64Array): Rows {
  return { names: ['words'], values: Float32Array.from(signals), close: signals, at: range(0, signals.length) };
}

/** How far each word moves the signal, times the root of how common it is. Only what both halves agree on counts. */
export function pullsOf({ shares, halves }: WordState<unknown>): Float64Array {
  return shares.map((share, word) => {
    const [a, b] = halves.map(({ weights }) => weights[weights.length - 1][word] - weights[0][word]);
    return a * b > 0 ? Math.sign(a) * Math.sqrt(a * b * share) : 0;
  });
}
