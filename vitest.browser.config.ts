import { defineConfig } from 'vitest/config';
import unit from './vitest.config.ts';

export default defineConfig({
  test: {
    ...unit.test,
    include: ['test/browser/**/*.test.ts'],
    exclude: ['**/node_modules/**'],
    expect: { poll: { timeout: 60_000 } },
    testTimeout: 600_000,
  },
});
