// BERT (Devlin et al., 2019), RoBERTa (Liu et al., 2019) and DistilBERT (Sanh et al., 2019) are one network. They
// differ in the names of their weights, and in the activation of their classifier.
import { relu, tanh } from '../ops.ts';
import type { Tensor } from '../tensor.ts';

export interface Family {
  /** Before a layer's number. */
  readonly layer: string;
  readonly projections: readonly [query: string, key: string, value: string];
  readonly attention: { readonly output: string; readonly norm: string };
  readonly feedForward: { readonly input: string; readonly output: string; readonly norm: string };
  readonly classifier: { readonly hidden: string; readonly activation: (x: Tensor) => Tensor; readonly output: string };
}

const bert: Family = {
  layer: 'encoder.layer',
  projections: ['attention.self.query', 'attention.self.key', 'attention.self.value'],
  attention: { output: 'attention.output.dense', norm: 'attention.output.LayerNorm' },
  feedForward: { input: 'intermediate.dense', output: 'output.dense', norm: 'output.LayerNorm' },
  classifier: { hidden: 'pooler.dense', activation: tanh, output: 'classifier' },
};

export const FAMILIES = {
  bert,
  roberta: { ...bert, classifier: { hidden: 'classifier.dense', activation: tanh, output: 'classifier.out_proj' } },
  distilbert: {
    layer: 'transformer.layer',
    projections: ['attention.q_lin', 'attention.k_lin', 'attention.v_lin'],
    attention: { output: 'attention.out_lin', norm: 'sa_layer_norm' },
    feedForward: { input: 'ffn.lin1', output: 'ffn.lin2', norm: 'output_layer_norm' },
    classifier: { hidden: 'pre_classifier', activation: relu, output: 'classifier' },
  },
} satisfies Record<string, Family>;

export interface Architecture {
  readonly family: keyof typeof FAMILIES;
  readonly layers: number;
  readonly width: number;
  readonly heads: number;
  /** The width inside a feed-forward block. */
  readonly inner: number;
  readonly vocabulary: number;
  readonly positions: number;
  /** RoBERTa counts positions from after its padding token's id. */
  readonly firstPosition: number;
  /** The rows of the table that tells a pair's texts apart. DistilBERT has none. */
  readonly types: number;
  readonly epsilon: number;
  readonly dropout: { readonly hidden: number; readonly attention: number; readonly attentionOutput: number };
}
