import type { Language } from '../languages/language.ts';
import { grammarOf } from '../languages/names.ts';
import { languageOf } from '../languages/registry.ts';
import { type SyntaxNode, withTree } from '../syntax/parse.ts';
import type { Definition, Outline } from './definition.ts';
import { renamedIn } from './mentions.ts';

const MAX_DEPTH = 200;
const MAX_MACRO_DEPTH = 3;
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

function read(root: SyntaxNode, path: string, language: Language, grammar: string, text: string): Outline {
  const file: Definition = { name: '', kind: 'file', path, start: 0, end: text.length, line: 1, code: '' };
  const definitions = [file];
  const inner = new Map<Definition, Span[]>([[file, []]]);

  function visit(node: SyntaxNode, parent: Definition, depth: number, inline = false): void {
    const declared = language.declaredBy(node);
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

  const nodes = root.descendantsOfType([...NOT_CODE, ...language.importTypes(text)]).flatMap((node) => node ?? []);
  const prose = nodes.filter(({ type }) => NOT_CODE.includes(type));
  const imports = language.importsIn(
    nodes.filter(({ type }) => !NOT_CODE.includes(type)),
    text,
  );
  const masked = blank(text, [
    ...prose.map((node) => ({ start: node.startIndex, end: node.endIndex })),
    ...imports.flatMap(({ statement }) => statement ?? []),
  ]);
  for (const [definition, spans] of inner) {
    definition.code = blank(masked.slice(definition.start, definition.end), spans, definition.start);
  }
  return {
    path,
    language,
    grammar,
    text,
    definitions,
    imports,
    renamed: renamedIn(file.code),
    hasError: root.hasError,
  };
}

/** What a file defines and imports. Undefined for another language, or a text that cannot be parsed. */
export async function outlineOf(path: string, text: string): Promise<Outline | undefined> {
  const [language, grammar] = [languageOf(path), grammarOf(path)];
  if (!language || !grammar) return undefined;
  let [parsed, best]: [string, Outline | undefined] = [text, undefined];
  for (let depth = 0; depth <= MAX_MACRO_DEPTH; depth++) {
    const round = await withTree(grammar, parsed, (root) =>
      best && root.hasError
        ? undefined
        : {
            file: read(root, path, language, grammar, text),
            wrappers: language.wrappersIn?.(root, parsed) ?? [],
          },
    );
    best = round?.file ?? best;
    if (!round?.wrappers.length) break;
    parsed = blank(parsed, round.wrappers);
  }
  return best;
}
