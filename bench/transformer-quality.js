// Trains HDBA on a public set, and prints its scores in both precisions as one line of JSON.
// Usage: node bench/transformer-quality.js SET [--test] [--also SET] [--encoder NAME] [--teacher DIR] [--seed N]
//   [--out DIR] [SETTING=VALUE…]
// Without --test it scores a fifth of the training texts, for choosing settings. With it, those teach too.
// With --also, another set's training file teaches as well.
// With --trained DIR it scores the model of an earlier --out instead, and with --ready NAME someone's classifier.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ProgressBar } from '../dist/cli/progress.js';
import { gridOf } from '../dist/sentiment/grid.js';
import { split } from '../dist/sentiment/labelled/split.js';
import { classificationOf } from '../dist/sentiment/metrics.js';
import { taughtBy } from '../dist/sentiment/teaching.js';
import { textKey } from '../dist/sentiment/text/keys.js';
import { openClassifier } from '../dist/sentiment/transformer/classifier.js';
import { hdbaTrainer } from '../dist/sentiment/transformer/trainer.js';
import { scratch } from './peer.js';
import { examplesIn, sentencesWithoutAspects } from './text-data.js';

/** A set without a test file gives up 15% of its texts. */
const SETS = {
  laptop: ['semeval2014/Laptops_Train.xml.seg', 'semeval2014/Laptops_Test_Gold.xml.seg'],
  restaurants: ['semeval2014/Restaurants_Train.xml.seg', 'semeval2014/Restaurants_Test_Gold.xml.seg'],
  sentfin: ['labelled/sentfin.csv'],
  stocktwits: ['labelled/stocktwits-crypto.csv.gz'],
  tweeteval: ['labelled/tweeteval-sentiment-val.csv', 'labelled/tweeteval-sentiment-test.csv'],
};

const text = { type: 'string' };
const options = {
  also: text,
  encoder: text,
  teacher: text,
  ready: text,
  trained: text,
  seed: text,
  threads: text,
  out: text,
  test: { type: 'boolean' },
};
const { values: flags, positionals } = parseArgs({ allowPositionals: true, options });
const { also, encoder, teacher, ready, trained, out: folder = trained ?? join(scratch, 'model') } = flags;
const [set, ...changes] = positionals;
const seed = Number(flags.seed ?? 1);
const grid = gridOf(
  hdbaTrainer.space,
  Object.fromEntries(changes.map((change) => change.split('=')).map(([name, value]) => [name, [value]])),
);

const [examples, published] = await Promise.all(SETS[set].map(examplesIn));
const outer = published ? { kept: examples, held: published } : split(examples, 0.15, 'test');
const { kept, held } = flags.test ? outer : split(outer.kept, 0.2, seed);
const train = kept.concat(also ? await examplesIn(SETS[also][0]) : []);

const bar = new ProgressBar(process.stderr);
const controls = { threads: flags.threads && Number(flags.threads), onProgress: (progress) => bar.update(progress) };
const heldKeys = new Set(held.map(({ text }) => textKey(text)));
const unlabelled = set === 'laptop' ? sentencesWithoutAspects().filter((text) => !heldKeys.has(textKey(text))) : [];
const taught = teacher && (await taughtBy(await hdbaTrainer.load(teacher), train, unlabelled, controls));
const job = { train, validation: [], taught, grid, seed, encoder, folder };
const { winner } = ready || trained ? {} : await hdbaTrainer.train(job, controls);
const cpuSeconds = process.cpuUsage().user / 1e6;

// The ready classifier of the benchmark has no neutral class.
const judged = ready ? held.filter(({ polarity }) => polarity !== 'neutral') : held;
const scores = {};
for (const precision of ['int8', 'float32']) {
  const { score } = await (ready ? openClassifier(ready, { precision }) : hdbaTrainer.load(folder, precision));
  scores[precision] = classificationOf(judged, await score(judged, controls));
}
bar.clear();
const on = flags.test ? 'test' : 'validation';
console.log(
  JSON.stringify({
    set,
    on,
    n: judged.length,
    ...(ready || trained ? { ready, trained } : { also, encoder, teacher, seed, ...winner, cpuSeconds }),
    ...scores,
  }),
);
