import type { Point } from '../trial.ts';
import type { ModelSpace } from './space.ts';

/** A way to choose the next points. Given the same results in the same order, it chooses the same ones. */
export interface Searcher {
  /** A point that it has not given before. It is never asked for more than the spaces hold. */
  next(): Point;
  /** Present if its choices depend on results. `cost` is what the study minimises, and infinite for a failure. */
  tell?(point: Point, cost: number): void;
}

export type SearchMethod = (spaces: readonly ModelSpace[], seed: number) => Searcher;

/** The models take turns, so each gets an equal share until its space runs out. `draw` is told each one's count. */
export function takingTurns(
  spaces: readonly ModelSpace[],
  draw: (space: ModelSpace, drawn: number) => Point,
): Searcher {
  const drawn = spaces.map(() => 0);
  let turn = -1;
  return {
    next() {
      do turn = (turn + 1) % spaces.length;
      while (drawn[turn] >= spaces[turn].size);
      return draw(spaces[turn], drawn[turn]++);
    },
  };
}
