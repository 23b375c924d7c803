import { describe, expect, test } from 'vitest';
import { loadTuner } from '../src/nn/transformer/tuner.ts';
import { POLARITIES } from '../src/sentiment/scorer.ts';
import { openCheckpoint } from '../src/sentiment/transformer/checkpoint.ts';
import { hdba, isNew } from '../src/sentiment/transformer/hdba.ts';
import { logitsOf, reference, tinyCheckpoint, weightsNamed } from './transformers.ts';

const pairs = reference.pairs.map(([text, aspect]) => ({ text, aspect }));

async function tinyHdba(family, head) {
  const encoder = await openCheckpoint(tinyCheckpoint(family));
  const own = {};
  const weights = (name, shape) => {
    own[name] ??= isNew(name) ? weightsNamed(name, shape) : encoder.weights(name, shape);
    return own[name];
  };
  return hdba(encoder, weights, { head, units: 4, dropout: 0, tokens: 40, readsAspect: true, classes: POLARITIES });
}

describe('against PyTorch', () => {
  const cases = Object.entries(reference.tiny).flatMap(([family, { hdba: heads }]) =>
    Object.entries(heads).map(([head, results]) => [family, head, results]),
  );

  test.each(cases)('%s with the head %s: logits, losses, and logits after four steps', async (family, head, torch) => {
    const model = await tinyHdba(family, head);
    expect(await logitsOf(model, pairs)).toBeNear(torch.before.flat(), 1e-5);
    const lessons = pairs.map((pair, label) => ({
      sequence: model.sequenceOf(pair),
      label,
      weight: [1, 2, 0.5][label],
    }));
    const tuner = await loadTuner(model, lessons, 1, 1);
    const losses = [];
    for (const rows of ['012', '12', '20', '012']) {
      losses.push(
        await tuner.step(
          losses.length + 1,
          [...rows].map((row) => lessons[row]),
          () => 0.003,
        ),
      );
    }
    expect(losses).toBeNear(torch.losses, 1e-4);
    expect(await logitsOf(model, pairs)).toBeNear(torch.after.flat(), 1e-4);
  });
});
