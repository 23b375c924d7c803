// Every post's scores for every coin, and those as lines of CSV.
import { keep, pick } from '../../core/arrays.ts';
import { csvCell, isoTime } from '../../core/csv.ts';
import { Growing } from '../../core/growing.ts';
import { DAY, formatTime } from '../../core/time.ts';
import type { CoinFinder } from '../coins/finder.ts';
import type { Posts } from '../posts/post.ts';
import { tokensOf } from '../text/tokens.ts';
import { sampleOf, seriesOf } from './daily.ts';
import type { Answers } from './scores.ts';

/** Each post's answers: the whole's at `starts[post]`, and then one for each coin that it names. */
export interface Scored extends Answers {
  readonly starts: Int32Array;
  /** For each answer, its place in `tickers`. The whole has place 0. */
  readonly subjects: Int32Array;
  readonly tickers: readonly string[];
}

const DAYS = { period: DAY, origin: 0 };

export function questionsOf(posts: Posts, finder: CoinFinder): Omit<Scored, keyof Answers> & { owners: Int32Array } {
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

export function* postLines(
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

export function* dailyLines(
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
        formatTime(time),
        ticker || 'all',
        ...Array.from(columns.values(), (values) => figure(values[row])),
      ].join();
    }
  }
}
