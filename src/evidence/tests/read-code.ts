import { RecentTexts } from '../../base/text/recent.ts';
import { grammarOf } from '../languages/names.ts';
import { languageOf } from '../languages/registry.ts';
import { type SyntaxNode, withTree } from '../syntax/parse.ts';
import { type PlainNode, plainTree } from '../syntax/plain-tree.ts';
import type { Code } from './code.ts';
import { Lowering } from './lowering.ts';

/** `errors` counts the stretches that are not valid syntax. */
export type ReadCode = { code: Code; errors: number };

/** One edit's result is often the next one's start. Trees are kept, and not `Code`, which its readers change. */
const trees = new RecentTexts<Promise<{ tree: PlainNode; errors: number } | undefined>>(400_000);

function errorsIn(root: SyntaxNode): number {
  let errors = 0;
  for (const pending = [root]; pending.length; ) {
    const node = pending.pop();
    if (node?.isError || node?.isMissing) errors++;
    else if (node?.hasError) for (const inner of node.children) pending.push(inner);
  }
  return errors;
}

/** Undefined where the text cannot be parsed at all. */
export async function readCode(path: string, text: string): Promise<ReadCode | undefined> {
  const [dialect, grammar] = [languageOf(path)?.tests, grammarOf(path)];
  if (!dialect || !grammar) return undefined;
  const source = dialect.beforeLowering?.(text) ?? text;
  const parsed = await trees.get(`${grammar} ${source}`, () =>
    withTree(grammar, source, (root) => ({ tree: plainTree(root), errors: errorsIn(root) })),
  );
  return (
    parsed && { code: new Lowering(source, dialect.lowering, parsed.tree).lower(parsed.tree), errors: parsed.errors }
  );
}
