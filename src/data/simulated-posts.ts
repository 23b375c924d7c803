import { DAY } from '../core/time.ts';
import type { Bars } from '../core/types.ts';
import { Random } from '../stats/random.ts';

const OPENERS = ['', 'Honestly,', 'Looks like', 'Friends,', 'My view:', 'Today', 'Once again', 'As I said,', 'Well,'];
const SUBJECTS = ['this market', 'the chart', 'the price', 'our coin', 'the trend', 'this one'];
const BULLISH = ['is bullish', 'is going to the moon', 'is breaking out', 'will rally', 'is soaring', 'looks strong'];
const BEARISH = ['is bearish', 'is going to crash', 'is dumping', 'will collapse', 'is plunging', 'looks weak'];
const NEUTRAL = ['is on my screen', 'came up at lunch', 'is in the news', 'has a new thread'];

const POSTS_A_DAY = { fewest: 8, most: 20 };
/** Of the posts, those with an opinion; and of those, the ones that share the day's tone. */
const [OPINIONATED, AGREEING] = [0.8, 0.85];

/** A post's likes are up to this many, and then ten times as many if its opinion comes true. */
const LIKES = { most: 10, whenRight: 10 };

/**
 * Made-up posts as CSV. Most of a day's opinions have the sign of its `tone`. Their likes are counted afterwards, as a
 * scraper's are, and so know the next day's move.
 */
export function postsCsv({ times, close }: Bars, tone: Float64Array, seed: number): string {
  const [random, readers] = ['posts', 'likes'].map((name) => new Random(seed, name));
  const lines = Array.from(times).flatMap((start, day) => {
    const length = POSTS_A_DAY.fewest + random.below(POSTS_A_DAY.most - POSTS_A_DAY.fewest + 1);
    return Array.from({ length }, () => {
      const bullish = random.uniform() < AGREEING === tone[day] > 0;
      const opinions = bullish ? BULLISH : BEARISH;
      const [opener, subject] = [random.choice(OPENERS), random.choice(SUBJECTS)];
      const text = `${opener} ${subject} ${random.choice(random.uniform() < OPINIONATED ? opinions : NEUTRAL)}`.trim();
      const time = new Date(start + random.below(DAY)).toISOString().slice(0, 19);
      const right = bullish === close[day + 1] > close[day];
      return `${time}Z,"${text}",${readers.below(LIKES.most * (right ? LIKES.whenRight : 1))}\n`;
    }).sort();
  });
  return `time,text,likes\n${lines.join('')}`;
}
