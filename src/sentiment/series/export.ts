// Scores as lines of CSV, by post or by day.

import { keep } from '../../core/arrays.ts';
import { csvCell } from '../../core/csv.ts';
import { DAY, formatTime, isoTime } from '../../core/time.ts';
import type { Posts } from '../posts/post.ts';
import { sampleOf, seriesOf } from './daily.ts';
import { answersAt } from './scores.ts';
import type { Scored } from './subjects.ts';

export const HEADERS = {
  out: 'id,time,author,text,score',
  daily: 'time,coin,volume,mean,bullish,disagreement,weighted',
};

const DAYS = { period: DAY, origin: 0 };

const figure = (value: number): string => (Number.isNaN(value) ? '' : String(Number(value.toFixed(4))));

export function* postLines(
  posts: Posts,
  { starts, subjects, scores, ...scored }: Scored,
  tickers: readonly string[],
): Generator<string> {
  const columns = scored.tickers.map((ticker) => tickers.indexOf(ticker) + 1);
  yield [HEADERS.out, ...tickers].join();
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
  yield HEADERS.daily;
  for (const ticker of ['', ...tickers]) {
    const subject = scored.tickers.indexOf(ticker);
    const answerOf = (post: number): number => {
      for (let answer = starts[post]; answer < starts[post + 1]; answer++)
        if (subjects[answer] === subject) return answer;
      return -1;
    };
    const own = keep(kept, (post) => answerOf(post) >= 0);
    const answers = answersAt(scored, own.map(answerOf));
    const { times, columns } = seriesOf(posts, sampleOf(posts, own, DAYS), answers, DAYS, settled);
    for (const [row, time] of times.entries()) {
      yield [
        formatTime(time),
        ticker || 'all',
        ...Array.from(columns.values(), (values) => figure(values[row])),
      ].join();
    }
  }
}
