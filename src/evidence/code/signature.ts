import { type SyntaxNode, withTree } from '../syntax/parse.ts';
import type { Definition, Outline } from './definition.ts';

export type Parameter = { name: string; type?: string };
export type Signature = {
  inputs: Parameter[];
  /** The declared type, or failing that the name of what is returned. Undefined where nothing comes back. */
  output?: string;
  /** The first sentence of its comment or docstring. */
  comment?: string;
};

const PLUMBING = /^(?:&?(?:'\w+ )?(?:mut )?self|cls|this|ctx|_|[*/])$/;
const NOTHING = /^(?:void|None|\(\)|Promise<void>|error|\(\w+ error\)|undefined|null|nil)$/;

const childrenOf = (node: SyntaxNode | null | undefined): SyntaxNode[] =>
  node?.namedChildren.flatMap((child) => (child && !child.type.endsWith('comment') ? [child] : [])) ?? [];
const tidy = (text: string): string => text.replace(/^:/, '').replace(/\s+/g, ' ').trim();

/** Default values are left out: they say little, and may be secrets. */
function parametersOf(node: SyntaxNode): Parameter[] {
  const type = node.childForFieldName('type')?.text;
  const names = ['name', 'pattern', 'left'].flatMap((field) => node.childrenForFieldName(field));
  const unnamed =
    type && node.firstNamedChild?.text === type ? [] : [node.type === 'typed_parameter' ? node.firstNamedChild : node];
  return (names.length ? names : unnamed).map((name) => ({
    name: tidy(name?.text ?? '').replace(/ ?=(?: ?\{[^}]*\}|[^,}]*)/g, ''),
    type: type && tidy(type),
  }));
}

function callableIn(node: SyntaxNode, depth = 0): SyntaxNode | undefined {
  if (node.childForFieldName('parameters') || node.childForFieldName('parameter')) return node;
  if (depth > 5 || /^(?:block|statement_block|decorator|type_annotation)$/.test(node.type)) return undefined;
  const length = ({ startIndex, endIndex }: SyntaxNode): number => endIndex - startIndex;
  // A table of functions is represented by its largest.
  return childrenOf(node)
    .sort((a, b) => (node.type === 'object' ? length(b) - length(a) : 0))
    .map((child) => callableIn(child, depth + 1))
    .find(Boolean);
}

function returnedBy(callable: SyntaxNode): string | undefined {
  const body = callable.childForFieldName('body');
  if (!body) return undefined;
  const isOwn = (node: SyntaxNode | null): boolean =>
    !node || node.id === callable.id || (!/function|lambda|method/.test(node.type) && isOwn(node.parent));
  const values = body.type.endsWith('block')
    ? body.descendantsOfType('return_statement').flatMap((node) => (isOwn(node) && childrenOf(node)[0]) || [])
    : [body];
  const last = values.findLast(({ text }) => !NOTHING.test(text));
  if (!last) return undefined;
  if (/^[\w$., ]{1,40}$/.test(last.text) && !/^\d/.test(last.text)) return last.text;
  if (last.type === 'object')
    return `{ ${childrenOf(last)
      .map((part) => /[\w$]+/.exec(part.text)?.[0])
      .join(', ')} }`;
  const callee = last.childForFieldName('constructor') ?? last.childForFieldName('function');
  const name = /[\w$]+$/.exec(callee?.text.slice(-80) ?? '')?.[0];
  return name
    ? `${name}(…)`
    : last.type
        .replace(/_?(?:expression|operator|comprehension)|template_/, '')
        .replace(/^(?:binary|unary|ternary|conditional|parenthesized|await|subscript|member|)$/, 'a value');
}

function commentOn({ text, language }: Outline, { start, end }: Definition): string | undefined {
  const lines = text
    .slice(Math.max(0, start - 3000), start)
    .trimEnd()
    .split('\n');
  const above = lines.slice(lines.findLastIndex((line) => !/^\s*(?:\/\/|\/?\*|#)/.test(line)) + 1);
  const touches = !/\n\s*\n\s*$/.test(text.slice(Math.max(0, start - 100), start));
  const docstring = language.docstringIn?.(text.slice(start, end));
  const raw =
    docstring ??
    (touches ? above.map((line) => line.replace(/^\s*(?:\/\/+|\/?\*+\/?|#)|\*\/\s*$/g, '')).join('\n') : '');
  const sentence = tidy(raw.trim().split(/\n\s*(?:\n|@)|(?<=[a-z)`]\.)(?<!e\.g\.|i\.e\.|etc\.)\s/, 1)[0] ?? '');
  return /^[\p{L}`]\S* \S+ \S/u.test(sentence) && !/eslint|biome|nolint|TODO|copyright/i.test(sentence)
    ? sentence
    : undefined;
}

/** What goes into a function and what comes out. It parses the file again, so it is for a few functions only. */
export async function signatureOf(file: Outline, definition: Definition): Promise<Signature> {
  const comment = commentOn(file, definition);
  const read = await withTree(file.grammar, file.text, (root) => {
    // From the end, because Rust's attributes stand before the node.
    let node = root.descendantForIndex(definition.end - 1, definition.end);
    while (node?.parent?.parent && node.parent.startIndex >= definition.start && node.parent.endIndex <= definition.end)
      node = node.parent;
    const callable = node && definition.kind !== 'file' ? callableIn(node) : undefined;
    if (!callable) return undefined;
    const single = callable.childForFieldName('parameter');
    const inputs = (single ? [single] : childrenOf(callable.childForFieldName('parameters'))).flatMap(parametersOf);
    const declared = ['return_type', 'result', 'type'].map((field) => callable.childForFieldName(field)).find(Boolean);
    const made = /^(?:constructor|__init__)$/.test(definition.name) ? definition.owner : undefined;
    const output = made ?? (declared ? tidy(declared.text) : returnedBy(callable));
    const given = inputs.filter(({ name }) => !PLUMBING.test(name));
    const isStatic = file.language.hasSelfParameter ? !inputs.length : /^[^(]*\bstatic /.test(definition.code);
    const itself = definition.owner && !made && !isStatic ? [{ name: 'self', type: definition.owner }] : [];
    return {
      inputs: given.length ? given : itself,
      output: output && !NOTHING.test(output) ? output : undefined,
    };
  });
  return { inputs: [], ...read, comment };
}
