import { existsSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { InputError, Interrupted } from '../src/core/errors.ts';
import { sha256 } from '../src/core/hash.ts';
import { openCheckpoint } from '../src/sentiment/transformer/checkpoint.ts';
import { fileWith, folder } from './helpers.ts';
import { COMMIT, mockHub, tinyCheckpoint, tinyFiles } from './transformers.ts';

const files = tinyFiles('bert');
const WEIGHTS = sha256(files['model.safetensors']);
let hub: Awaited<ReturnType<typeof mockHub>>;
let home: string;

beforeEach(async () => {
  hub = await mockHub(files);
  home = hub.env.HF_HOME;
  for (const [name, value] of Object.entries(hub.env)) vi.stubEnv(name, value);
});
afterEach(() => vi.unstubAllEnvs());

const cached = (...path) => join(home, 'hub/models--acme--tiny', ...path);
const failure = (name = 'acme/tiny', controls = {}) => openCheckpoint(name, controls).catch((error) => error);

test('downloads into the standard layout, from one commit, and needs no network after', async () => {
  const { id } = await openCheckpoint('acme/tiny');
  expect(id).toBe((await openCheckpoint(tinyCheckpoint('bert'))).id);
  expect(readFileSync(cached('refs/main'), 'utf8')).toBe(COMMIT);
  expect(realpathSync(cached('snapshots', COMMIT, 'model.safetensors'))).toBe(realpathSync(cached('blobs', WEIGHTS)));
  expect(existsSync(cached('.no_exist', COMMIT, 'tokenizer.json'))).toBe(true);
  expect(hub.calls.filter(({ url }) => url.includes('/main/'))).toHaveLength(1);

  hub.calls.length = 0;
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  for (const name of ['acme/tiny', `acme/tiny@${COMMIT}`]) expect((await openCheckpoint(name)).id).toBe(id);
  expect(hub.calls).toEqual([]);
});

test('takes a revision with slashes, and follows a repository that was renamed', async () => {
  await openCheckpoint('acme/old@refs/pr/1');
  expect(hub.calls[1].url).toBe('/acme/tiny/resolve/refs%2Fpr%2F1/config.json');
  expect(readFileSync(join(home, 'hub/models--acme--old/refs/refs/pr/1'), 'utf8')).toBe(COMMIT);
});

test.each([
  ['HF_HUB_CACHE', ''],
  ['HUGGINGFACE_HUB_CACHE', ''],
  ['XDG_CACHE_HOME', 'huggingface/hub'],
])('%s moves the cache', async (name, inside) => {
  const dir = folder();
  vi.stubEnv('HF_HOME', '');
  vi.stubEnv(name, dir);
  await openCheckpoint('acme/tiny');
  expect(readdirSync(join(dir, inside))).toEqual(['models--acme--tiny']);
});

test.each([
  ['HF_TOKEN', () => vi.stubEnv('HF_TOKEN', 'hf_secret')],
  ['the token file', () => fileWith('hf_secret\n', 'token', home)],
])('%s goes to the Hub, and not to its CDN', async (_, logIn) => {
  logIn();
  await openCheckpoint('acme/tiny');
  const sent = (host) => [...new Set(hub.calls.filter((call) => call.host === host).map((call) => call.authorization))];
  expect([sent('hub'), sent('cdn')]).toEqual([['Bearer hf_secret'], [undefined]]);
});

test.each([
  ['an unknown model', 'acme/other', { HF_TOKEN: 'hf_secret' }, /401 for acme\/other.*HF_TOKEN/],
  ['an unknown revision', 'acme/tiny@v9', {}, /no config\.json for acme\/tiny@v9/],
  ['a mangled token', 'acme/tiny', { HF_TOKEN: 'hf_secret\nx' }, /odd character/],
  ['offline mode', 'acme/tiny', { HF_HUB_OFFLINE: 'TRUE' }, /Unset HF_HUB_OFFLINE/],
  ['an endpoint that is no address', 'acme/tiny', { HF_ENDPOINT: 'mirror' }, /HF_ENDPOINT must be/],
  ['a name that is no name', 'acme/../tiny', {}, /OWNER\/NAME/],
])('explains %s', async (_, name, env, message) => {
  for (const [key, value] of Object.entries(env)) vi.stubEnv(key, value);
  const error = await failure(name);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain('hf_secret');
});

test('says which file a repository lacks, and asks again the next time', async () => {
  hub.files = { ...files, 'model.safetensors': undefined };
  expect((await failure()).message).toMatch(/acme\/tiny has no model\.safetensors/);
  hub.files = files;
  expect((await openCheckpoint('acme/tiny')).architecture.layers).toBe(2);
});

test('downloads no weights for a model that it cannot run', async () => {
  hub.files = tinyFiles('bert', { model_type: 'deberta-v2' });
  expect((await failure()).message).toMatch(/deberta-v2/);
  expect(hub.calls.filter(({ url }) => url.includes('safetensors'))).toEqual([]);
});

test.each([
  ['breaks off', InputError, (reply, bytes) => reply.write(bytes.subarray(0, 99), () => reply.destroy())],
  ['is corrupt', InputError, (reply, bytes) => reply.end(Buffer.from(bytes).reverse())],
  [
    'is interrupted',
    Interrupted,
    (reply, bytes, stop) => reply.write(bytes.subarray(0, 99), () => setTimeout(stop, 50)),
  ],
])('a download that %s leaves nothing, and works when repeated', async (_, kind, send) => {
  const stopper = new AbortController();
  hub.send = (reply, bytes) => send(reply, bytes, () => stopper.abort());
  expect(await failure('acme/tiny', { signal: stopper.signal })).toBeInstanceOf(kind);
  expect(readdirSync(cached('blobs')).filter((name) => name.includes(WEIGHTS))).toEqual([]);
  expect(readdirSync(cached('snapshots', COMMIT))).toEqual(['config.json', 'vocab.txt']);
  hub.send = undefined;
  expect((await openCheckpoint('acme/tiny')).architecture.layers).toBe(2);
});

test('two downloads at once both succeed, and a deleted blob is fetched again', async () => {
  await Promise.all([openCheckpoint('acme/tiny'), openCheckpoint('acme/tiny')]);
  rmSync(cached('blobs', WEIGHTS));
  await openCheckpoint('acme/tiny');
  expect(statSync(cached('snapshots', COMMIT, 'model.safetensors')).size).toBe(files['model.safetensors'].length);
});
