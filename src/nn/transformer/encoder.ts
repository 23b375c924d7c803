import { add } from '../ops.ts';
import type { Tensor } from '../tensor.ts';
import { TOKENS } from './batch.ts';
import { Builder, type Masks, type Precision, type Weights } from './builder.ts';
import { embed, embeddingTables, type Table } from './embeddings.ts';
import { type Architecture, FAMILIES } from './families.ts';
import { firstTokens, selfAttention } from './layers.ts';
import { gelu, layerNorm } from './ops.ts';

/** The encoder's last states: of every token, or of the first for each question, which spares most of the last layer. */
export type Encode = (tokens: 'all' | 'first') => Tensor;

/** From an encoder to a row of outputs for each question. */
export type Head = (builder: Builder, encode: Encode) => Tensor;

export interface Transformer {
  readonly architecture: Architecture;
  readonly weights: Weights;
  readonly head: Head;
}

interface Description {
  readonly builder: Builder;
  readonly tables: readonly Table[];
  readonly embedded: Tensor;
  readonly outputs: Tensor;
}

export function describe({ architecture, weights, head }: Transformer, mode: Precision | Masks): Description {
  const builder = new Builder(weights, mode);
  const tables = embeddingTables(architecture, weights);
  const embedded = builder.feed([TOKENS, architecture.width], (batch) => embed(tables, batch, architecture.width));
  return {
    builder,
    tables,
    embedded,
    outputs: head(builder, (tokens) => encoder(builder, architecture, embedded, tokens)),
  };
}

/** The head that `transformers` gives a family for classifying sequences. */
export function classifierHead({ family, width }: Architecture, labels: number): Head {
  const { hidden, activation, output } = FAMILIES[family].classifier;
  return (builder, encode) =>
    builder.linear(output, activation(builder.linear(hidden, encode('first'), width)), labels);
}

function encoder(builder: Builder, architecture: Architecture, embedded: Tensor, tokens: 'all' | 'first'): Tensor {
  const { family, layers, width, heads, inner, epsilon, dropout } = architecture;
  const { layer: prefix, projections, attention, feedForward } = FAMILIES[family];
  const attend = selfAttention(builder, heads, dropout.attention);
  const norm = (name: string, x: Tensor): Tensor =>
    layerNorm(x, builder.weight(`${name}.weight`, [width]), builder.weight(`${name}.bias`, [width]), epsilon);

  let x = builder.dropout(norm('embeddings.LayerNorm', embedded), dropout.hidden);
  for (let layer = 0; layer < layers; layer++) {
    const named = (part: string): string => `${prefix}.${layer}.${part}`;
    const residual = (block: typeof attention, inside: Tensor, rate: number): Tensor =>
      norm(named(block.norm), add(x, builder.dropout(builder.linear(named(block.output), inside, width), rate)));

    let context = attend(projections.map((part) => builder.linear(named(part), x, width)));
    if (tokens === 'first' && layer === layers - 1) [x, context] = [x, context].map((all) => firstTokens(builder, all));
    x = residual(attention, context, dropout.attentionOutput);
    x = residual(feedForward, gelu(builder.linear(named(feedForward.input), x, inner)), dropout.hidden);
  }
  return x;
}
