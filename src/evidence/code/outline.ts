import { type Language, languageOf } from '../languages/names.ts';
import { type SyntaxNode, withTree } from '../syntax/parse.ts';
import { type Declared, declaredBy } from './declarations.ts';
import { renamedIn } from './export-lists.ts';
import { type Import, importsIn, importTypes } from './imports.ts';

const MAX_DEPTH = 200;
const MAX_MACRO_DEPTH = 3;
const ITEM = /^[ \t]*(?:pub(?:\(\w+\))? )?(?:(?:async|unsafe|const) )?(?:mod|use|impl|fn|struct|enum|trait|type)\b/m;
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
export type Outline = {
  path: string;
  language: Language;
  text: string;
  definitions: Definition[];
  imports: Import[];
  /** Its own names by the other names under which it exports them: `export { a as b }`, `module.exports = { b: a }`. */
  renamed: Map<string, string>;
  /** With a syntax error, or syntax that is newer than our grammar, definitions may be missing. */
  hasError: boolean;
};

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

  const nodes = root.descendantsOfType([...NOT_CODE, ...importTypes(language, text)]).flatMap((node) => node ?? []);
  const prose = nodes.filter(({ type }) => NOT_CODE.includes(type));
  const imports = importsIn(
    nodes.filter(({ type }) => !NOT_CODE.includes(type)),
    language,
    text,
  );
  const masked = blank(text, [
    ...prose.map((node) => ({ start: node.startIndex, end: node.endIndex })),
    ...imports.flatMap(({ statement }) => statement ?? []),
  ]);
  for (const [definition, spans] of inner) {
    definition.code = blank(masked.slice(definition.start, definition.end), spans, definition.start);
  }
  return { path, language, text, definitions, imports, renamed: renamedIn(file.code), hasError: root.hasError };
}

/** The two ends of each `cfg_net! { pub mod net; }`. A macro's body has no tree, so it is parsed again without them. */
const itemWrappers = (root: SyntaxNode): Span[] =>
  root.descendantsOfType('macro_invocation').flatMap((node) => {
    const body = node?.lastChild;
    const isItem = /^(?:source_file|declaration_list)$/.test(node?.parent?.type ?? '');
    if (!node || !body || !isItem || !body.text.startsWith('{') || !ITEM.test(body.text)) return [];
    return [
      { start: node.startIndex, end: body.startIndex + 1 },
      { start: body.endIndex - 1, end: body.endIndex },
    ];
  });

/** What a file defines and imports. Undefined for another language, or a text that cannot be parsed. */
export async function outlineOf(path: string, text: string): Promise<Outline | undefined> {
  const language = languageOf(path);
  if (!language) return undefined;
  let [parsed, best]: [string, Outline | undefined] = [text, undefined];
  for (let depth = 0; depth <= MAX_MACRO_DEPTH; depth++) {
    const round = await withTree(language, parsed, (root) =>
      best && root.hasError
        ? undefined
        : {
            file: read(root, path, language, text),
            wrappers: language === 'rust' && /\w! ?\{/.test(parsed) ? itemWrappers(root) : [],
          },
    );
    best = round?.file ?? best;
    if (!round?.wrappers.length) break;
    parsed = blank(parsed, round.wrappers);
  }
  return best;
}

export const wordsOf = (code: string): Set<string> => new Set(code.match(/[\p{L}_$][\p{L}\d_$]*/gu));
