import type { SyntaxNode } from './parse.ts';

/** A syntax node copied out of the parser's memory, where every look at a node costs a call into wasm. */
export type PlainNode = {
  type: string;
  /** Its role in its parent. */
  field?: string;
  start: number;
  end: number;
  /** The named children, without comments. */
  children: PlainNode[];
  /** The keywords and punctuation between them. */
  tokens: string[];
};

/** Deeper nodes are left out, so that whatever recurses over the copy cannot overflow the stack. */
const MAX_DEPTH = 150;

export function plainTree(root: SyntaxNode): PlainNode {
  const cursor = root.walk();
  function copy(type: string, depth: number): PlainNode {
    const field = cursor.currentFieldName ?? undefined;
    const node: PlainNode = { type, field, start: cursor.startIndex, end: cursor.endIndex, children: [], tokens: [] };
    if (depth >= MAX_DEPTH || !cursor.gotoFirstChild()) return node;
    do {
      const childType = cursor.nodeType;
      if (!cursor.nodeIsNamed) node.tokens.push(childType);
      else if (!childType.endsWith('comment')) node.children.push(copy(childType, depth + 1));
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    return node;
  }
  try {
    return copy(root.type, 0);
  } finally {
    cursor.delete();
  }
}
