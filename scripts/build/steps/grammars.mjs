// Copies the parser and its grammars to dist/grammars/, with their licences.
import { chmodSync, copyFileSync, mkdirSync } from 'node:fs';
import { build } from 'esbuild';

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
copy(`${RUNTIME}/LICENSE`, 'LICENSE-runtime');
copy(`${GRAMMARS}/LICENSE`, 'LICENSE-grammars');
for (const language of ['javascript', 'typescript', 'tsx', 'python', 'go', 'rust', 'java']) {
  copy(`${GRAMMARS}/wasm/tree-sitter-${language}.wasm`, `${language}.wasm`);
}
