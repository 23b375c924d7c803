// Files from the Hugging Face Hub, in the cache and under the environment variables that its own clients use.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { link, mkdir, rm, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import type { Controls } from '../../core/controls.ts';
import { codeOf, InputError } from '../../core/errors.ts';
import { writeWhole } from '../../workspace/atomic.ts';
import { addressIn, type Download, download, request } from './download.ts';

const WORD = String.raw`\w[\w.-]*`;
/** `owner/name`, or `owner/name@revision`. No part starts with a dot, so none leads out of the cache. */
const REFERENCE = new RegExp(`^(${WORD}/${WORD})(?:@(${WORD}(?:/${WORD})*))?$`);
const COMMIT = /^[0-9a-f]{40}$/;
const MOST_REDIRECTS = 5;

/** Gives the path of a model's file, or nothing if the model has no such file. Only a file that may be absent is remembered as such. */
export type Files = (name: string, need: 'required' | 'optional') => Promise<string | undefined>;

export const isHubName = (name: string): boolean => REFERENCE.test(name);

/** All files come from one commit. A branch keeps the commit that the cache has for it, and then needs no network. */
export async function hubFiles(reference: string, controls: Controls): Promise<Files> {
  const [, repository, revision = 'main'] = REFERENCE.exec(reference) as RegExpExecArray;
  const root = join(cacheFolder(), `models--${repository.replace('/', '--')}`);
  const pin = join(root, 'refs', revision);
  let commit = COMMIT.test(revision) ? revision : textOf(pin);
  if (!COMMIT.test(commit)) {
    const found = await lookUp(repository, revision, 'config.json', controls);
    if (!found) throw new InputError(`The Hub has no config.json for ${reference}. Check the name and the revision.`);
    commit = found.commit;
    await writeWhole(pin, commit);
  }
  return async (name, need) => {
    const [file, absence] = ['snapshots', '.no_exist'].map((folder) => join(root, folder, commit, name));
    if (existsSync(file)) return file;
    if (need === 'optional' && existsSync(absence)) return undefined;
    const found = await lookUp(repository, commit, name, controls);
    if (!found && need === 'optional') await writeWhole(absence, '');
    if (!found) return undefined;
    const blob = join(root, 'blobs', found.etag);
    if (!existsSync(blob)) await download(found, blob, controls);
    await pointAt(blob, file);
    return file;
  };
}

async function lookUp(
  repository: string,
  revision: string,
  file: string,
  { signal }: Controls,
): Promise<(Download & { commit: string; etag: string }) | undefined> {
  const name = `${file} of ${repository}`;
  if (['HF_HUB_OFFLINE', 'TRANSFORMERS_OFFLINE'].some((key) => /^(1|on|yes|true)$/i.test(process.env[key] ?? ''))) {
    throw new InputError(
      `${name} is not in ${cacheFolder()}, and the Hub is set to offline. Unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE, or name a folder.`,
    );
  }
  const endpoint = addressIn('HF_ENDPOINT', 'https://huggingface.co');
  const source = {
    url: new URL(`${endpoint}/${repository}/resolve/${encodeURIComponent(revision)}/${file}`),
    name,
    headers: credentials(),
  };
  // The commit and the hash come with the redirect to the CDN, so only earlier ones are followed.
  let url = source.url;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const headers = { 'accept-encoding': 'identity', ...(url.origin === source.url.origin && source.headers) };
    const reply = await request({ url, name, headers }, { method: 'head', redirect: 'manual', signal });
    if (reply.status === 404) return undefined;
    if (reply.status >= 400) throw refusal(reply.status, repository);
    const [commit, linked, plain, location] = ['x-repo-commit', 'x-linked-etag', 'etag', 'location'].map(
      (key) => reply.headers.get(key) ?? '',
    );
    const etag = (linked || (location ? '' : plain)).replace(/^W\/|"/g, '');
    if (COMMIT.test(commit) && /^[\w-]+$/.test(etag))
      return { ...source, commit, etag, sha256: etag.length === 64 ? etag : undefined };
    if (!location) break;
    url = new URL(location, url);
  }
  throw new InputError(
    `${source.url.host} does not answer as the Hugging Face Hub does. Check HF_ENDPOINT and any proxy.`,
  );
}

function refusal(status: number, repository: string): InputError {
  const advice =
    status === 401 || status === 403
      ? 'Check the name. A private or gated model needs HF_TOKEN, from an account that may read it.'
      : 'Try again later.';
  return new InputError(`The Hub answered ${status} for ${repository}. ${advice}`);
}

async function pointAt(blob: string, file: string): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  // A link whose blob was deleted would be in the way. Where there is none, another download may be making it.
  if (lstatSync(file, { throwIfNoEntry: false }) && !existsSync(file)) await rm(file, { force: true });
  // Windows keeps symbolic links for administrators.
  const linking = process.platform === 'win32' ? link(blob, file) : symlink(relative(dirname(file), blob), file);
  await linking.catch((error) => (codeOf(error) === 'EEXIST' ? undefined : Promise.reject(error)));
}

function credentials(): Record<string, string> {
  const { HF_TOKEN, HUGGING_FACE_HUB_TOKEN, HF_TOKEN_PATH } = process.env;
  const token = (HF_TOKEN || HUGGING_FACE_HUB_TOKEN || textOf(HF_TOKEN_PATH || join(home(), 'token'))).trim();
  // Left to `fetch`, the complaint would quote it.
  if (/[^!-~]/.test(token))
    throw new InputError('The Hugging Face token has a space or an odd character in it. Check HF_TOKEN.');
  return token ? { authorization: `Bearer ${token}` } : {};
}

function cacheFolder(): string {
  return expanded(process.env.HF_HUB_CACHE || process.env.HUGGINGFACE_HUB_CACHE || join(home(), 'hub'));
}

function home(): string {
  return expanded(process.env.HF_HOME || join(process.env.XDG_CACHE_HOME || '~/.cache', 'huggingface'));
}

function expanded(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, homedir);
}

function textOf(file: string): string {
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : '';
}
