// Real DistilBERT, which is downloaded once into the Hub's cache.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sentimentTrain } from '../../src/index.ts';
import { readLabelled } from '../../src/sentiment/labelled/read.ts';
import { classificationOf } from '../../src/sentiment/metrics.ts';
import { openCheckpoint } from '../../src/sentiment/transformer/checkpoint.ts';
import { classifierOf, openClassifier } from '../../src/sentiment/transformer/classifier.ts';
import { folder, ROOT } from '../helpers.ts';
import { logitsOf, queries, reference } from '../transformers.ts';

const TEXT = join(ROOT, '../shared/data/text');
const { name, ids, logits } = reference.published;

test('a published classifier has the tokens and logits of transformers', async () => {
  const model = classifierOf(await openCheckpoint(name));
  expect(queries.map((query) => model.questionOf(query).ids)).toEqual(ids);
  expect(await logitsOf(model, queries)).toBeNear(logits.flat(), 1e-4);
});

test('int8 stays close to float32 on real tweets, and neither depends on the batch or the threads', async () => {
  const { examples } = await readLabelled(join(TEXT, 'sentiment140/testdata.manual.2009.06.14.csv'));
  const tweets = examples.filter(({ polarity }) => polarity !== 'neutral');
  const aucs = [];
  for (const precision of ['float32', 'int8']) {
    const [many, one] = [await openClassifier(name, { precision }), await openClassifier(name, { precision })];
    const together = await many.score(tweets, { threads: 2 });
    for (let i = 0; i < tweets.length; i += 20)
      expect(await one.score([tweets[i]], { threads: 1 })).toEqual([together[i]]);
    aucs.push(classificationOf(tweets, together).auc.positive);
  }
  expect(aucs[0]).toBeGreaterThan(0.85);
  expect(aucs[1]).toBeGreaterThan(aucs[0] - 0.005);
});

test('HDBA learns from a few hundred laptop reviews', async () => {
  const files = join(TEXT, 'semeval2014/Laptops_Train.xml.seg');
  const set = { epochs: 1, batch: 16, rate: 0.0001 };
  const { test: judged } = await sentimentTrain({ dir: folder(), files, model: 'hdba', sample: 700, test: 0.4, set });
  expect(judged.scorers[0].auc.positive).toBeGreaterThan(0.75);
});
