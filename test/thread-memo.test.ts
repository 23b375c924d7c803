import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expect, test } from 'vitest';
import { ThreadMemo } from '../src/core/thread-memo.ts';
import { floats } from './helpers.ts';

test("a thread takes another's result for equal inputs, and makes its own for any others", async () => {
  const memo = new ThreadMemo('squares');
  const built = new URL('../dist/core/thread-memo.js', import.meta.url);
  const theirs = `import('${built}').then(({ ThreadMemo }) =>
    new ThreadMemo('squares').get([Float64Array.of(2, 3)], () => [4, 9]))`;
  await once(new Worker(theirs, { eval: true }), 'exit');
  const own = () => [0];
  expect(memo.get([floats(2, 3)], own)).toEqual([4, 9]);
  expect(memo.get([floats(2, 4)], own)).toEqual([0]);
  expect(new ThreadMemo('cubes').get([floats(2, 3)], own)).toEqual([0]);
});
