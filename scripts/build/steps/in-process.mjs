// What runs inside an agent: each src/agents/AGENT/stopdigging-NAME.ts becomes dist/stopdigging-NAME.mjs. The file
// that `init` writes only loads that one, so an upgrade needs no new `init`, and a released name must stay.
import { readdirSync } from 'node:fs';
import { build } from 'esbuild';
import { COMMON } from '../options.mjs';

const entryPoints = readdirSync('src/agents', { recursive: true })
  .filter((path) => /^[^\\/]+[\\/]stopdigging-[^\\/]+\.ts$/.test(path))
  .map((path) => `src/agents/${path}`);

await build({
  ...COMMON,
  entryPoints,
  entryNames: '[name]',
  outdir: 'dist',
  outExtension: { '.js': '.mjs' },
  format: 'esm',
});
