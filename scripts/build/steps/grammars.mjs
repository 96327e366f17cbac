// Puts the parsers and their grammars in dist/grammars/, where each is loaded only when it is needed.
import { chmodSync, copyFileSync, mkdirSync } from 'node:fs';
import { build } from 'esbuild';
import { COMMON } from '../options.mjs';

const GRAMMARS = 'node_modules/@vscode/tree-sitter-wasm';
const RUNTIME = 'node_modules/web-tree-sitter';

function copy(from, name) {
  copyFileSync(from, `dist/grammars/${name}`);
  chmodSync(`dist/grammars/${name}`, 0o644);
}

mkdirSync('dist/grammars', { recursive: true });
copy(`${RUNTIME}/web-tree-sitter.wasm`, 'runtime.wasm');
await build({
  entryPoints: [`${RUNTIME}/web-tree-sitter.cjs`],
  outfile: 'dist/grammars/runtime.cjs',
  minifyWhitespace: true,
  logLevel: 'error',
});
await build({
  ...COMMON,
  entryPoints: ['src/evidence/syntax/data-formats.ts'],
  outfile: 'dist/grammars/data-formats.cjs',
  format: 'cjs',
  minifyWhitespace: true,
});
for (const language of ['javascript', 'typescript', 'tsx', 'python', 'go', 'rust', 'java']) {
  copy(`${GRAMMARS}/wasm/tree-sitter-${language}.wasm`, `${language}.wasm`);
}
