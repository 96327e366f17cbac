import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/agents/**', 'test/browser/**', 'test/wine/**', '**/node_modules/**', '**/fixtures/**'],
    // The main process only waits, so it needs no core of its own.
    maxWorkers: '100%',
    globalSetup: 'test/support/build.ts',
    setupFiles: 'test/support/seal.ts',
    // Generous, because no test measures time: these only end a hang.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
