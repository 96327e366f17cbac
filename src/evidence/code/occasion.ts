import { type SyntaxNode, withTree } from '../syntax/parse.ts';
import type { Definition, Outline } from './definition.ts';

/** When a call runs. `condition` is that of the nearest `if` or `case` around it, as the code has it. */
export type Occasion = {
  condition?: string;
  /** How the condition lets it run. */
  by?: 'if' | 'unless' | 'case';
  repeats?: boolean;
  onFailure?: boolean;
  deferred?: boolean;
};

const BRANCH = /^(?:if_statement|if_expression|elif_clause|ternary_expression)$/;
const CASE = /^(?:switch_case|expression_case|match_arm|case_clause|switch_rule|switch_block_statement_group)$/;
const LOOP = /^(?:for|for_in|enhanced_for|while|do|loop)_(?:statement|expression)$/;
const FAILED = /^\(?(?:\w*[eE]rr(?:or)?(?: !==? (?:nil|null))?\)?$|(?:let )?Err\()/;

const holds = (outer: SyntaxNode | null | undefined, inner: SyntaxNode): boolean =>
  !!outer && outer.startIndex <= inner.startIndex && inner.endIndex <= outer.endIndex;

function occasionOf(call: SyntaxNode, { start }: Definition): Occasion {
  const occasion: Occasion = {};
  const under = (test: SyntaxNode, by: Occasion['by']): void => {
    if (FAILED.test(test.text)) occasion.onFailure ||= by !== 'unless';
    else if (!occasion.condition && !test.text.includes('__name__')) {
      const bare = test.type === 'parenthesized_expression' ? test.text.slice(1, -1) : test.text;
      Object.assign(occasion, { condition: bare.trim().replace(/^case /, ''), by });
    }
  };
  for (let node = call.parent; node && node.startIndex >= start; node = node.parent) {
    const field = (name: string): SyntaxNode | null => node?.childForFieldName(name) ?? null;
    if (/^(?:catch|except)_clause$/.test(node.type)) occasion.onFailure = true;
    if (node.type === 'call_expression' && /\.catch$/.test(field('function')?.text.slice(-6) ?? ''))
      occasion.onFailure ||= holds(field('arguments'), call);
    if (node.type === 'defer_statement') occasion.deferred = true;
    if (LOOP.test(node.type) && holds(field('body'), call)) occasion.repeats = true;
    const test = BRANCH.test(node.type) ? field('condition') : null;
    if (test && call.startIndex >= test.endIndex) under(test, holds(field('consequence'), call) ? 'if' : 'unless');
    const label = CASE.test(node.type) ? node.firstNamedChild : null;
    if (label && !holds(label, call)) under(label, 'case');
  }
  return occasion;
}

/** The occasion of the call at each offset of a function. It parses the file again, so it is for a few functions only. */
export async function occasionsIn(file: Outline, caller: Definition, offsets: readonly number[]): Promise<Occasion[]> {
  const read = await withTree(file.grammar, file.text, (root) =>
    offsets.map((offset) => {
      const call = root.descendantForIndex(caller.start + offset, caller.start + offset + 1);
      return call ? occasionOf(call, caller) : {};
    }),
  );
  return read ?? [];
}
