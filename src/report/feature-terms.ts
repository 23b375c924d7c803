// What the names of the built-in features mean, for a reader who meets them in a report.
import { featuresOf } from '../features/matrix.ts';
import { isModule, partName } from '../study/modules.ts';
import type { Study } from '../study/study.ts';
import { type Html, html } from './html.ts';

/** `#` stands for a number of bars, and `*` for a column's name. */
const MEANINGS: Record<string, string> = {
  'sma#': 'the mean close of # bars',
  'ema#': 'the exponential mean close of # bars',
  'rsi#': 'the relative strength index: the share of gains in the moves of # bars',
  macd: 'the gap between the exponential mean closes of 12 and 26 bars',
  macdSignal: 'the gap between two exponential mean closes, smoothed over 9 bars',
  macdHistogram: 'the gap between two exponential mean closes, less its own recent mean',
  'atr#': 'the average true range of # bars',
  bollingerUpper: 'the mean close of 20 bars, plus two deviations',
  bollingerLower: 'the mean close of 20 bars, less two deviations',
  return: "the last bar's return",
  obv: 'on-balance volume: that of all rises so far, less that of all falls',
  'vwap#': 'the mean price of # bars, weighted by volume',
  'relativeVolume#': 'volume against its mean over # bars',
  'logReturn#': 'the log return over # bars',
  'rangeVolatility#': 'volatility, from the highs and lows of # bars',
  'realisedVolatility#': 'volatility, from the returns of # bars',
  closeInRange: "where the close lies between the bar's low and high",
  weekSine: "the next bar's place in the week",
  weekCosine: "the next bar's place in the week",
  daySine: "the next bar's time of day",
  dayCosine: "the next bar's time of day",
  weekend: 'whether the next bar is on a weekend',
  saturday: 'whether the next bar is on a Saturday',
  sunday: 'whether the next bar is on a Sunday',
  logVariance: 'the level of recent volatility',
  'range#': 'the high-to-low range of about # bars, against recent volatility',
  'typicalRange#': 'the typical high-to-low range of about # bars, against recent volatility',
  'squares#': 'the squared returns of about # bars, against recent volatility',
  'volume#': 'the volume of about # bars, against its longer mean',
  'trend#': 'the return of about # bars, against recent volatility',
  rangeSeason: "how wide the range usually is at the next bar's place in the week",
  volumeSeason: "how high the volume usually is at the next bar's place in the week",
  '*.z': '*, against its last 90 bars',
  '*.longZ': '*, against its last 365 bars',
  '*.change': 'the latest change in *, against those of the last 90 bars',
};

const POST_SERIES: Record<string, string> = {
  'posts.volume': 'the number of posts',
  'posts.mean': 'the mean tone of posts',
  'posts.bullish': 'the bullish share of the posts that take a side',
  'posts.disagreement': 'the spread of tone among posts',
  'posts.weighted': 'the tone of posts, weighted by their likes, reposts and replies',
};

/** The sets whose features are all z-scores, though their names do not say so. */
const STANDARDISED = ['indicators', 'returns', 'volatility'];

const entryOf = (table: Record<string, string>, key: string): string | undefined =>
  Object.hasOwn(table, key) ? table[key] : undefined;

function meaningOf(feature: string): string | undefined {
  const [, column, view] = /^(.+)(\.\w+)$/s.exec(feature) ?? [];
  if (column) return entryOf(MEANINGS, `*${view}`)?.replace('*', () => entryOf(POST_SERIES, column) ?? column);
  const [bars] = /\d+$/.exec(feature) ?? [];
  const meaning = entryOf(MEANINGS, feature.replace(/\d+$/, '#'));
  return meaning?.replace(/(about )?# bars/, (span) => (bars === '1' ? 'the last bar' : span.replace('#', `${bars}`)));
}

/** By name, for the study's features. A column as it stands needs none. */
export function meaningsIn({ settings, development, parts }: Study): Map<string, string | undefined> {
  const sets = settings.features.map(partName);
  const explain = (set: string, name: string): string | undefined => {
    if (isModule(set)) return `from ${set}`;
    const meaning = set === 'levels' ? undefined : meaningOf(name.replace(/ \(\d+\)$/, ''));
    return STANDARDISED.includes(set) ? `${meaning}, against its last 90 bars` : meaning;
  };
  const features = featuresOf(
    development,
    sets.map((set) => parts.featureSets[set]),
  );
  return new Map(features.flatMap((own, i) => own.map(([name]) => [name, explain(sets[i], name)] as const)));
}

export function featureTerms(features: readonly string[], meanings?: ReturnType<typeof meaningsIn>): Html {
  const terms = features.map((name) => html`<li><code>${name}</code> ${meanings?.get(name)}</li>`);
  return html`<ul class="features">${terms}</ul>`;
}
