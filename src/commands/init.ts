import { writeFile } from 'node:fs/promises';
import { dirname, relative, resolve, sep } from 'node:path';
import { stringify } from 'yaml';
import { codeOf, InputError } from '../core/errors.ts';
import { quote } from '../core/format.ts';
import { PRESETS } from '../data/presets.ts';
import { studySchema } from '../study/json-schema.ts';
import { mapPaths } from '../study/paths.ts';
import type { Settings, StudyKeys } from '../study/settings.ts';
import { settingsFrom } from '../study/study-file.ts';
import { writeWhole } from '../workspace/atomic.ts';
import { Workspace } from '../workspace/workspace.ts';
import { type WorkspaceOptions, withPreset } from './options.ts';

export interface InitOptions extends StudyKeys, WorkspaceOptions {
  /** A coin, such as `btc`. */
  readonly preset?: string;
  /** The file to write. Default `study.yaml`. */
  readonly out?: string;
}

type Line = readonly [key: keyof Settings, comment: string, example?: unknown];

const SECTIONS: Record<string, readonly Line[]> = {
  'Data. Paths count from this file': [
    ['prices', 'a file with a date and a close, or a feed such as binance:BTC'],
    ['with', 'other series: paths, feeds such as fred:DGS10, or {file, lag, columns}'],
    ['coin', 'read from the price file if left out', 'BTC'],
    ['bar', "finer bars are joined to this length; the file's own if left out", '1d'],
    ['from', 'the first date of the study', '2018-01-01'],
    ['to', 'its last', '2025-12-31'],
    ['lag', 'how long after its period ends a value is known, if its file does not say', '6h'],
    ['dates', 'dmy or mdy, for a file whose dates could be either', 'dmy'],
    ['decimal', 'point or comma, for a file whose numbers could use either', 'point'],
  ],
  'Posts, if there are any': [
    ['posts', 'exports with a time and a text, or feeds such as reddit:Bitcoin', ['tweets.csv']],
    ['scorer', 'or vader, a model that you trained, or OWNER/NAME on the Hugging Face Hub', 'crypto'],
    ['about', 'named takes the posts that name the coin, and all also those that name none', 'auto'],
    ['addCoin', 'more names for a coin', ['WIF,dogwifhat']],
    ['accounts', "only these authors' posts", ['name']],
    ['language', 'only posts in this language', 'en'],
    ['reposts', 'keep reposts', true],
    ['duplicates', "keep bots' near-duplicates", true],
    ['sample', 'score at most this many posts a bar', 1000],
    ['zone', 'of the times that name none; UTC if left out', 'America/New_York'],
    ['maxPosts', 'the most that one fetch takes from a feed; X charges for each', 1000],
    ['settled', 'likes count as final this long after a post; only true if they then hardly grow', '2d'],
    ['postColumns', 'which of their series the models get; all if left out', ['volume', 'mean']],
    ['keywords', 'the only words for naive-bayes and its kin, one a line', 'keywords.txt'],
  ],
  'What to forecast': [
    ['target', 'whether the close will be higher; or price, volatility, big-move'],
    ['move', 'the size above which a move is big', 0.05],
    ['horizon', 'this many bars ahead; with several, the search chooses'],
  ],
  'The search. Every trial counts against the verdict, in this study and in later ones': [
    ['features', 'also zscores, levels, candles, risk, or the path of your own module'],
    ['models', 'also baseline, forest, lstm, bigru, naive-bayes, average, or a module'],
    ['search', 'or grid, or tpe'],
    ['trials', 'if left out, 90 (24 for risk), or all that a grid holds or a budget allows', 90],
    ['budget', 'end the search after this long', '10m'],
    ['objective', 'the winner has the lowest loss, or the highest sharpe after costs'],
    ['seed', 'the same seed gives the same numbers'],
    ['seeds', 'how many the winner is fitted with, to show their spread'],
    ['device', 'or webgpu, for the networks'],
    ['threads', 'all cores if left out; the numbers are the same on any', 2],
    ['space', 'values to try in place of the defaults', { select: { keep: [20, 50] }, cnn: { lookback: [40] } }],
  ],
  'Walking forward': [
    ['refit', 'bars between fits; a sixth of the validation dates if left out', 90],
    ['window', 'train on this many of the latest bars; on all of them if left out', 730],
    ['holdoutFrom', 'the last 20% of the dates if left out', '2025-01-01'],
  ],
  Trading: [
    ['position', 'or long-only'],
    ['unsure', 'stay flat this near to even odds; with several, the search chooses', 0.02],
    ['targetVolatility', 'shrink positions to this yearly volatility; several are searched too', 0.4],
    ['funding', 'the yearly rate that shorts pay', 0.1],
    ['fee', 'on each fill; 0.001 is 0.1%'],
    ['slippage', 'on each fill too'],
    ['riskFree', 'a yearly rate, for the Sharpe ratio'],
  ],
};

/** Writes a commented study file, and puts the schema that it names in the workspace. It never overwrites a study. */
export async function init({ preset, out = 'study.yaml', dir, ...keys }: InitOptions = {}): Promise<{ file: string }> {
  const own = preset === undefined ? keys : withPreset(preset, keys);
  if (!own) {
    throw new InputError(
      `${quote(preset ?? '')} is not a preset. Take one of ${PRESETS.join(', ')}, or leave it out and use --coin.`,
    );
  }
  const given = settingsFrom({ prices: resolve(dirname(out), 'prices.csv') }, own);
  const settings = mapPaths(given, (path) => relative(dirname(out), path));
  const files = settings.with.map((entry) => (Object.keys(entry).length > 1 ? entry : entry.file));
  const values = {
    ...settings,
    with: files,
    horizon: keys.horizon ?? 1,
    space: keys.space,
  };
  const line = ([key, comment, example]: Line): string => {
    if (key === 'with' && files.length > 2) {
      return [`${'with:'.padEnd(32)} # ${comment}`, ...files.map((file) => `  - ${inline(file)}`)].join('\n');
    }
    return `${`${values[key] === undefined ? '# ' : ''}${key}: ${inline(values[key] ?? example)}`.padEnd(32)} # ${comment}`;
  };
  const sections = Object.entries(SECTIONS).map(([title, lines]) => [`# ${title}.`, ...lines.map(line)].join('\n'));
  const { schema } = await Workspace.open(dir);
  const link = encodeURI(relative(dirname(out), schema).replaceAll(sep, '/'));
  const text = `# A nopeek study. Run it with \`nopeek run\` and this file's name.\n# yaml-language-server: $schema=${link}\n\n${sections.join('\n\n')}\n`;
  await writeFile(out, text, { flag: 'wx' }).catch((error) => {
    const cause = codeOf(error) === 'EEXIST' ? 'it already exists' : codeOf(error);
    throw new InputError(`Cannot write ${out}: ${cause}. Choose another name with --out.`);
  });
  const comments = Object.values(SECTIONS).flatMap((lines) => lines.map(([key, comment]) => [key, comment]));
  await writeWhole(schema, JSON.stringify(studySchema(Object.fromEntries(comments))));
  return { file: resolve(out) };
}

function inline(value: unknown): string {
  return stringify(value, { collectionStyle: 'flow', flowCollectionPadding: false, lineWidth: 0 }).trim();
}
