// The hook is CommonJS, which starts faster than ESM. Each module behind a dynamic import() becomes a bundle of its
// own, so that a hook reads only the code that its event needs. The launcher loads them, through a compile cache.
import { writeFileSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { build } from 'esbuild';
import { COMMON, isDescriptor } from '../options.mjs';

/** Large, and used by more than one bundle. */
const SHARED_LIBRARIES = ['unbash'];
const SECRETS = resolve('src/fronts/hook/secrets.ts');

const waiting = new Map([['hook.cjs', resolve('src/fronts/hook/run.ts')]]);

function apart(name, source) {
  const file = `hook-${name}.cjs`;
  if (!waiting.has(file)) waiting.set(file, source);
  return { path: `./${file}`, external: true };
}

const keepApart = {
  name: 'keep-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ path, kind, importer }) => {
      if (kind !== 'entry-point' && SHARED_LIBRARIES.includes(path)) return apart(path, path);
      const isOutside = bundler.initialOptions.entryPoints[0] !== SECRETS;
      if (isOutside && /\/(?:text\/secrets|scrub|texts|withhold)\.ts$/.test(path)) return apart('secrets', SECRETS);
      if (kind !== 'dynamic-import' || !path.endsWith('.ts')) return undefined;
      // A hook uses no other part of an agent.
      if (isDescriptor(importer) && path !== './live.ts') return { path, external: true };
      const source = resolve(dirname(importer), path);
      return apart(relative('src', source).replace(/\.ts$/, '').replace(/[\\/]/g, '.'), source);
    });
  },
};

const options = {
  ...COMMON,
  format: 'cjs',
  minify: true,
  // Code run through vm.Script has require() but no import().
  supported: { 'dynamic-import': false },
  define: { ...COMMON.define, 'import.meta.url': 'thisBundle.url' },
};
const STRICT_WITH_URL =
  "'use strict';const thisBundle={get url(){return require('node:url').pathToFileURL(__filename).href}};";

// The launcher reads a bundle as Latin-1, and esbuild leaves other characters in regular expressions.
const escaped = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;

for (const [file, source] of waiting) {
  const { outputFiles } = await build({
    ...options,
    entryPoints: [source],
    write: false,
    outfile: basename(file),
    plugins: [keepApart],
  });
  const code = outputFiles[0].text.replace(/[\u0080-\uffff]/g, escaped);
  writeFileSync(`dist/${file}`, `(function(module,require,__filename){${STRICT_WITH_URL}${code}\n})`);
}
await build({
  ...options,
  minify: false,
  entryPoints: ['src/fronts/hook/launcher.ts'],
  outfile: 'dist/stopdigging-hook.cjs',
});
