import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import type { Node, Parser } from 'web-tree-sitter';
import { distPath } from '../../base/system/assets.ts';
import { messageOf, UserError } from '../../base/system/errors.ts';
import type { DataFormat } from './data-formats.ts';

export type { Node as SyntaxNode } from 'web-tree-sitter';

/** Longer files are generated or minified, and would hold up a hook. */
export const MAX_SOURCE_CHARACTERS = 2_000_000;

/** Error recovery is quadratic on some inputs, so a parse gets a fixed allowance of progress reports. */
const MAX_PROGRESS_REPORTS = 60_000;

type Runtime = typeof import('web-tree-sitter');

let runtime: Promise<Runtime> | undefined;
const parsers = new Map<string, Promise<Parser>>();

const wasm = (name: string): Buffer => readFileSync(distPath('grammars', `${name}.wasm`));

function load<Library>(name: string): Library {
  const path = distPath('grammars', `${name}.cjs`);
  return createRequire(path)(path);
}

/** JSON with comments, YAML or TOML. Their parsers are large, and an edit to a test has no need of them. */
export const parseData = (format: DataFormat, text: string): unknown =>
  load<typeof import('./data-formats.ts')>('data-formats').parse(format, text);

async function startRuntime(): Promise<Runtime> {
  // Optimising a grammar's one huge function takes longer than any parse, and the process cannot exit meanwhile.
  setFlagsFromString('--liftoff-only');
  // Not bundled: it declares a `require` of its own, which clashes with the bundle's.
  const library = load<Runtime>('runtime');
  await library.Parser.init({ wasmBinary: wasm('runtime') } as Parameters<typeof Parser.init>[0]);
  return library;
}

async function newParser(grammar: string): Promise<Parser> {
  try {
    runtime ??= startRuntime();
    const library = await runtime;
    return new library.Parser().setLanguage(await library.Language.load(wasm(grammar)));
  } catch (error) {
    if (!/could not allocate memory|out of memory/i.test(messageOf(error))) throw error;
    throw new UserError(
      'The parser could not reserve its memory. Node asks for about 10 GB of address space for it, which a limit such as ulimit -v forbids.',
      'Raise that limit, or have Node do without the reserve: export NODE_OPTIONS=--disable-wasm-trap-handler',
    );
  }
}

/**
 * Hands the syntax tree to `read` and frees it afterwards, so `read` must keep no node. Syntax errors are nodes of
 * the tree (`root.hasError`). Undefined where the text is binary, too long or too tangled to parse.
 */
export async function withTree<Result>(
  grammar: string,
  text: string,
  read: (root: Node) => Result,
): Promise<Result | undefined> {
  if (text.length > MAX_SOURCE_CHARACTERS || text.includes('\0')) return undefined;
  const loading = parsers.get(grammar) ?? newParser(grammar);
  parsers.set(grammar, loading);
  const parser = await loading;
  let reports = 0;
  const tree = parser.parse(text, null, { progressCallback: () => ++reports > MAX_PROGRESS_REPORTS });
  if (!tree) {
    // A cancelled parse would otherwise be resumed by the next one.
    parser.reset();
    return undefined;
  }
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}
