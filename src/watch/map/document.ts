import { Lexer, Tokenizer, type Tokens } from 'marked';
import { UserError } from '../../base/system/errors.ts';
import { asObject, parseJson } from '../../base/text/json.ts';
import { withoutMark } from '../../base/text/plain.ts';
import { isCode } from '../../evidence/languages/names.ts';
import { MAP_PATH } from './path.ts';

const VERSION = 1;
export const DEFAULT_MAX_WORDS = 2000;
export const GAP = '_TODO:';

const HEADER = /<!-- stopdigging map\b([\s\S]*?)-->/;
/** A stage's list of code. Only `Covers` may name whole files and folders. */
export const LIST_LINE = /^ {0,3}[-*+] +(?:\*\*)?(Code|Helpers|Covers)(?::\*\*|\*\*:|:)/i;
const SPAN_OR_SYMBOL = /`([^`]{1,400})`|(?<![\w./:#@([-])([\w@][\w@./-]{0,300}#[\w$]+(?:\.[\w$]+)?)/g;

export type Header = { entries: string[]; maxWords: number };

/** `path#name`, or a file or folder. `line` counts from 1. */
export type Reference = { text: string; path: string; name?: string; line: number; list?: string };

/** A heading with a list of code under it. It runs from `line` to `end`, both from 1. */
export type Stage = { title: string; line: number; end: number; references: Reference[]; prose: string };

export type MapDocument = {
  /** Absent in a document that was never drafted. */
  header?: Header;
  lines: string[];
  purpose?: string;
  stages: Stage[];
  references: Reference[];
  /** Other code spans in the prose: the names of variables, as a rule. */
  terms: { text: string; line: number }[];
  /** The lines that are still to be written. */
  gaps: number[];
  /** How many words it has, without the diagram and comments. */
  words: number;
};

const headerLine = (header: Header): string =>
  `<!-- stopdigging map ${JSON.stringify({ version: VERSION, ...header }).replaceAll('>', '\\u003e')} -->`;

export const withHeader = (text: string, header: Header): string =>
  HEADER.test(text) ? text.replace(HEADER, () => headerLine(header)) : `${headerLine(header)}\n${text}`;

export const hasHeader = (text: string): boolean => text.includes('<!-- stopdigging map');

function headerIn(text: string): Header | undefined {
  if (!hasHeader(text)) return undefined;
  const { version, entries, maxWords } = asObject(parseJson(HEADER.exec(text)?.[1] ?? ''));
  if (typeof version === 'number' && version > VERSION)
    throw new UserError(`${MAP_PATH} has format ${version}, from a newer stopdigging.`, 'Update stopdigging.');
  const isList = Array.isArray(entries) && entries.length > 0 && entries.every((entry) => typeof entry === 'string');
  if (version === VERSION && isList && typeof maxWords === 'number' && maxWords > 0) return { entries, maxWords };
  throw new UserError(
    `The "stopdigging map" comment in ${MAP_PATH} cannot be read.`,
    `Make it like this one: ${headerLine({ entries: ['src/main.py'], maxWords: DEFAULT_MAX_WORDS })}`,
  );
}

/** Sees no nesting, so that any text is read in linear time. Of HTML it knows only comments. */
class FlatTokenizer extends Tokenizer {
  override list = (): undefined => undefined;
  override blockquote = (): undefined => undefined;
  override table = (): undefined => undefined;
  override lheading = (): undefined => undefined;
  override def = (): undefined => undefined;
  override html(source: string): Tokens.HTML | undefined {
    return source.startsWith('<!--') ? super.html(source) : undefined;
  }
}

/** The lines as a reader sees them: comments and fenced blocks are emptied, however far they are indented. */
function visible(lines: string[]): string[] {
  const shown = [...lines];
  const source = lines.map((line) => line.trim()).join('\n');
  let start = 0;
  for (const { type, raw } of new Lexer({ tokenizer: new FlatTokenizer() }).blockTokens(source)) {
    if (type === 'code' || type === 'html') {
      const end = start + raw.trimEnd().split('\n').length;
      const last = lines[end - 1] ?? '';
      shown.fill('', start, end);
      if (type === 'html' && last.includes('-->')) shown[end - 1] = last.slice(last.indexOf('-->') + 3);
    }
    start += raw.split('\n').length - 1;
  }
  return shown;
}

function referenceOf(text: string, line: number, list?: string): Reference | undefined {
  const [, path = text, name] = /^(.+?\.\w+)#(\S+?)(?:\(\))?$/.exec(text) ?? [];
  const clean = path.replace(/^\.\/(?=.)/, '');
  if (name && isCode(path) && !/^L\d+/.test(name) && !path.includes('://'))
    return { text, path: clean, name: name.replaceAll('::', '.'), line, list };
  return list && !name && (text.includes('/') || isCode(text) || list === 'covers')
    ? { text, path: clean, line, list }
    : undefined;
}

/** Throws only where the header is damaged or too new. */
export function parseMap(text: string): MapDocument {
  const lines = withoutMark(text).split(/\r\n?|\n/);
  const map: MapDocument = { header: headerIn(text), lines, stages: [], references: [], terms: [], gaps: [], words: 0 };
  const sections: Stage[] = [];
  let list: string | undefined;
  for (const [index, content] of visible(lines).entries()) {
    const line = index + 1;
    const title = /^#{1,6}\s+(\S.*)/.exec(content)?.[1];
    if (title)
      sections.push({ title: title.replace(/^\d+\.\s*/, '').trim(), line, end: line, references: [], prose: '' });
    const section = sections.at(-1);
    // A list that a formatter has wrapped goes on in indented lines.
    list = LIST_LINE.exec(content)?.[1]?.toLowerCase() ?? (/^\s+\S/.test(content) ? list : undefined);
    map.words += content.split(/\s+/).filter((word) => /[\p{L}\d]/u.test(word)).length;
    const isGap = content.includes(GAP);
    if (isGap) map.gaps.push(line);
    for (const [, span, bare] of content.matchAll(SPAN_OR_SYMBOL)) {
      const reference = referenceOf(span ?? bare ?? '', line, list);
      if (reference) for (const known of [map.references, section?.references]) known?.push(reference);
      else if (span) map.terms.push({ text: span, line });
    }
    if (!section || !content.trim()) continue;
    section.end = line;
    if (!title && !isGap && !list && !/^(?:[-*+] |>)/.test(content)) section.prose += `${content.trim()} `;
  }
  map.stages = sections.filter(({ references }) => references.some((reference) => reference.list));
  const opening = sections.find(
    (section) => !map.stages.includes(section) && section.line < (map.stages[0]?.line ?? Infinity) && section.prose,
  );
  map.purpose =
    opening?.prose
      .replace(/^\W*Purpose\W*/, '')
      .split(/(?<=[.!?])\s/, 1)[0]
      ?.trim() || undefined;
  return map;
}
