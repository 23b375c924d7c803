// DistilBERT against `transformers`, on all cores. Both sides are loaded and warm before they are timed.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { range } from '../dist/core/arrays.js';
import { loadTuner } from '../dist/nn/transformer/tuner.js';
import { readLabelled } from '../dist/sentiment/labelled/read.js';
import { POLARITIES } from '../dist/sentiment/scorer.js';
import { openCheckpoint } from '../dist/sentiment/transformer/checkpoint.js';
import { openClassifier } from '../dist/sentiment/transformer/classifier.js';
import { hdba, startingWeights } from '../dist/sentiment/transformer/hdba.js';
import { DEFAULT_ENCODER } from '../dist/sentiment/transformer/trainer.js';
import { Random } from '../dist/stats/random.js';
import { peerSeconds, seconds, TEXT } from './peer.js';

const CLASSIFIER = 'distilbert/distilbert-base-uncased-finetuned-sst-2-english';
const threads = availableParallelism();
const peer = (name, work) => peerSeconds(name, { ...work, threads }, 'transformer_timing.py');

async function sampleOf(file, count) {
  const { examples } = await readLabelled(join(TEXT, file));
  return Array.from(new Random('bench').shuffle(range(0, examples.length)).subarray(0, count), (i) => examples[i]);
}

/** From texts to scores, tokenising included. */
async function scoring(settings) {
  const tweets = await sampleOf('labelled/tweeteval-sentiment-test.csv', 1000);
  const { score } = await openClassifier(CLASSIFIER);
  await score(tweets.slice(0, 32));
  return {
    ours: await seconds(() => score(tweets)),
    peer: peer('pipeline', { model: CLASSIFIER, texts: tweets.map(({ text }) => text), ...settings }),
  };
}

/** The same batches of 32 pairs on both sides, with dropout, clipping and Adam. */
async function fineTuning(steps) {
  const examples = await sampleOf('semeval2014/Laptops_Train.xml.seg', 32 * (1 + steps));
  const encoder = await openCheckpoint(DEFAULT_ENCODER);
  const design = {
    head: 'attention',
    units: 128,
    dropout: 0.2,
    tokens: 128,
    readsAspect: true,
    paired: true,
    classes: POLARITIES,
  };
  const model = hdba(encoder, startingWeights(encoder, 1, new Map()), design);
  const lessons = examples.map((each) => ({
    question: model.questionOf(each),
    target: POLARITIES.map((polarity) => (polarity === each.polarity ? 1 / 32 : 0)),
  }));
  const batches = Array.from({ length: 1 + steps }, (_, i) => lessons.slice(32 * i, 32 * (i + 1)));
  const tuner = await loadTuner(model, lessons, 1, threads);
  const learn = (i) => tuner.step(i + 1, batches[i], () => 5e-5);
  await learn(0);
  const ours = await seconds(async () => {
    for (let i = 1; i <= steps; i++) await learn(i);
  });
  await tuner.release();
  return { ours, peer: peer('fine-tuning', { model: DEFAULT_ENCODER, batches }) };
}

export const TRANSFORMER_ROWS = [
  ['DistilBERT, 1,000 tweets', 'transformers', 4, () => scoring({ batches: [1, 32] })],
  ['DistilBERT, the peer sorted', 'transformers', 1, () => scoring({ batches: [32], sorted: true })],
  ['DistilBERT, the peer in int8', 'PyTorch int8', 1, () => scoring({ batches: [32], sorted: true, int8: true })],
  ['HDBA, 12 steps of fine-tuning', 'PyTorch', 1.3, () => fineTuning(12)],
];
