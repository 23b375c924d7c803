// A checkpoint as `transformers` saves one: a config, a tokenizer and weights.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Controls } from '../../core/controls.ts';
import { InputError, unreadable } from '../../core/errors.ts';
import { quote } from '../../core/format.ts';
import { idOf } from '../../core/hash.ts';
import { VERSION } from '../../core/version.ts';
import { readSafetensors, type Stored, safetensorsBytes } from '../../nn/safetensors.ts';
import { sameShape } from '../../nn/tensor.ts';
import type { Weights } from '../../nn/transformer/builder.ts';
import { writeWhole } from '../../workspace/atomic.ts';
import { type Config, configOf } from './config.ts';
import { type Files, hubFiles, isHubName } from './hub.ts';
import { type Tokenise, tokeniser } from './tokens.ts';
import { bytePairTokenizer, type Json, wordPieceTokenizer } from './vocabulary.ts';

const [CONFIG, TOKENIZER, WEIGHTS] = ['config.json', 'tokenizer.json', 'model.safetensors'];

export interface Checkpoint extends Config {
  readonly name: string;
  /** The hash of its content, and of the release that reads it. */
  readonly id: string;
  readonly config: Json;
  readonly tokenizer: Json;
  readonly tensors: ReadonlyMap<string, Stored>;
  readonly weights: Weights;
  readonly tokenise: Tokenise;
}

/** From a folder, or else from the Hub. The weights come last, so that a checkpoint of no use costs no download. */
export async function openCheckpoint(name: string, controls: Controls = {}): Promise<Checkpoint> {
  const files = await filesOf(name, controls);
  const need = async (file: string, advice = 'Choose another checkpoint.'): Promise<string> => {
    const path = await files(file, 'required');
    if (path) return path;
    throw new InputError(`${name} has no ${file}. ${advice}`);
  };
  const config = await readJson(await need(CONFIG));
  const { architecture, labels } = configOf(config, name);
  const tokenizer = await tokenizerOf(architecture.family, files, (file) =>
    need(file, `It needs that or a ${TOKENIZER}. Choose another checkpoint.`),
  );
  const tokenise = tokeniser(tokenizer, architecture, name);
  const stored = await readSafetensors(
    await need(
      WEIGHTS,
      'Pickled weights (pytorch_model.bin) are not read. Name a revision that has safetensors, as in OWNER/NAME@refs/pr/1, or convert it with save_pretrained and name that folder.',
    ),
  );
  const tensors = new Map([...stored.tensors].map(([key, tensor]) => [plainName(key), tensor]));
  const weights: Weights = (key, shape) => {
    const tensor = tensors.get(key);
    if (tensor && sameShape(tensor.shape, shape)) return tensor.values;
    const found = tensor ? `has ${key} of shape [${tensor.shape}], not [${shape}]` : `has no floating-point ${key}`;
    throw new InputError(`${WEIGHTS} of ${name} ${found}. Check that it belongs with its ${CONFIG}.`);
  };
  return {
    name,
    id: idOf([VERSION, config, tokenizer, [...tensors]]),
    architecture,
    labels,
    config,
    tokenizer,
    tensors,
    weights,
    tokenise,
  };
}

export async function saveCheckpoint(
  folder: string,
  { config, tokenizer, tensors }: Pick<Checkpoint, 'config' | 'tokenizer' | 'tensors'>,
): Promise<void> {
  await writeWhole(join(folder, CONFIG), JSON.stringify(config, null, 2));
  await writeWhole(join(folder, TOKENIZER), JSON.stringify(tokenizer));
  await writeWhole(join(folder, WEIGHTS), safetensorsBytes({ tensors, metadata: { format: 'pt' } }));
}

async function filesOf(name: string, controls: Controls): Promise<Files> {
  if (existsSync(name)) return async (file) => [join(name, file)].find(existsSync);
  if (isHubName(name)) return hubFiles(name, controls);
  throw new InputError(
    `${quote(name)} is neither a folder nor a model on the Hugging Face Hub. Write one as OWNER/NAME.`,
  );
}

async function tokenizerOf(family: string, files: Files, need: (file: string) => Promise<string>): Promise<Json> {
  const whole = await files(TOKENIZER, 'optional');
  if (whole) return readJson(whole);
  const settingsFile = await files('tokenizer_config.json', 'optional');
  const settings = settingsFile ? await readJson(settingsFile) : {};
  const linesOf = async (file: string): Promise<string[]> =>
    (await readText(await need(file))).replace(/\r?\n$/, '').split(/\r?\n/);
  return family === 'roberta'
    ? bytePairTokenizer(await readJson(await need('vocab.json')), await linesOf('merges.txt'), settings)
    : wordPieceTokenizer(await linesOf('vocab.txt'), settings);
}

/** Without the family's prefix, and with today's names for a layer norm's weights. */
function plainName(key: string): string {
  return key
    .replace(/^(distilbert|roberta|bert)\./, '')
    .replace(/\.gamma$/, '.weight')
    .replace(/\.beta$/, '.bias');
}

async function readJson(file: string): Promise<Json> {
  const text = await readText(file);
  try {
    return { ...JSON.parse(text) };
  } catch {
    throw new InputError(`${file} is not JSON. Delete it and get it again.`);
  }
}

async function readText(file: string): Promise<string> {
  return new TextDecoder().decode(await readFile(file).catch((error) => Promise.reject(unreadable(file, error))));
}
