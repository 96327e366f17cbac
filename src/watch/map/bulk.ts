import { readFileSync } from 'node:fs';
import { distPath } from '../../base/system/assets.ts';

/** Held so that the compiled code is not collected. */
const compiled: WebAssembly.Module[] = [];

/**
 * For a command that parses a whole project, before its first parse. The parser switches V8's optimiser off, which
 * suits a hook. V8 shares code between modules with the same bytes, so a runtime compiled before that is still optimised.
 */
export function expectManyFiles(): void {
  if (!compiled.length) compiled.push(new WebAssembly.Module(readFileSync(distPath('grammars', 'runtime.wasm'))));
}
