// The hook is CommonJS, which starts faster than ESM. What few hooks need is in bundles of its own.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { COMMON } from '../options.mjs';

const APART = ['src/probes/weakening-analysis.ts', 'src/probes/map-analysis.ts'].filter(existsSync);
const bundleName = (source) => `hook-${basename(source, '.ts')}`;

const keepApart = {
  name: 'keep-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /\.ts$/ }, ({ path, kind }) => {
      const source = kind === 'dynamic-import' && APART.find((apart) => basename(apart) === basename(path));
      return source ? { path: `./${bundleName(source)}.cjs`, external: true } : undefined;
    });
  },
};

await build({
  ...COMMON,
  entryPoints: {
    'stopdigging-hook': 'src/hook/launcher.ts',
    hook: 'src/hook/run.ts',
    ...Object.fromEntries(APART.map((source) => [bundleName(source), source])),
  },
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  format: 'cjs',
  minifyWhitespace: true,
  // Code run through vm.Script has require() but no import().
  supported: { 'dynamic-import': false },
  define: { ...COMMON.define, 'import.meta.url': 'thisBundle.url' },
  banner: {
    js: "'use strict';const thisBundle={get url(){return require('node:url').pathToFileURL(__filename).href}};",
  },
  plugins: [keepApart],
});

// The launcher reads the bundle as Latin-1, and esbuild leaves other characters in regular expressions.
const escaped = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
writeFileSync('dist/hook.cjs', readFileSync('dist/hook.cjs', 'utf8').replace(/[\u0080-\uffff]/g, escaped));
