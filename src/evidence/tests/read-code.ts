import { grammarOf } from '../languages/names.ts';
import { languageOf } from '../languages/registry.ts';
import { withTree } from '../syntax/parse.ts';
import { plainTree } from '../syntax/plain-tree.ts';
import type { Code } from './code.ts';
import { Lowering } from './lowering.ts';

export type ReadCode = { code: Code /** The stretches that are not valid syntax. */; errors: string[] };

/** Undefined where the text cannot be parsed at all. */
export async function readCode(path: string, text: string): Promise<ReadCode | undefined> {
  const [dialect, grammar] = [languageOf(path)?.tests, grammarOf(path)];
  if (!dialect || !grammar) return undefined;
  const source = dialect.beforeLowering?.(text) ?? text;
  return withTree(grammar, source, (root) => {
    const tree = plainTree(root);
    const errors: string[] = [];
    for (const pending = [root]; pending.length; ) {
      const node = pending.pop();
      if (node?.isError || node?.isMissing) errors.push(node.text || node.type);
      else if (node?.hasError) for (const inner of node.children) pending.push(inner);
    }
    return { code: new Lowering(source, dialect.lowering, tree).lower(tree), errors };
  });
}
