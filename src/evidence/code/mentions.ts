import { languageOf } from '../languages/registry.ts';
import type { Definition } from './definition.ts';

/** The first use of a name in some code. A call counts at its closing bracket, so `f(g())` has g before f. */
export type Mention = {
  at: number;
  start: number;
  called: boolean;
  onSelf: boolean;
  /** The later calls of the same name. */
  again?: Mention[];
};

/** `names` stand alone; `qualified` ones follow a dot or `::`. */
export type Mentions = { names: Map<string, Mention>; qualified: Map<string, Mention> };

const MAX_CALLS_OF_A_NAME = 20;
const TOKEN = /[()]|(\.\.\.?|\.\s{0,40}|::)?(#?[\p{L}_$][\p{L}\d_$]*)/gu;
const CALL = /^(?:!|(?:::)?<[^()<>\n]{1,80}>)?\(/;

/** To list a name for export is not to use it. */
function codeThatRuns({ kind, code }: Definition): string {
  if (kind !== 'file') return code;
  return exportLists(code).reduce(
    (rest, { start, end }) => rest.slice(0, start) + ' '.repeat(end - start) + rest.slice(end),
    code,
  );
}

export function mentionsIn(definition: Definition): Mentions {
  const code = codeThatRuns(definition);
  const hasDottedModules = languageOf(definition.path)?.hasDottedModules;
  const found: Mentions = { names: new Map(), qualified: new Map() };
  const open: (Mention | undefined)[] = [];
  let [callee, previous]: [Mention | undefined, string] = [undefined, ''];
  for (const { 0: token, 1: prefix = '', 2: name, index } of code.matchAll(TOKEN)) {
    if (name === undefined) {
      const closed = token === ')' ? open.pop() : void open.push(callee);
      if (closed) closed.at = index;
      callee = undefined;
      continue;
    }
    const end = index + token.length;
    const next = code.charAt(end);
    const called = next === '(' || ('!:<'.includes(next) && CALL.test(code.slice(end, end + 90)));
    const mention: Mention = { at: index, start: index, called, onSelf: /^(?:this|self|cls|Self)$/.test(previous) };
    const dotted = prefix.trimEnd() === '.';
    const note = (known: Map<string, Mention>): void => {
      const first = known.get(name);
      if (!first || (called && !first.called)) known.set(name, mention);
      else if (called && first !== mention) {
        first.again ??= [];
        if (first.again.length < MAX_CALLS_OF_A_NAME) first.again.push(mention);
      }
    };
    if (dotted || prefix === '::') note(found.qualified);
    // `import a.b` is used as `a.b.f()`.
    if (!dotted || (hasDottedModules && next === '.')) note(found.names);
    if (called) callee = mention;
    previous = name;
  }
  return found;
}

/** The index just past the bracket that closes the one at `open`. For code whose strings are blanked out. */
export function pastBracket(code: string, open: number): number {
  let depth = 0;
  for (let at = open; at < code.length; at++) {
    const char = code.charAt(at);
    if ('([{'.includes(char)) depth++;
    else if (')]}'.includes(char) && --depth <= 0) return at + 1;
  }
  return code.length;
}

/** Where top-level statements list names for export: `export { a }` and `module.exports = { a }`. */
export const exportLists = (code: string): { start: number; end: number }[] =>
  [...code.matchAll(/\b(?:export\s*|module\.exports\s*=\s*(?:Object\.freeze\()?)\{/g)].map(({ index, 0: opening }) => ({
    start: index,
    end: pastBracket(code, index + opening.length - 1),
  }));

const RENAMING = /(?<![\w$])([\w$]+)(\s+as\s+|\s*:\s*)([\w$]+)/g;

/** The inner name for each outer one that differs from it. */
export const renamedIn = (code: string): Map<string, string> =>
  new Map(
    exportLists(code)
      .flatMap(({ start, end }) => [...code.slice(start, end).matchAll(RENAMING)])
      .map(([, left = '', link = '', right = '']) => (link.includes(':') ? [left, right] : [right, left])),
  );
