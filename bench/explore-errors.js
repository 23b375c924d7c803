// How often `explore` is wrong, on simulated markets. Usage: npm run build && node bench/explore-errors.js [markets] [days]
import { table } from '../dist/cli/text.js';
import { simulateMarket } from '../dist/data/simulate.js';
import { explorePanel } from '../dist/evidence/explore/exploration.js';
import { centred, sampleDeviation } from '../dist/stats/moments.js';
import { Random } from '../dist/stats/random.js';

const [markets = 200, days = 2400] = process.argv.slice(2).map(Number);
const SERIES = 20;

const daily = (value) => Float64Array.from({ length: days }, (_, day) => value(day));
const summed = (step, level = 0) => daily((day) => (level += step(day)));

const UNRELATED = {
  'Random walks': (random) => summed(() => random.normal()),
  'Walks with drift': (random) => summed(() => 0.002 + 0.02 * random.normal()).map(Math.exp),
  'Lines with noise': (random) => daily((day) => day / 100 + random.normal()),
  'Smooth curves': (random) => {
    const [middle, pace] = [days * random.uniform(), (2 + 10 * random.uniform()) / days];
    return daily((day) => 1 / (1 + Math.exp(pace * (middle - day))));
  },
  'Other markets': (random) => simulateMarket({ seed: random.bits(), days }).bars.close,
  'Rare spikes': (random) => daily(() => (random.uniform() < 0.02 ? Math.exp(2 * random.normal()) : 0)),
};

/** Bull and bear markets of 200 days on average, which drift by 0.4% a day. */
function withRegimes(close, random) {
  let drift = 0.004;
  const added = summed(() => (drift *= random.uniform() < 1 / 200 ? -1 : 1));
  return close.map((price, day) => price * Math.exp(added[day]));
}

/** Only the close, so that every link among the bars' own series stays out of the count. */
function explored(bars, close, columns) {
  const none = daily(() => NaN);
  const named = columns.map((values, i) => ({ name: `x${i}`, values }));
  const { series } = explorePanel({ ...bars, close, high: none, volume: none, columns: named });
  return series.filter(({ name }) => name.startsWith('x'));
}

function shares(count, outcomes, name = '') {
  const all = Array.from({ length: count }, (_, seed) => outcomes(seed, new Random(name, seed)));
  return all[0].map((_, i) => `${((100 * all.filter((each) => each[i]).length) / count).toFixed(1)}%`);
}

const stands = (test) => test?.pValue < 0.05;
const many = (make, random, count = SERIES) => Array.from({ length: count }, () => make(random));

function falseAlarms(name, regimes) {
  const outcomes = (seed, random) => {
    const { bars } = simulateMarket({ seed, days });
    const series = explored(
      bars,
      regimes ? withRegimes(bars.close, random) : bars.close,
      many(UNRELATED[name], random),
    );
    return [
      ({ lead }) => stands(lead),
      ({ lags }) => lags.some((link) => link.lag <= 0 && stands(link)),
      ({ levelLags }) => levelLags.some(stands),
      ({ information }) => stands(information.next),
      ({ levelLags }) => levelLags[0]?.textbookP < 0.05 / SERIES,
    ].map((found) => series.some(found));
  };
  return shares(markets, outcomes, `${name} ${regimes}`);
}

const rows = Object.keys(UNRELATED).map((name) => [name, ...falseAlarms(name, false)]);
for (const name of ['Walks with drift', 'Smooth curves'])
  rows.push([`${name}, bull and bear price`, ...falseAlarms(name, true)]);
console.log(table([['Unrelated', 'Lead', 'With', 'Levels', 'Information', 'Textbook'], ...rows]));

const [echoes] = shares(markets, (seed) => {
  const { bars, metrics } = simulateMarket({ seed, days });
  return [explored(bars, bars.close, Object.values(metrics)).some(({ lead }) => stands(lead))];
});
console.log(`\nA lead among metrics that trail the price: ${echoes}\n`);

// What a lead needs shrinks with the root of the days.
const strengths = [2.5, 4, 5, 6, 7.5].map((z) => Number((z / Math.sqrt(days)).toFixed(2)));
const power = strengths.map((r) => [
  `Steps that correlate ${r} with the move 3 days later`,
  ...shares(markets / 2, (seed, random) => {
    const { bars } = simulateMarket({ seed, days });
    const moves = centred(daily((day) => Math.log(bars.close[day + 3] / bars.close[day + 2]) || 0));
    const scale = r / sampleDeviation(moves);
    const planted = summed((day) => scale * moves[day] + Math.sqrt(1 - r * r) * random.normal());
    const [{ lead }] = explored(bars, bars.close, [planted, ...many(UNRELATED['Random walks'], random, SERIES - 1)]);
    return [stands(lead) && lead.lag === 3];
  }),
]);
for (const accuracy of [0.58, 0.62]) {
  const found = shares(markets / 2, (seed) => {
    const { bars, metrics } = simulateMarket({ seed, days, accuracy });
    return [stands(explored(bars, bars.close, Object.values(metrics))[0].lead)];
  });
  power.push([`A metric whose sign is right ${Math.round(100 * accuracy)}% of the time`, ...found]);
}
console.log(table([['Planted', 'Found'], ...power]));
