// OTHER_NODE names the binary of another major version of Node.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { reveal, run } from '../../dist/index.js';
import { execute, fileWith, ROOT, simulatedStudy, trialsOf } from '../helpers.ts';
import { redisServer, workerOn } from './redis.ts';

const { OTHER_NODE } = process.env;
const space = { select: { by: 'correlation', keep: 5 }, cnn: { epochs: 2, lookback: 5 } };
const keys = { models: ['linear', 'cnn'], seeds: 1, space };
const skillsOf = (study) => trialsOf(study).map(({ skill }) => skill);

test.runIf(OTHER_NODE)(
  'the library gives the same results there, in silence, and its workspace opens here',
  async () => {
    const [here, there] = [1, 2].map(() => ({ ...simulatedStudy(), ...keys }));
    const source = `import { run } from '${pathToFileURL(join(ROOT, 'dist/index.js'))}';
    console.log((await run(${JSON.stringify(there)})).study);`;
    const { study } = await run(here);
    expect(await execute(OTHER_NODE, [fileWith(source, 'use.mjs')])).toMatchObject({
      status: 0,
      stdout: `${study}\n`,
      stderr: '',
    });
    expect(skillsOf(there)).toBeNear(skillsOf(here), 1e-6);
    expect((await reveal({ dir: there.dir })).basis).toBe('holdout');
  },
);

test.runIf(OTHER_NODE)('a worker there serves a search here', async () => {
  const [{ url }, study] = [await redisServer(), { ...simulatedStudy(), ...keys }];
  await workerOn(url, [], {
    main: (args, options) => execute(OTHER_NODE, [join(ROOT, 'dist/cli/main.js'), ...args], options),
  });
  expect((await run({ ...study, redis: url })).trials).toBe(4);
});
