import { languageOf } from '../languages/registry.ts';
import type { Definition } from './definition.ts';
import { exportLists } from './export-lists.ts';

/** The first use of a name in some code. A call counts at its closing bracket, so `f(g())` has g before f. */
export type Mention = { at: number; start: number; called: boolean; onSelf: boolean };

/** `names` stand alone; `qualified` ones follow a dot or `::`. */
export type Mentions = { names: Map<string, Mention>; qualified: Map<string, Mention> };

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
    const mention = { at: index, start: index, called, onSelf: /^(?:this|self|cls|Self)$/.test(previous) };
    const dotted = prefix.trimEnd() === '.';
    const note = (known: Map<string, Mention>): void => {
      if (!known.has(name) || (called && !known.get(name)?.called)) known.set(name, mention);
    };
    if (dotted || prefix === '::') note(found.qualified);
    // `import a.b` is used as `a.b.f()`.
    if (!dotted || (hasDottedModules && next === '.')) note(found.names);
    if (called) callee = mention;
    previous = name;
  }
  return found;
}
