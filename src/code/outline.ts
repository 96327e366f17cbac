import { type Language, languageOf } from '../syntax/language.ts';
import { type SyntaxNode, withTree } from '../syntax/parse.ts';
import { type Declared, declaredBy } from './declarations.ts';
import { type Import, importsIn } from './imports.ts';

const MAX_DEPTH = 200;
const NOT_CODE = [
  'comment',
  'line_comment',
  'block_comment',
  'string_fragment',
  'string_content',
  'regex_pattern',
  'interpreted_string_literal_content',
  'raw_string_literal_content',
];

export type Definition = Declared & {
  path: string;
  /** The class, suite or inline module around it. Undefined only for the file itself. */
  parent?: Definition;
  /** Offsets in the text, with its decorators and attributes. */
  start: number;
  end: number;
  line: number;
  /** Written inside the arguments of a call, as a callback's own variables are. */
  inline?: boolean;
  /** Its text, with comments, strings, imports and inner definitions blanked out. Offsets and lines are kept. */
  code: string;
};

/** `definitions` starts with the file itself, which holds the statements that run on import. */
export type Outline = { path: string; language: Language; text: string; definitions: Definition[]; imports: Import[] };

type Span = { start: number; end: number };

function blank(text: string, spans: readonly Span[], offset = 0): string {
  let [result, done] = ['', 0];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const [start, end] = [Math.max(span.start - offset, done), span.end - offset];
    if (end <= start || start >= text.length) continue;
    result += text.slice(done, start) + text.slice(start, end).replace(/[^\n]+/g, (run) => ' '.repeat(run.length));
    done = end;
  }
  return result + text.slice(done);
}

/** The node with what belongs to it: `export`, `const`, decorators, attributes. */
function extentOf(node: SyntaxNode): Span & { line: number } {
  const wraps = (parent: SyntaxNode): boolean =>
    /^(?:export_statement|decorated_definition|expression_statement)$/.test(parent.type) ||
    (/^(?:lexical|variable|type|var|const)_declaration$/.test(parent.type) && parent.namedChildCount === 1);
  let outer = node;
  while (outer.parent && wraps(outer.parent)) outer = outer.parent;
  let first = outer;
  while (first.previousNamedSibling?.type === 'attribute_item') first = first.previousNamedSibling;
  return { start: first.startIndex, end: outer.endIndex, line: first.startPosition.row + 1 };
}

function read(root: SyntaxNode, path: string, language: Language, text: string): Outline {
  const file: Definition = { name: '', kind: 'file', path, start: 0, end: text.length, line: 1, code: '' };
  const definitions = [file];
  const inner = new Map<Definition, Span[]>([[file, []]]);

  function visit(node: SyntaxNode, parent: Definition, depth: number, inline = false): void {
    const declared = declaredBy(node, language);
    let scope = parent;
    if (declared) {
      const owner = declared.owner ?? (parent.kind === 'type' ? parent.name : undefined);
      scope = { ...declared, ...extentOf(node), owner, path, parent, inline, code: '' };
      definitions.push(scope);
      inner.get(parent)?.push(scope);
      inner.set(scope, []);
      if (declared.kind !== 'type' && declared.kind !== 'group') return;
    }
    if (depth >= MAX_DEPTH) return;
    const inCall = inline || node.type === 'arguments';
    for (const child of node.namedChildren) if (child) visit(child, scope, depth + 1, inCall);
  }
  visit(root, file, 0);

  const prose = root.descendantsOfType(NOT_CODE).flatMap((node) => (node ? [node] : []));
  const imports = importsIn(root, language);
  const masked = blank(text, [
    ...prose.map((node) => ({ start: node.startIndex, end: node.endIndex })),
    ...imports.flatMap(({ statement }) => statement ?? []),
  ]);
  for (const [definition, spans] of inner) {
    definition.code = blank(masked.slice(definition.start, definition.end), spans, definition.start);
  }
  return { path, language, text, definitions, imports };
}

/** What a file defines and imports. Undefined for another language, or a text that cannot be parsed. */
export async function outlineOf(path: string, text: string): Promise<Outline | undefined> {
  const language = languageOf(path);
  return language && withTree(language, text, (root) => read(root, path, language, text));
}

export const wordsOf = (code: string): Set<string> => new Set(code.match(/[\p{L}_$][\p{L}\d_$]*/gu));
