// Edits to a JSON file that leave every other byte alone, so that taking them out again gives the original back.
import { createScanner, findNodeAtLocation, getNodeValue, type Node, parseTree } from 'jsonc-parser';
import { parseJsonFile } from '../../base/text/json-file.ts';

export type JsonPath = (string | number)[];

function nodeAt(text: string, at: JsonPath): Node | undefined {
  const root = parseTree(text, undefined, { allowTrailingComma: true });
  return root && findNodeAtLocation(root, at);
}

export function valueAt(text: string, at: JsonPath): unknown {
  const node = nodeAt(text, at);
  return node && getNodeValue(node);
}

/** What a file that is empty, or holds only comments, needs at its end to take entries. Throws if it is not JSON. */
export function missingRoot(text: string): string {
  if (parseJsonFile(text) !== undefined) return '';
  const ending = text.includes('\r\n') ? '\r\n' : '\n';
  return `${text === '' || text.endsWith('\n') ? '' : ending}{}${ending}`;
}

const endOf = (node: Node): number => node.offset + node.length;

function render(
  text: string,
  depth: number,
  value: unknown,
  key?: string,
): { line: (depth: number) => string; entry: string } {
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const line = (level: number): string => (text.includes('\r\n') ? '\r\n' : '\n') + unit.repeat(level);
  const body = JSON.stringify(value, null, unit).replaceAll('\n', line(depth));
  return { line, entry: key === undefined ? body : `${JSON.stringify(key)}: ${body}` };
}

/** Adds an item to the list at `at`, or with `key` a property to the object there. */
export function addEntry(text: string, at: JsonPath, value: unknown, key?: string): string {
  const parent = nodeAt(text, at);
  const wanted = key === undefined ? 'array' : 'object';
  if (parent?.type !== wanted) throw new Error(`${at.length ? `"${at.join('.')}"` : 'it'} should be a JSON ${wanted}`);
  const { line, entry } = render(text, at.length + 1, value, key);
  const last = parent.children?.at(-1);
  if (last) return `${text.slice(0, endOf(last))},${line(at.length + 1)}${entry}${text.slice(endOf(last))}`;
  const start = parent.offset + 1;
  return `${text.slice(0, start)}${line(at.length + 1)}${entry}${line(at.length)}${text.slice(start)}`;
}

export function replaceValue(text: string, at: JsonPath, value: unknown): string {
  const node = nodeAt(text, at);
  return node ? text.slice(0, node.offset) + render(text, at.length, value).entry + text.slice(endOf(node)) : text;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

export function removeEntry(text: string, at: JsonPath): string {
  const value = nodeAt(text, at);
  const node = value?.parent?.type === 'property' ? value.parent : value;
  const siblings = node?.parent?.children;
  if (!node || !siblings) return text;
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(text, previous ?? node);
  const head = text.slice(0, node.offset);
  // A line comment before the entry still needs the line break that ends it.
  const start = /\/\/[^\n"]*\r?\n[ \t]*$/.test(head) ? node.offset : head.replace(/\r?\n[ \t]*$/, '').length;
  if (previous && comma !== undefined)
    return text.slice(0, comma) + text.slice(comma + 1, Math.max(start, comma + 1)) + text.slice(endOf(node));
  const rest = comma === undefined ? text.slice(endOf(node)) : text.slice(endOf(node), comma) + text.slice(comma + 1);
  // With its only entry goes the line break that addEntry put before the closing bracket.
  const closing = siblings.length === 1 ? /^\r?\n[ \t]*/ : /^/;
  return text.slice(0, start) + rest.replace(closing, '');
}
