import fc from 'fast-check';
import { expect } from 'vitest';
import { addresses, NOWHERE } from './mocks/variables.ts';

fc.configureGlobal({ seed: 1, numRuns: 60 });

expect.extend({
  /** Element by element, relative to the expected size where that is over 1. Null and NaN both mean missing. */
  toBeNear(received, expected, tolerance = 1e-9) {
    const [actual, wanted] = [received, expected].map((values) => Array.from(values, (value) => value ?? NaN));
    const near = (value, i) =>
      Number.isNaN(wanted[i])
        ? Number.isNaN(value)
        : Math.abs(value - wanted[i]) <= tolerance * Math.max(1, Math.abs(wanted[i]));
    const wrong = actual.findIndex((value, i) => !near(value, i));
    return {
      pass: actual.length === wanted.length && wrong < 0,
      message: () =>
        `of ${actual.length} values (${wanted.length} expected), number ${wrong} is ${actual[wrong]}, not ${wanted[wrong]}`,
    };
  },
});

// No test may reach a real service.
Object.assign(
  process.env,
  addresses(() => NOWHERE),
  { FRED_API_KEY: '', GLASSNODE_API_KEY: '', X_BEARER_TOKEN: '' },
);
