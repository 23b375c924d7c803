// VADER and n-gram regression against their Python peers, on one core each.
import { vader } from '../dist/sentiment/lexicon/vader.js';
import { fitClassifier, fitEncoding } from '../dist/sentiment/ngram/model.js';
import { peerSeconds, warmMedian } from './peer.js';
import { examplesIn, tweetsAbout } from './text-data.js';

const REPEATS = 3;
const peer = (name, work) => peerSeconds(name, { ...work, repeats: REPEATS }, 'text_timing.py');

async function scoring() {
  const texts = await tweetsAbout('eth');
  const queries = texts.map((text) => ({ text }));
  return { ours: await warmMedian(() => vader.score(queries), REPEATS), peer: peer('vaderSentiment', { texts }) };
}

/** From texts to weights, for one setting. */
async function training(letters) {
  const examples = await examplesIn('sentiment140/train-random-30k.csv.gz');
  const [texts, labels] = ['text', 'polarity'].map((key) => examples.map((example) => example[key]));
  const fit = () => fitClassifier(fitEncoding(examples, { words: 2, letters }, 2)[1], examples, 4, 1);
  return { ours: await warmMedian(fit, REPEATS), peer: peer('scikit-learn', { texts, labels, letters, c: 4 }) };
}

export const TEXT_ROWS = [
  ['VADER, 53,906 tweets', 'vaderSentiment', 5, scoring],
  ['N-gram training, 29,925 tweets', 'scikit-learn', 2, () => training(4)],
  ['N-gram training, words only', 'scikit-learn', 2, () => training(0)],
];
