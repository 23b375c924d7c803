import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { keep, pick } from '../core/arrays.ts';
import { csvCell, isoTime } from '../core/csv.ts';
import { codeOf, InputError } from '../core/errors.ts';
import { quote } from '../core/format.ts';
import { Growing } from '../core/growing.ts';
import { DAY, parseDuration } from '../core/time.ts';
import type { Finding } from '../core/types.ts';
import type { DateOrder } from '../data/files/dates.ts';
import { CoinFinder } from '../sentiment/coins/finder.ts';
import { type Filters, filterPosts } from '../sentiment/posts/filter.ts';
import type { Posts } from '../sentiment/posts/post.ts';
import { DEFAULT_SCORER, openScorer } from '../sentiment/scorers.ts';
import { sampleOf, seriesOf } from '../sentiment/series/daily.ts';
import { gatherPosts } from '../sentiment/series/gather.ts';
import { type Answers, scorePosts } from '../sentiment/series/scores.ts';
import { tokensOf } from '../sentiment/text/tokens.ts';
import { mean } from '../stats/moments.ts';
import { writeWhole } from '../workspace/atomic.ts';
import { contextOf, listOf, type ScorerOptions, type Several } from './sentiment-options.ts';

export interface ScoreFilesOptions extends ScorerOptions, Filters {
  /** Exports of posts, or feeds in the store. */
  readonly files: Several<string>;
  readonly scorer?: string;
  /** Writes a row for every post, in the order of the files. */
  readonly out?: string;
  /** Writes each coin's daily series, from the posts that pass the filters. */
  readonly daily?: string;
  /** How long after a post its likes count as final, as in `2d`. */
  readonly settled?: string;
  readonly dates?: DateOrder;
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

/** Each post's answers: the whole's at `starts[post]`, and then one for each coin that it names. */
interface Scored extends Answers {
  readonly starts: Int32Array;
  /** For each answer, its place in `tickers`. The whole has place 0. */
  readonly subjects: Int32Array;
  readonly tickers: readonly string[];
}

const DAYS = { period: DAY, origin: 0 };

/** Scores every post of some exports, as a whole and for each coin in it. */
export async function sentimentScoreFiles(options: ScoreFilesOptions): Promise<ScoredFiles> {
  const { scorer: name = DEFAULT_SCORER, out, daily, dates } = options;
  const files = listOf(options.files);
  const written = [out, daily].flatMap((path) => (path === undefined ? [] : resolve(path)));
  checkTargets(files, written);
  const settled = options.settled === undefined ? undefined : parseDuration(options.settled);
  if (Number.isNaN(settled))
    throw new InputError(`--settled is ${quote(String(options.settled))}, but must be a duration such as 2d.`);

  const context = await contextOf(options);
  const scorer = await openScorer(name, context);
  const { posts, findings } = await gatherPosts(context.workspace, files, dates, {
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
  const clash = targets.find((path) => taken.size === taken.add(identity(path)).size);
  if (clash)
    throw new InputError(`Writing ${clash} would overwrite another file of this command. Choose another name.`);
}

function questionsOf(posts: Posts, finder: CoinFinder): Omit<Scored, keyof Answers> & { owners: Int32Array } {
  const [starts, owners, subjects] = [0, 1, 2].map(() => new Growing(Int32Array));
  const places = new Map([['', 0]]);
  for (let post = 0; post < posts.length; post++) {
    starts.push(owners.length);
    for (const ticker of new Set([
      '',
      ...finder.mentionsIn(tokensOf(posts.at(post).text)).map((mention) => mention.ticker),
    ])) {
      if (!places.has(ticker)) places.set(ticker, places.size);
      owners.push(post);
      subjects.push(places.get(ticker) as number);
    }
  }
  starts.push(owners.length);
  return { starts: starts.values, owners: owners.values, subjects: subjects.values, tickers: [...places.keys()] };
}

const figure = (value: number): string => (Number.isNaN(value) ? '' : String(Number(value.toFixed(4))));

function* postLines(
  posts: Posts,
  { starts, subjects, scores, ...scored }: Scored,
  tickers: readonly string[],
): Generator<string> {
  const columns = scored.tickers.map((ticker) => tickers.indexOf(ticker) + 1);
  yield ['id', 'time', 'author', 'text', 'score', ...tickers].join();
  for (let post = 0; post < posts.length; post++) {
    const { id, time, author, text } = posts.at(post);
    const cells = new Array(columns.length).fill('');
    for (let answer = starts[post]; answer < starts[post + 1]; answer++)
      cells[columns[subjects[answer]]] = figure(scores[answer]);
    yield [csvCell(id), isoTime(time), csvCell(author), csvCell(text), ...cells].join();
  }
}

function* dailyLines(
  posts: Posts,
  kept: Int32Array,
  scored: Scored,
  tickers: readonly string[],
  settled: number | undefined,
): Generator<string> {
  const { starts, subjects } = scored;
  yield 'time,coin,volume,mean,bullish,disagreement,weighted';
  for (const ticker of ['', ...tickers]) {
    const subject = scored.tickers.indexOf(ticker);
    const answerOf = (post: number): number => {
      for (let answer = starts[post]; answer < starts[post + 1]; answer++)
        if (subjects[answer] === subject) return answer;
      return -1;
    };
    const own = keep(kept, (post) => answerOf(post) >= 0);
    const answers = own.map(answerOf);
    const chosen = { scores: pick(scored.scores, answers), sides: new Int8Array(pick(scored.sides, answers)) };
    const { times, columns } = seriesOf(posts, sampleOf(posts, own, DAYS), chosen, DAYS, settled);
    for (const [row, time] of times.entries()) {
      yield [
        isoTime(time).slice(0, 10),
        ticker || 'all',
        ...Array.from(columns.values(), (values) => figure(values[row])),
      ].join();
    }
  }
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
    throw codeOf(error) ? new InputError(`Cannot write ${path} (${codeOf(error)}). Choose another name.`) : error;
  });
}
