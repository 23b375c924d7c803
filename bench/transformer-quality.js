// Trains HDBA on a public set and prints its scores as one line of JSON. Settings are chosen without --test, which
// scores a tenth of the training texts. With it, those teach too, and the test examples are scored.
// Usage: node bench/transformer-quality.js DATA SET [--encoder NAME] [--seed N] [--out DIR] [--test] [SETTING=VALUE…]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ProgressBar } from '../dist/cli/progress.js';
import { mapValues } from '../dist/core/arrays.js';
import { readLabelled } from '../dist/sentiment/labelled/read.js';
import { split } from '../dist/sentiment/labelled/split.js';
import { classificationOf } from '../dist/sentiment/metrics.js';
import { hdbaTrainer } from '../dist/sentiment/transformer/trainer.js';

/** A set without a test file gives up 15% of its texts. */
const SETS = {
  laptop: ['semeval2014/Laptops_Train.xml.seg', 'semeval2014/Laptops_Test_Gold.xml.seg'],
  restaurants: ['semeval2014/Restaurants_Train.xml.seg', 'semeval2014/Restaurants_Test_Gold.xml.seg'],
  sentfin: ['labelled/sentfin.csv'],
  stocktwits: ['labelled/stocktwits-crypto.csv.gz'],
};

const text = { type: 'string' };
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { encoder: text, seed: text, threads: text, out: text, test: { type: 'boolean' } },
});
const [data, set, ...changes] = positionals;
const params = mapValues(hdbaTrainer.space, ({ choices }) => choices[0]);
for (const [name, value] of changes.map((change) => change.split('=')))
  params[name] = Number.isNaN(+value) ? value : +value;

const [examples, published] = await Promise.all(
  SETS[set].map(async (file) => (await readLabelled(join(data, file))).examples),
);
const { kept, held: test } = published ? { kept: examples, held: published } : split(examples, 0.15, 'test');
const seed = Number(flags.seed ?? 1);
const { kept: train, held: judged } = flags.test ? { kept, held: test } : split(kept, 0.1, seed);

const bar = new ProgressBar(process.stderr);
const controls = { threads: flags.threads && Number(flags.threads), onProgress: (progress) => bar.update(progress) };
const folder = flags.out ?? mkdtempSync(join(tmpdir(), 'nopeek-hdba-'));
await hdbaTrainer.train({ train, validation: [], grid: [params], seed, encoder: flags.encoder, folder }, controls);
const model = await hdbaTrainer.load(folder);
const judgement = { n: judged.length, ...classificationOf(judged, await model.score(judged, controls)) };
const scores = { [flags.test ? 'test' : 'validation']: judgement };
if (!flags.out) rmSync(folder, { recursive: true });
bar.clear();
console.log(
  JSON.stringify({ set, encoder: flags.encoder, seed, params, ...scores, cpuSeconds: process.cpuUsage().user / 1e6 }),
);
