import { build } from 'esbuild';
import { COMMON } from '../options.mjs';

await build({
  ...COMMON,
  entryPoints: ['src/agents/claude-code/plugin-module.ts'],
  outfile: 'dist/claude-plugin.js',
  format: 'esm',
});
