// HDBA (Jahanbin and Zare Chahooki, 2025): an encoder reads a text, a GRU reads the encoder's states
// each way, and self-attention reads the GRU's. Both are joined where the text names the aspect, and classified.
// So one pass answers for all of a text's aspects, unless each is paired with it as in the study.
import { z } from 'zod';
import { concat } from '../../nn/ops.ts';
import type { Stored } from '../../nn/safetensors.ts';
import { sameShape, sizeOf, type Tensor } from '../../nn/tensor.ts';
import type { Builder, Weights } from '../../nn/transformer/builder.ts';
import type { Head } from '../../nn/transformer/encoder.ts';
import { gru, meanOverFocus, selfAttention } from '../../nn/transformer/layers.ts';
import { Random } from '../../stats/random.ts';
import { POLARITIES } from '../scorer.ts';
import type { Checkpoint } from './checkpoint.ts';
import { cleaned } from './clean.ts';
import type { Classifier } from './scoring.ts';

/** The study's model, then its ablations: without attention, the encoder alone, and its baseline's one GRU. */
export const HEADS = ['attention', 'bigru', 'none', 'gru'] as const;

/** All that scoring needs to know besides the weights. */
export const Design = z.object({
  head: z.enum(HEADS),
  units: z.int().positive(),
  dropout: z.number(),
  tokens: z.int().min(8),
  readsAspect: z.boolean(),
  /** Whether the aspect follows even a text that has it. Every model of format 1 does so. */
  paired: z.boolean().default(true),
  classes: z.array(z.enum(POLARITIES)),
});
export type Design = z.infer<typeof Design>;

/** Whether a weight is HDBA's own, and not its encoder's. */
export const isHeadWeight = (name: string): boolean => name.startsWith('hdba.');

export function hdba({ architecture, tokenise }: Checkpoint, weights: Weights, design: Design): Classifier {
  return {
    architecture,
    weights,
    head: headOf(design),
    meanings: design.classes,
    questionOf: ({ text, aspect }) =>
      tokenise(
        { text: cleaned(text), aspect: design.readsAspect && aspect ? cleaned(aspect) : undefined },
        design.tokens,
        design.paired,
      ),
  };
}

/**
 * Weights to train, all collected in `tensors`. They are copies of the checkpoint's, so an HDBA model goes on from
 * where it was. New layers start uniform, within one over the root of their inputs.
 */
export function startingWeights(encoder: Checkpoint, seed: number, tensors: Map<string, Stored>): Weights {
  const start: Weights = (name, shape) => {
    if (!isHeadWeight(name) || sameShape(shape, encoder.tensors.get(name)?.shape ?? []))
      return encoder.weights(name, shape).slice();
    const random = new Random(seed, name);
    const bound = shape.length > 1 ? 1 / Math.sqrt(shape[1]) : 0;
    return new Float32Array(sizeOf(shape)).map(() => (2 * random.uniform() - 1) * bound);
  };
  return (name, shape) => {
    if (!tensors.has(name)) tensors.set(name, { shape, values: start(name, shape) });
    return (tensors.get(name) as Stored).values;
  };
}

function headOf(design: Design): Head {
  return (builder, encode) => {
    const summary =
      design.head === 'none' ? encode('first') : meanOverFocus(builder, reread(builder, encode('all'), design));
    return builder.linear('hdba.output', builder.dropout(summary, design.dropout), design.classes.length);
  };
}

function reread(builder: Builder, tokens: Tensor, { head, units }: Design): Tensor {
  const forward = gru(builder, 'hdba.forward', tokens, units, 'forward');
  if (head === 'gru') return forward;
  const both = concat([forward, gru(builder, 'hdba.backward', tokens, units, 'backward')], 1);
  if (head === 'bigru') return both;
  const projections = ['query', 'key', 'value'].map((part) => builder.linear(`hdba.${part}`, both, 2 * units));
  return concat([both, selfAttention(builder, 1, 0)(projections)], 1);
}
