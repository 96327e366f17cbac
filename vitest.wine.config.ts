import { defineConfig } from 'vitest/config';
import unit from './vitest.config.ts';

export default defineConfig({
  test: {
    ...unit.test,
    include: ['test/wine/**/*.test.ts'],
    exclude: ['**/node_modules/**'],
    // The rig gives each program an environment of its own, and needs to find Windows' folders in the real one.
    setupFiles: [],
    testTimeout: 600_000,
  },
});
