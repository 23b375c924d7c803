import { availableParallelism } from 'node:os';
import type { Controls } from '../../core/controls.ts';
import { InputError, stopIfAsked } from '../../core/errors.ts';
import type { Question } from '../../nn/transformer/batch.ts';
import type { Precision } from '../../nn/transformer/builder.ts';
import type { Transformer } from '../../nn/transformer/encoder.ts';
import { loadPredictor, type Predictor } from '../../nn/transformer/predictor.ts';
import { sum } from '../../stats/moments.ts';
import type { Meaning } from '../labelled/labels.ts';
import { POLARITIES, type Query, type Scorer, type Sentiment, sentimentFrom } from '../scorer.ts';

/** Queries tokenised at a time: enough to fill batches of each length, and quick enough to interrupt. */
const CHUNK = 10_000;

export interface Classifier extends Transformer {
  /** What each output means. */
  readonly meanings: readonly Meaning[];
  questionOf(query: Query): Question;
}

export const threadsOf = ({ threads = availableParallelism() }: Controls): number => threads;

/** Loads the graph at the first call, with that call's threads, and keeps it until it is released. */
export function scoring(
  classifier: Classifier,
  precision: Precision,
): Pick<Scorer, 'score'> & Pick<Predictor, 'release'> {
  let loading: Promise<Predictor> | undefined;
  return {
    async score(queries, controls = {}) {
      const sentiments: Sentiment[] = [];
      while (sentiments.length < queries.length) {
        loading ??= loadPredictor(classifier, precision, threadsOf(controls));
        const questions = queries.slice(sentiments.length, sentiments.length + CHUNK).map(classifier.questionOf);
        const logits = await (await loading).predict(questions, (done) => {
          stopIfAsked(controls.signal);
          controls.onProgress?.({ task: 'Scoring', done: sentiments.length + done, total: queries.length });
        });
        sentiments.push(...logits.map((each) => sentimentOf(each, classifier.meanings)));
      }
      return sentiments;
    },
    release: async () => (await loading)?.release(),
  };
}

/** A softmax, in which outputs of one meaning add up and those to skip are left out. */
function sentimentOf(logits: Float32Array, meanings: readonly Meaning[]): Sentiment {
  if (!logits.every(Number.isFinite))
    throw new InputError('The model gives no number, so its weights are damaged. Get or train it again.');
  const top = Math.max(...logits.filter((_, i) => meanings[i] !== 'skip'));
  const odds = POLARITIES.map((polarity) =>
    sum(meanings.map((meaning, i) => (meaning === polarity ? Math.exp(logits[i] - top) : 0))),
  );
  const [negative, neutral, positive] = odds.map((each) => each / sum(odds));
  return sentimentFrom([negative, neutral, positive]);
}
