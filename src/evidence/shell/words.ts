import { forEachChild, type ParsedScript, type SyntaxNode, type Word as WordNode, type WordPart } from 'unbash';
import type { Command, Word } from './command.ts';

const MAX_FIELDS = 64;
const MAX_VALUE_LENGTH = 100_000;

export type Expander = {
  /** The values of a variable: several for an array, none where it is unknown. */
  lookUp(name: string): Word[] | undefined;
  /** Walks a substitution, and gives the command whose output it takes. */
  capture(script: ParsedScript | undefined): Command | undefined;
};

/** The arguments that one written word becomes. With `whole`, as in an assignment, it is never split. */
export function expandWord(node: WordNode, expander: Expander, whole = false): Word[] {
  const words = node.parts ? expandParts(node.parts, expander, whole) : [{ text: node.value }];
  // A quoted tilde names a file called `~`.
  const quotedTilde = node.value.startsWith('~') && !node.text.startsWith('~');
  return quotedTilde && /^~\/?$/.test(node.value) ? [{ text: './~' }] : words;
}

export function expandParts(parts: readonly WordPart[], expander: Expander, quoted: boolean): Word[] {
  let fields: Word[] = [{ text: '' }];
  for (const part of parts) {
    const pieces = expandPart(part, expander, quoted).slice(0, MAX_FIELDS);
    fields = fields.flatMap((field) => pieces.map((piece) => concatenate(field, piece))).slice(0, MAX_FIELDS);
  }
  return fields;
}

function concatenate(left: Word, right: Word): Word {
  if (left.text === '') return right;
  if (right.text === '') return left;
  if (left.text.length + right.text.length > MAX_VALUE_LENGTH) return { text: left.text, unknown: true };
  return { text: left.text + right.text, glob: left.glob || right.glob, unknown: left.unknown || right.unknown };
}

function expandPart(part: WordPart, expander: Expander, quoted: boolean): Word[] {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [{ text: part.value }];
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandParts(part.parts, expander, true);
    case 'Glob':
    case 'ExtendedGlob':
      captureWithin(part, expander);
      return [{ text: part.text, glob: true }];
    case 'BraceExpansion': {
      captureWithin(part, expander);
      const plain = /^\{[^{}$`'"\\]*,[^{}$`'"\\]*\}$/.test(part.text.slice(0, 2000));
      if (!plain) return [{ text: part.text, unknown: true }];
      return part.text
        .slice(1, -1)
        .split(',')
        .map((text) => ({ text, glob: /[*?]/.test(text) }));
    }
    case 'SimpleExpansion':
      return variableValue(part.text.slice(1), part.text, expander, quoted);
    case 'ParameterExpansion': {
      const { operation, prefix, parameter, index, text } = part;
      captureWithin(part, expander);
      const asItIs = !operation || (operation.type === 'Default' && !operation.operator.endsWith('+'));
      const understood = asItIs && !prefix && (!index || index.text === '@' || index.text === '*');
      return understood ? variableValue(parameter, text, expander, quoted) : [{ text, unknown: true }];
    }
    case 'CommandExpansion':
      return [outputOf(expander.capture(part.script), part.text)];
    default:
      captureWithin(part, expander);
      return [{ text: part.text, unknown: true }];
  }
}

function variableValue(name: string, written: string, expander: Expander, quoted: boolean): Word[] {
  const values = expander.lookUp(name) ?? [{ text: written, unknown: true }];
  if (quoted) return values;
  return values.flatMap((value): Word | Word[] => {
    if (value.unknown) return value;
    return value.text
      .trim()
      .split(/\s+/, MAX_FIELDS)
      .map((text) => ({ text, glob: value.glob || /[*?]/.test(text) }));
  });
}

function outputOf(source: Command | undefined, written: string): Word {
  if (source?.name === 'pwd') return source.cwd;
  if (source?.name === 'mktemp') return { text: '/tmp/tmp.XXXXXX' };
  if (source?.name === 'cat' && source.input !== undefined) return { text: source.input.trimEnd() };
  return { text: written, unknown: true, source };
}

/** Walks every substitution below a node whose own value does not matter. */
export function captureWithin(node: SyntaxNode, expander: Expander): void {
  forEachChild(node, (child) => {
    if (child.type === 'Script') expander.capture(child);
    else captureWithin(child, expander);
  });
}
