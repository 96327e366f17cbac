// Copies SQLite to dist/sqlite/. Its loader looks for the wasm file beside itself, so it is not bundled.
import { chmodSync, copyFileSync, mkdirSync } from 'node:fs';

const FILES = {
  'dist/node-sqlite3-wasm.js': 'sqlite.cjs',
  'dist/node-sqlite3-wasm.wasm': 'node-sqlite3-wasm.wasm',
};

mkdirSync('dist/sqlite', { recursive: true });
for (const [from, to] of Object.entries(FILES)) {
  copyFileSync(`node_modules/node-sqlite3-wasm/${from}`, `dist/sqlite/${to}`);
  chmodSync(`dist/sqlite/${to}`, 0o644);
}
