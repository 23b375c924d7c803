import { createReadStream, existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { isNew, listOf, type Several } from '../core/arrays.ts';
import { codeOf, InputError, systemProblem } from '../core/errors.ts';
import { badOption } from '../core/options.ts';
import { parseDuration } from '../core/time.ts';
import type { Finding } from '../core/types.ts';
import { CoinFinder } from '../sentiment/coins/finder.ts';
import { type Filters, filterPosts } from '../sentiment/posts/filter.ts';
import type { PostReading } from '../sentiment/posts/read.ts';
import { DEFAULT_SCORER, openScorer } from '../sentiment/scorers.ts';
import { dailyLines, HEADERS, postLines } from '../sentiment/series/export.ts';
import { gatherPosts } from '../sentiment/series/gather.ts';
import { scorePosts } from '../sentiment/series/scores.ts';
import { questionsOf } from '../sentiment/series/subjects.ts';
import { mean } from '../stats/moments.ts';
import { writeWhole } from '../workspace/atomic.ts';
import { contextOf, type ScorerOptions } from './sentiment-options.ts';

export interface ScoreFilesOptions extends ScorerOptions, Filters, PostReading {
  /** Exports of posts, or feeds in the store. */
  readonly files: Several<string>;
  readonly scorer?: string;
  /** Writes a row for every post, in the order of the files. */
  readonly out?: string;
  /** Writes each coin's daily series, from the posts that pass the filters. */
  readonly daily?: string;
  /** How long after a post its likes count as final, as in `2d`. */
  readonly settled?: string;
}

export interface ScoredFiles {
  readonly scorer: string;
  readonly posts: number;
  readonly mean: number | null;
  /** Those that the posts name, the most often named first. */
  readonly coins: readonly { readonly coin: string; readonly posts: number; readonly mean: number }[];
  readonly written: readonly string[];
  readonly findings: readonly Finding[];
}

/** Scores every post of some exports, as a whole and for each coin in it. */
export async function sentimentScoreFiles(options: ScoreFilesOptions): Promise<ScoredFiles> {
  const { scorer: name = DEFAULT_SCORER, out, daily, accounts, language } = options;
  const files = listOf(options.files);
  const written = [out, daily].flatMap((path) => (path === undefined ? [] : resolve(path)));
  checkTargets(files, written);
  for (const path of written) await checkReplaceable(path);
  if (daily === undefined && (accounts ?? language))
    throw new InputError('Filters apply to the daily series only. Add --daily FILE.');
  const settled = options.settled === undefined ? undefined : parseDuration(options.settled);
  if (Number.isNaN(settled)) throw badOption('settled', options.settled, 'a duration such as 2d');

  const context = await contextOf(options);
  const scorer = await openScorer(name, context);
  const { posts, findings } = await gatherPosts(context.workspace, files, options, {
    ask: 'never',
    onProgress: options.onProgress,
  });
  const { owners, ...asked } = questionsOf(posts, new CoinFinder(context.coins));
  const questions = { posts: owners, tickerAt: (question: number) => asked.tickers[asked.subjects[question]] };
  const scored = { ...asked, ...(await scorePosts(posts, questions, scorer, context)) };

  const [whole, ...coins] = scored.tickers.map((coin, subject) => {
    const own = scored.scores.filter((_, answer) => scored.subjects[answer] === subject);
    return { coin, posts: own.length, mean: mean(own) };
  });
  coins.sort((a, b) => b.posts - a.posts || (a.coin < b.coin ? -1 : 1));
  const tickers = coins.map(({ coin }) => coin);
  const notes = [...findings];
  if (out !== undefined) await writeOutput(out, postLines(posts, scored, tickers));
  if (daily !== undefined) {
    const { kept, dropped } = await filterPosts(posts, options);
    if (dropped.length > 0) notes.push({ code: 'posts', message: `The daily series leave out ${dropped.join(', ')}.` });
    await writeOutput(daily, dailyLines(posts, kept, scored, tickers, settled));
  }
  return {
    scorer: scorer.name,
    posts: posts.length,
    mean: whole.posts > 0 ? whole.mean : null,
    coins,
    written,
    findings: notes,
  };
}

function checkTargets(files: readonly string[], targets: readonly string[]): void {
  const identity = (path: string): string =>
    existsSync(path) ? `${statSync(path).dev} ${statSync(path).ino}` : resolve(path);
  const taken = new Set(files.map(identity));
  const clash = targets.find((path) => !isNew(taken, identity(path)));
  if (clash)
    throw new InputError(`Writing ${clash} would overwrite another file of this command. Choose another name.`);
}

/** Only earlier scores are written over. */
async function checkReplaceable(path: string): Promise<void> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return;
  const start = await text(createReadStream(path, { end: 100 }));
  if (start !== '' && !Object.values(HEADERS).some((header) => start.startsWith(header)))
    throw new InputError(
      `${path} exists, and holds something other than scores. Choose another name, or delete it first.`,
    );
}

async function writeOutput(path: string, lines: Iterable<string>): Promise<void> {
  function* pieces(): Generator<string> {
    let piece = '';
    for (const line of lines) {
      piece += `${line}\n`;
      if (piece.length < 1e6) continue;
      yield piece;
      piece = '';
    }
    yield piece;
  }
  await writeWhole(path, pieces()).catch((error) => {
    throw codeOf(error) && !systemProblem(error)
      ? new InputError(`Cannot write ${path} (${codeOf(error)}). Choose another name.`)
      : error;
  });
}
