// HDBA (Jahanbin and Zare Chahooki, 2025): an encoder reads a text with its aspect, a GRU reads the encoder's states
// each way, and self-attention reads the GRU's. Both are joined where the text names the aspect, and classified.
import { concat } from '../../nn/ops.ts';
import type { Tensor } from '../../nn/tensor.ts';
import type { Weights } from '../../nn/transformer/builder.ts';
import type { Head } from '../../nn/transformer/encoder.ts';
import { gru, meanOverFocus, selfAttention } from '../../nn/transformer/layers.ts';
import type { Polarity } from '../scorer.ts';
import type { Checkpoint } from './checkpoint.ts';
import { cleaned } from './clean.ts';
import type { Classifier } from './scoring.ts';

/** The study's model, then its ablations: without attention, the encoder alone, and its baseline's one GRU. */
export const HEADS = ['attention', 'bigru', 'none', 'gru'] as const;

/** All that scoring needs to know besides the weights. */
export interface Design {
  readonly head: (typeof HEADS)[number];
  readonly units: number;
  readonly dropout: number;
  readonly tokens: number;
  readonly readsAspect: boolean;
  readonly classes: readonly Polarity[];
}

/** Whether a weight is HDBA's own, and not its encoder's. */
export const isNew = (name: string): boolean => name.startsWith('hdba.');

export function hdba({ architecture, tokenise }: Checkpoint, weights: Weights, design: Design): Classifier {
  return {
    architecture,
    weights,
    head: headOf(design),
    meanings: design.classes,
    sequenceOf: ({ text, aspect }) =>
      tokenise(
        { text: cleaned(text), aspect: design.readsAspect && aspect ? cleaned(aspect) : undefined },
        design.tokens,
      ),
  };
}

function headOf({ head, units, dropout, classes }: Design): Head {
  return (builder, encode) => {
    let summary = encode(head === 'none' ? 'first' : 'all');
    if (head !== 'none') {
      const directions = head === 'gru' ? (['forward'] as const) : (['forward', 'backward'] as const);
      const states = concat(
        directions.map((direction) => gru(builder, `hdba.${direction}`, summary, units, direction)),
        1,
      );
      const projections = (): Tensor[] =>
        ['query', 'key', 'value'].map((part) => builder.linear(`hdba.${part}`, states, 2 * units));
      summary = meanOverFocus(
        builder,
        head === 'attention' ? concat([states, selfAttention(builder, 1, 0)(projections())], 1) : states,
      );
    }
    return builder.linear('hdba.output', builder.dropout(summary, dropout), classes.length);
  };
}
