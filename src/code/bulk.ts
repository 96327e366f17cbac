import { readFileSync } from 'node:fs';
import { distPath } from '../system/assets.ts';

let runtime: WebAssembly.Module | undefined;

/**
 * For a command that parses a whole project, before its first parse. The parser switches V8's optimiser off, which
 * suits a hook. V8 shares code between modules with the same bytes, so a runtime compiled before that is still optimised.
 */
export function expectManyFiles(): void {
  runtime ??= new WebAssembly.Module(readFileSync(distPath('grammars', 'runtime.wasm')));
}
