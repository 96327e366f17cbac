import { defineConfig } from 'vitest/config';
import unit from './vitest.config.ts';

export default defineConfig({
  test: {
    ...unit.test,
    include: ['test/agents/**/*.test.ts'],
    exclude: ['**/node_modules/**'],
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
