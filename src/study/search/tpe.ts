import { mapValues, minBy } from '../../core/arrays.ts';
import { sum } from '../../stats/moments.ts';
import type { Random } from '../../stats/random.ts';
import type { Point } from '../trial.ts';
import type { Searcher } from './searcher.ts';
import { type ModelSpace, pointKey } from './space.ts';

const CANDIDATES = 24;
const GOOD_SHARE = 0.2;
const MOST_GOOD = 25;
/** Choices are random until this many results are in. */
const STARTUP = 10;

/** How often each choice has been made, by model and dimension. */
class Tally extends Map<string, number> {
  add({ model, params }: Point): void {
    for (const key of [model, ...Object.entries(params).map((entry) => `${model} ${entry}`)])
      this.set(key, this.of(key) + 1);
  }

  of(key: string): number {
    return this.get(key) ?? 0;
  }
}

/**
 * The tree-structured Parzen estimator (Bergstra et al., 2011) for lists of choices: of some points drawn like the best
 * so far, it takes the one least like the rest. It chooses settings only, and never single features.
 */
export function treeParzen(spaces: readonly ModelSpace[], random: Random, fallback: Searcher): Searcher {
  const seen = new Set<string>();
  const all = new Tally();
  let best: { point: Point; cost: number }[] = [];
  let told = 0;

  function candidate(good: Tally): { point: Point; promise: number } {
    let promise = 0;
    // Every choice starts with one imagined success and one failure.
    const choose = <Choice>(choices: readonly Choice[], key: (choice: Choice) => string): Choice => {
      const wins = choices.map((choice) => 1 + good.of(key(choice)));
      const losses = choices.map((choice) => 1 + all.of(key(choice)) - good.of(key(choice)));
      const [won, lost] = [sum(wins), sum(losses)];
      let left = random.uniform() * won;
      const chosen = wins.findIndex((weight) => {
        left -= weight;
        return left < 0;
      });
      promise += Math.log(wins[chosen] / won / (losses[chosen] / lost));
      return choices[chosen];
    };
    const { model, dimensions } = choose(spaces, (space) => space.model);
    const params = mapValues(dimensions, (choices, name) => choose(choices, (value) => `${model} ${[name, value]}`));
    return { point: { model, params }, promise };
  }

  return {
    next() {
      const good = new Tally();
      for (const { point } of best.slice(0, Math.ceil(GOOD_SHARE * told))) good.add(point);
      const drawn = Array.from({ length: told < STARTUP ? 0 : CANDIDATES }, () => candidate(good));
      const fresh = drawn.filter(({ point }) => !seen.has(pointKey(point)));
      let point = fresh.length > 0 ? minBy(fresh, ({ promise }) => -promise).point : fallback.next();
      while (seen.has(pointKey(point))) point = fallback.next();
      seen.add(pointKey(point));
      return point;
    },

    tell(point, cost) {
      told++;
      all.add(point);
      if (cost < Infinity) best = [...best, { point, cost }].sort((a, b) => a.cost - b.cost).slice(0, MOST_GOOD);
    },
  };
}
