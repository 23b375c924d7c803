// Older checkpoints have no tokenizer.json, only the vocabulary from which `transformers` builds one.

export type Json = Record<string, unknown>;

/** BERT's and DistilBERT's, from vocab.txt. */
export function wordPieceTokenizer(lines: readonly string[], settings: Json): Json {
  const vocab = Object.fromEntries(lines.map((token, id) => [token, id]));
  return {
    added_tokens: special(vocab, ['[PAD]', '[UNK]', '[CLS]', '[SEP]', '[MASK]']),
    normalizer: {
      type: 'BertNormalizer',
      clean_text: true,
      handle_chinese_chars: settings.tokenize_chinese_chars ?? true,
      strip_accents: settings.strip_accents ?? null,
      lowercase: settings.do_lower_case ?? true,
    },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    model: {
      type: 'WordPiece',
      vocab,
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      max_input_chars_per_word: 100,
    },
    post_processor: { type: 'BertProcessing', cls: ['[CLS]', vocab['[CLS]']], sep: ['[SEP]', vocab['[SEP]']] },
    decoder: null,
  };
}

/** RoBERTa's, from vocab.json and merges.txt. */
export function bytePairTokenizer(vocab: Json, merges: readonly string[], settings: Json): Json {
  return {
    added_tokens: special(vocab, ['<s>', '<pad>', '</s>', '<unk>', '<mask>']),
    normalizer: null,
    pre_tokenizer: { type: 'ByteLevel', add_prefix_space: settings.add_prefix_space ?? false, trim_offsets: true },
    model: { type: 'BPE', vocab, merges: merges.filter((line) => !line.startsWith('#version')) },
    post_processor: { type: 'RobertaProcessing', cls: ['<s>', vocab['<s>']], sep: ['</s>', vocab['</s>']] },
    decoder: null,
  };
}

function special(vocab: Json, tokens: readonly string[]): Json[] {
  const flags = { special: true, normalized: false, single_word: false, rstrip: false };
  return tokens
    .filter((token) => token in vocab)
    .map((content) => ({ id: vocab[content], content, lstrip: content === '<mask>', ...flags }));
}
