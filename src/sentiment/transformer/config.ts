// A checkpoint's config.json. A setting that is left out has the default of `transformers`.
import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import { type Architecture, FAMILIES } from '../../nn/transformer/families.ts';

const size = (usual: number, most: number) => z.int().min(1).max(most).default(usual);
const rate = z.number().min(0).lt(1).default(0.1);
const [layers, width, heads, inner] = [size(12, 96), size(768, 8192), size(12, 128), size(3072, 32_768)];
const activation = z.literal('gelu').optional();

const Shared = z.object({
  vocab_size: size(30_522, 2 ** 24),
  max_position_embeddings: z.int().min(8).default(512),
  id2label: z.record(z.string(), z.coerce.string()).default({ 0: 'LABEL_0', 1: 'LABEL_1' }),
});

const Bert = Shared.extend({
  num_hidden_layers: layers,
  hidden_size: width,
  num_attention_heads: heads,
  intermediate_size: inner,
  hidden_act: activation,
  type_vocab_size: size(2, 16),
  pad_token_id: z.int().nonnegative().default(1),
  layer_norm_eps: z.number().gt(0).lt(1).default(1e-12),
  hidden_dropout_prob: rate,
  attention_probs_dropout_prob: rate,
  position_embedding_type: z.literal('absolute').optional(),
  is_decoder: z.literal(false).optional(),
});

const DistilBert = Shared.extend({
  n_layers: size(6, 96),
  dim: width,
  n_heads: heads,
  hidden_dim: inner,
  activation,
  dropout: rate,
  attention_dropout: rate,
});

export interface Config {
  readonly architecture: Architecture;
  /** What the outputs of its classifier are called, in order. */
  readonly labels: readonly string[];
}

export function configOf(json: Record<string, unknown>, name: string): Config {
  const family = json.model_type as Architecture['family'];
  if (!Object.hasOwn(FAMILIES, family)) {
    throw new InputError(
      `${name} has the model_type ${JSON.stringify(family)}. Choose a checkpoint of type ${Object.keys(FAMILIES).join(', ')}.`,
    );
  }
  const { data, error } = (family === 'distilbert' ? DistilBert : Bert).safeParse(json);
  if (error) {
    const [{ path, message }] = error.issues;
    throw new InputError(
      `${name} has a ${path.join('.')} that nopeek cannot run (${message}). Choose another checkpoint.`,
    );
  }
  const architecture = {
    family,
    vocabulary: data.vocab_size,
    positions: data.max_position_embeddings,
    ...('dim' in data ? distilled(data) : full(data, family)),
  };
  if (architecture.width % architecture.heads !== 0) {
    throw new InputError(`${name} has a width that its heads do not divide. Check its config.json.`);
  }
  return { architecture, labels: Object.values(data.id2label) };
}

type Sizes = Omit<Architecture, 'family' | 'vocabulary' | 'positions'>;

function full(config: z.infer<typeof Bert>, family: string): Sizes {
  const hidden = config.hidden_dropout_prob;
  return {
    layers: config.num_hidden_layers,
    width: config.hidden_size,
    heads: config.num_attention_heads,
    inner: config.intermediate_size,
    firstPosition: family === 'roberta' ? config.pad_token_id + 1 : 0,
    types: config.type_vocab_size,
    epsilon: config.layer_norm_eps,
    dropout: { hidden, attention: config.attention_probs_dropout_prob, attentionOutput: hidden },
  };
}

function distilled(config: z.infer<typeof DistilBert>): Sizes {
  return {
    layers: config.n_layers,
    width: config.dim,
    heads: config.n_heads,
    inner: config.hidden_dim,
    firstPosition: 0,
    types: 0,
    epsilon: 1e-12,
    dropout: { hidden: config.dropout, attention: config.attention_dropout, attentionOutput: 0 },
  };
}
