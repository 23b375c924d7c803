// Tiny checkpoints. Their results in test/expected/transformers.json come from bench/peers/transformer_expected.py.
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { sha256 } from '../src/core/hash.ts';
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
  return (await predict(asked.map(classifier.questionOf)).finally(release)).flatMap((logits) => [...logits]);
}

/** A server on loopback, for the current test. Gives its address. */
export async function serve(answer) {
  const server = createServer(answer);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export const COMMIT = '0123456789'.repeat(4);

/** Holds `acme/tiny`, once called `acme/old`. As on the real Hub, the weights come from another origin. */
export async function mockHub(files) {
  const hub = { files, calls: [] };
  const note = (host, { url, headers }) => hub.calls.push({ host, url, authorization: headers.authorization });
  const cdn = await serve((request, reply) => {
    note('cdn', request);
    const bytes = hub.files['model.safetensors'];
    reply.writeHead(200, { 'content-length': bytes.length });
    return hub.send ? hub.send(reply, bytes) : reply.end(bytes);
  });
  const endpoint = await serve((request, reply) => {
    note('hub', request);
    const [, , name, , revision, file] = request.url.split('/');
    if (name === 'old') return reply.writeHead(307, { location: request.url.replace('old', 'tiny') }).end();
    if (name !== 'tiny') return reply.writeHead(401).end();
    const content = ['main', 'refs%2Fpr%2F1', COMMIT].includes(revision) && hub.files[file];
    if (!content) return reply.writeHead(404).end();
    reply.setHeader('x-repo-commit', COMMIT);
    if (file !== 'model.safetensors')
      return reply.writeHead(200, { etag: `W/"${sha256(content).slice(24)}"` }).end(content);
    return reply.writeHead(302, { location: `${cdn}/blob`, 'x-linked-etag': `"${sha256(content)}"` }).end();
  });
  const unset =
    'HF_HUB_CACHE HUGGINGFACE_HUB_CACHE HF_TOKEN HUGGING_FACE_HUB_TOKEN HF_TOKEN_PATH HF_HUB_OFFLINE TRANSFORMERS_OFFLINE';
  hub.env = {
    ...Object.fromEntries(unset.split(' ').map((name) => [name, ''])),
    HF_ENDPOINT: endpoint,
    HF_HOME: folder(),
  };
  return hub;
}
