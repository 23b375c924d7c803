import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { Lexer, Parser, parse } from 'yaml';
import type { z } from 'zod';
import { InputError, messageOf, unreadable } from '../core/errors.ts';
import { quote } from '../core/format.ts';
import { didYouMean } from '../core/spelling.ts';
import { cellOf } from '../data/tables/table.ts';
import { withoutDefaults, withTargetDefaults } from './defaults.ts';
import { mapPaths } from './paths.ts';
import { type Settings, type StudyKeys, settingsSchema } from './settings.ts';

const MAX_BYTES = 1_000_000;
const MAX_KEYS = 5000;
const MAX_DEPTH = 20;
const MAX_ALIASES = 100;
const MOST_ISSUES = 10;

/** The keys of a study file, checked. Its paths count from the file's own folder. */
export async function readStudyFile(file: string): Promise<StudyKeys> {
  const read = async (): Promise<string> => {
    if ((await stat(file)).size > MAX_BYTES) throw notAStudy(file, 'it is over 1 MB, the limit');
    return readFile(file, 'utf8');
  };
  const text = await read().catch((error) => Promise.reject(unreadable(file, error)));
  const keys = parsed(file, text);
  if (typeof keys !== 'object' || keys === null || Array.isArray(keys)) throw notAStudy(file, 'it has no keys');

  // A key left blank is a key left out. Prices may still come from a flag.
  const given = Object.fromEntries(Object.entries(keys).filter(([, value]) => value !== null));
  const settings = checked({ prices: 'none', ...given }, `${file}: `);
  const located = mapPaths(settings, (path) => (isAbsolute(path) ? path : join(dirname(file), path)));
  return { ...located, prices: given.prices === undefined ? undefined : located.prices };
}

function parsed(file: string, text: string): unknown {
  const parser = new Parser();
  let colons = 0;
  for (const token of new Lexer().lex(text)) {
    // The parser compares every key with every other.
    if (token === ':' && ++colons > MAX_KEYS) throw notAStudy(file, `it has over ${MAX_KEYS} keys, the limit`);
    Array.from(parser.next(token));
    // Below the lists and maps lies the document, and above them a value.
    if (parser.stack.length > MAX_DEPTH + 2) throw notAStudy(file, `it nests over ${MAX_DEPTH} levels deep, the limit`);
  }
  try {
    const keys = parse(text, { logLevel: 'error', maxAliasCount: MAX_ALIASES });
    // This throws on an alias inside the value that it stands for.
    JSON.stringify(keys);
    return keys;
  } catch (error) {
    if (/alias count|circular/.test(messageOf(error)))
      throw notAStudy(file, `its aliases stand for over ${MAX_ALIASES} copies, the limit`);
    throw new InputError(
      `${file} is not valid YAML: ${messageOf(error).split('\n')[0].replace(/:$/, '')}. Correct it there.`,
    );
  }
}

/** Checks a study and fills in its defaults. Later layers of keys override earlier ones. */
export function settingsFrom(...layers: StudyKeys[]): Settings {
  const given = (layer: StudyKeys): StudyKeys =>
    Object.fromEntries(
      Object.entries(layer).flatMap(([key, value]) =>
        value === undefined ? [] : [[key, value instanceof Date ? cellOf(value) : value]],
      ),
    );
  const keys = layers.map(given).reduce((earlier, layer) => {
    const retargeted = earlier.target && layer.target && layer.target !== earlier.target;
    return { ...(retargeted ? given(withoutDefaults(earlier)) : earlier), ...layer };
  });
  if ('0' in keys) throw new InputError("The options must be one object, as in run({ study: 'study.yaml' }).");
  if (keys.prices === undefined) {
    throw new InputError(
      'The study has no prices. Name a file with --prices FILE, or a coin to fetch, as in `nopeek run btc`. ' +
        (existsSync('study.yaml')
          ? 'To run the one here, use `nopeek run study.yaml`.'
          : 'To see nopeek work without any data, run `nopeek demo`.'),
    );
  }
  return checked(keys, '');
}

function checked(keys: object, where: string): Settings {
  const { data, error } = settingsSchema.safeParse(withTargetDefaults(keys), { reportInput: true });
  if (data) return data;
  throw new InputError(
    error.issues
      .slice(0, MOST_ISSUES)
      .map((issue) => where + explain(issue))
      .join('\n'),
  );
}

function explain(issue: z.core.$ZodIssue): string {
  const path = issue.path.filter((part) => typeof part === 'string');
  if (issue.code === 'unrecognized_keys') {
    const known = keysAt(path);
    const [key] = issue.keys;
    const help = didYouMean(key, known) || ` The keys there are ${known.join(', ')}.`;
    return `unknown key ${quote([...path, key].join('.'))}.${help}`;
  }
  const words = issue.code === 'invalid_value' ? issue.values : issue.code === 'custom' && issue.params?.names;
  const hint = words && typeof issue.input === 'string' ? didYouMean(issue.input, words) : '';
  const found =
    issue.input === undefined ? 'missing' : (JSON.stringify(issue.input) ?? `a ${typeof issue.input}`).slice(0, 60);
  return `"${path.join('.')}" is ${Number.isNaN(issue.input) ? 'not a number' : found}, but must be ${issue.message}.${hint}`;
}

/** The keys that the schema allows under a path. */
function keysAt(path: readonly string[]): string[] {
  type Node = { shape?: Record<string, Node>; def: { innerType?: Node; out?: Node; element?: Node } };
  const shapeOf = ({ shape, def }: Node): Record<string, Node> =>
    shape ?? shapeOf((def.innerType ?? def.out ?? def.element) as Node);
  return Object.keys(
    path.reduce((shape, key) => shapeOf(shape[key]), settingsSchema.shape as unknown as Record<string, Node>),
  );
}

function notAStudy(file: string, cause: string): InputError {
  return new InputError(
    `${file} is not a study file: ${cause}. Give prices with --prices, or start from \`nopeek init\`.`,
  );
}
