// Builds dist/. Everything is bundled, so the package installs with no dependencies and no compiler.
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { writeNotices } from './build/notices.mjs';
import { COMMON } from './build/options.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });

const { metafile } = await build({
  ...COMMON,
  metafile: true,
  entryPoints: {
    cli: 'src/fronts/cli/main.ts',
    index: 'src/index.ts',
    background: 'src/fronts/background/main.ts',
    resident: 'src/fronts/hook/resident.ts',
    'fresh-hook': 'src/fronts/hook/fresh.ts',
    'scan-worker': 'src/watch/scan/worker.ts',
  },
  outdir: 'dist',
  format: 'esm',
  splitting: true,
  chunkNames: 'chunk-[hash]',
  // Bundled CommonJS libraries call require() for Node's own modules.
  banner: {
    js: "#!/usr/bin/env node\nimport { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
});
chmodSync('dist/cli.js', 0o755);
writeNotices(Object.keys(metafile.inputs));

// Each step adds one part of the package: the hook, the grammars, the web view.
const steps = 'scripts/build/steps';
for (const step of existsSync(steps) ? readdirSync(steps).sort() : []) await import(`./build/steps/${step}`);

if (process.argv.includes('--types')) {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '-p', 'tsconfig.types.json'], { stdio: ['ignore', 2, 2] });
}
