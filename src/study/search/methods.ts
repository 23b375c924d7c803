import { Random } from '../../stats/random.ts';
import { type SearchMethod, takingTurns } from './searcher.ts';
import { pointAt } from './space.ts';
import { treeParzen } from './tpe.ts';

const grid: SearchMethod = (spaces) => takingTurns(spaces, pointAt);

/** Draws without repeats: a Fisher-Yates shuffle of each space that remembers only the places that it has touched. */
const random: SearchMethod = (spaces, seed) => {
  const shuffles = new Map(
    spaces.map((space) => [
      space,
      { stream: new Random(seed, 'search', space.model), moved: new Map<number, number>() },
    ]),
  );
  return takingTurns(spaces, (space, drawn) => {
    const { stream, moved } = shuffles.get(space) as { stream: Random; moved: Map<number, number> };
    const place = drawn + Math.floor((((stream.bits() >>> 12) + stream.uniform()) / 2 ** 20) * (space.size - drawn));
    const number = moved.get(place) ?? place;
    moved.set(place, moved.get(drawn) ?? drawn);
    moved.delete(drawn);
    return pointAt(space, number);
  });
};

const tpe: SearchMethod = (spaces, seed) => treeParzen(spaces, new Random(seed, 'tpe'), random(spaces, seed));

export const SEARCH_METHODS = { random, grid, tpe };
