import { defineConfig } from 'vitest/config';

const shared = { testTimeout: 120_000, hookTimeout: 300_000, setupFiles: ['test/setup.ts'] };

export default defineConfig({
  test: {
    // By default one core is left idle, which on two doubles the time.
    maxWorkers: '100%',
    projects: [
      { test: { ...shared, name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/full/**'] } },
      // These need ../shared, Chromium or the npm registry.
      { test: { ...shared, name: 'full', include: ['test/full/*.test.ts'], testTimeout: 400_000 } },
    ],
  },
});
