// The hook's two clients. Installed hooks name these files, so they keep their places.
import { readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { BUILD_ID, COMMON } from '../options.mjs';

await build({
  ...COMMON,
  entryPoints: ['src/fronts/hook/client.ts'],
  outfile: 'dist/stopdigging-hook.cjs',
  format: 'cjs',
  define: { ...COMMON.define, 'import.meta.url': 'thisFile' },
  banner: { js: "'use strict';\nconst thisFile = require('node:url').pathToFileURL(__filename).href;" },
});

// A checkout on Windows may have given it carriage returns.
const script = readFileSync('src/fronts/hook/client.sh', 'utf8').replaceAll('\r', '');
writeFileSync('dist/stopdigging-hook.sh', script.replace('@BUILD@', BUILD_ID));
