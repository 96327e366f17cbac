import { posix } from 'node:path';
import { forEachChild, type ParsedScript, type SyntaxNode, type Word as WordNode, type WordPart } from 'unbash';
import { type Command, inputOf, type Word } from './command.ts';
import { replaced, substituted, trimmed } from './strings.ts';

const MAX_FIELDS = 256;
const MAX_VALUE_LENGTH = 100_000;
/** What `mktemp` is taken to print. */
export const TEMPORARY_NAME = '/tmp/tmp.XXXXXX';

export type Expander = {
  /** The values of a variable: several for an array, none where it is unknown. */
  lookUp(name: string): Word[] | undefined;
  /** Walks a substitution, and gives the command whose output it takes. */
  capture(script: ParsedScript | undefined): Command | undefined;
  /** Arithmetic may have changed the variables that it names. */
  calculate(expression: string): void;
  /** Counts work on this many pieces. False once there has been too much. */
  spend(pieces: number): boolean;
  /** Part of a word is left out. */
  cutShort(): void;
};

export const isPlain = ({ unknown, glob }: Word): boolean => !unknown && !glob;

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
    const pieces = expandPart(part, expander, quoted);
    if (!expander.spend(fields.length * pieces.length)) return [{ text: '$(…)', unknown: true }];
    if (fields.length * pieces.length > MAX_FIELDS) expander.cutShort();
    const used = fields.slice(0, Math.ceil(MAX_FIELDS / pieces.length));
    fields = used.flatMap((field) => pieces.map((piece) => concatenate(field, piece))).slice(0, MAX_FIELDS);
  }
  return fields;
}

export function concatenate(left: Word, right: Word): Word {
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
      const worked = workedOut(part, expander);
      if (worked !== undefined) return [{ text: worked }];
      const asItIs = !operation || (operation.type === 'Default' && !operation.operator.endsWith('+'));
      const understood = asItIs && !prefix && (!index || index.text === '@' || index.text === '*');
      return understood ? variableValue(parameter, text, expander, quoted) : [{ text, unknown: true }];
    }
    case 'CommandExpansion':
      return [outputOf(expander.capture(part.script), part.text)];
    default:
      if (part.type === 'ArithmeticExpansion') expander.calculate(part.text);
      captureWithin(part, expander);
      return [{ text: part.text, unknown: true }];
  }
}

/** An element of an array, or a known value with something cut off or replaced. */
function workedOut(
  { operation, prefix, parameter, index }: Extract<WordPart, { type: 'ParameterExpansion' }>,
  expander: Expander,
): string | undefined {
  const values = expander.lookUp(parameter);
  if (prefix || !values?.every(isPlain) || (index && !/^\d+$/.test(index.text))) return undefined;
  const text = values[Number(index?.text ?? 0)]?.text ?? '';
  if (!operation) return index && text;
  if (/[$`\\'"]/.test(operation.type === 'Remove' ? operation.operand.text : '')) return undefined;
  if (operation.type === 'Remove') return trimmed(text, operation.operator, operation.operand.value);
  if (operation.type !== 'Replace' || /[$`]/.test(operation.pattern.text + operation.replacement.text))
    return undefined;
  return replaced(text, operation.operator, operation.pattern.value, operation.replacement.value);
}

function variableValue(name: string, written: string, expander: Expander, quoted: boolean): Word[] {
  const values = expander.lookUp(name) ?? [{ text: written, unknown: true }];
  if (quoted || values.length > MAX_FIELDS) return values;
  return values.flatMap((value): Word | Word[] => {
    if (value.unknown) return value;
    return value.text
      .trim()
      .split(/\s+/, MAX_FIELDS + 1)
      .map((text) => ({ text, glob: value.glob || /[*?]/.test(text) }));
  });
}

function outputOf(source: Command | undefined, written: string): Word {
  if (source?.name === 'pwd') return source.cwd;
  if (source?.name === 'mktemp') return { text: TEMPORARY_NAME };
  if (source?.name === 'cat' && source.input !== undefined) return { text: source.input.trimEnd() };
  const name = source && nameFrom(source);
  return name ? { text: name } : { text: written, unknown: true, source };
}

/** What the usual ways of reshaping one file name print. */
function nameFrom(source: Command): string | undefined {
  const { name, args, words, pipedFrom } = source;
  const [first = '', second] = args;
  if (!words.every(isPlain)) return undefined;
  if (name === 'basename' && !first.startsWith('-')) return posix.basename(first, second);
  if (name === 'dirname' && args.length === 1 && first.includes('/')) return posix.dirname(first);
  const extended = /^-[Er]$/.test(first);
  if (name !== 'sed' || args.length !== (extended ? 2 : 1) || !pipedFrom?.words.every(isPlain)) return undefined;
  const input = inputOf(source);
  return input && !/\s/.test(input) ? substituted(args.at(-1) ?? '', input, extended) : undefined;
}

/** Walks every substitution below a node whose own value does not matter. */
export function captureWithin(node: SyntaxNode, expander: Expander): void {
  forEachChild(node, (child) => {
    if (child.type === 'Script') expander.capture(child);
    else if (expander.spend(1)) captureWithin(child, expander);
  });
}
