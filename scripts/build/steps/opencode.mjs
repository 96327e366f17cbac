// OpenCode's plugin. The file that `init` writes only loads this one, so an upgrade needs no new `init`.
import { build } from 'esbuild';
import { COMMON } from '../options.mjs';

await build({
  ...COMMON,
  entryPoints: ['src/agents/opencode/plugin.ts'],
  outfile: 'dist/stopdigging-plugin.mjs',
  format: 'esm',
});
