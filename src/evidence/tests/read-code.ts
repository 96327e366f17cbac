import type { Language } from '../languages/names.ts';
import { withTree } from '../syntax/parse.ts';
import { plainTree } from '../syntax/plain-tree.ts';
import type { Code } from './code.ts';
import { GO } from '../languages/go/lowering.ts';
import { JAVA } from '../languages/java/lowering.ts';
import { JAVASCRIPT } from '../languages/javascript/lowering.ts';
import { Lowering, type Rules } from './lowering.ts';
import { PYTHON } from '../languages/python/lowering.ts';
import { RUST, withMacrosOpened } from '../languages/rust/lowering.ts';

const RULES: Record<Language, Rules> = {
  javascript: JAVASCRIPT,
  typescript: JAVASCRIPT,
  tsx: JAVASCRIPT,
  python: PYTHON,
  go: GO,
  rust: RUST,
  java: JAVA,
};

export type ReadCode = { code: Code /** The stretches that are not valid syntax. */; errors: string[] };

/** Undefined where the text cannot be parsed at all. */
export function readCode(language: Language, text: string): Promise<ReadCode | undefined> {
  const source = language === 'rust' ? withMacrosOpened(text) : text;
  return withTree(language, source, (root) => {
    const tree = plainTree(root);
    const errors: string[] = [];
    for (const pending = [root]; pending.length; ) {
      const node = pending.pop();
      if (node?.isError || node?.isMissing) errors.push(node.text || node.type);
      else if (node?.hasError) for (const inner of node.children) pending.push(inner);
    }
    return { code: new Lowering(source, RULES[language], tree).lower(tree), errors };
  });
}
