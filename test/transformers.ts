// Tiny checkpoints. Their results in test/expected/transformers.json come from bench/peers/transformer_expected.py.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { safetensorsBytes } from '../src/nn/safetensors.ts';
import { sizeOf } from '../src/nn/tensor.ts';
import { loadPredictor } from '../src/nn/transformer/predictor.ts';
import { expected, folder } from './helpers.ts';

export const reference = expected('transformers');
export const queries = reference.texts.map((text) => ({ text }));

export function weightsNamed(name, shape) {
  const phase = [...name].reduce((total, letter, i) => total + letter.charCodeAt(0) * (i + 1), 0);
  const offset = Number(/norm\.weight/i.test(name));
  return Float32Array.from({ length: sizeOf(shape) }, (_, i) => 0.4 * Math.sin(0.61 * i ** 2 + phase) + offset);
}

/** A checkpoint's files by name. `rename` may drop a weight by giving it no name. */
export function tinyFiles(family, settings = {}, rename = (name) => name) {
  const { config, files, shapes } = reference.tiny[family];
  const tensors = Object.entries(shapes)
    .map(([name, shape]) => [rename(name), { shape, values: weightsNamed(name.replace(`${family}.`, ''), shape) }])
    .filter(([name]) => name);
  return {
    ...files,
    'config.json': JSON.stringify({ ...config, ...settings }),
    'model.safetensors': Buffer.concat(safetensorsBytes({ tensors: new Map(tensors), metadata: {} })),
  };
}

export function folderWith(files) {
  const dir = folder();
  for (const [name, content] of Object.entries(files)) if (content) writeFileSync(join(dir, name), content);
  return dir;
}

export const tinyCheckpoint = (...options) => folderWith(tinyFiles(...options));

export async function logitsOf(classifier, asked, precision = 'float32') {
  const { predict, release } = await loadPredictor(classifier, precision, 1);
  return (await predict(asked.map(classifier.sequenceOf)).finally(release)).flatMap((logits) => [...logits]);
}
