import type { Bearing } from '../../events/chance.ts';
import { isCode } from '../languages/names.ts';
import { differsInRemarks, isProse } from '../remarks.ts';
import { isTestFile, isTestSide } from '../tests/paths.ts';
import { type Definition, identifiersIn } from './definition.ts';
import { outlineOf } from './outline.ts';
import { isTestCode, nameOf } from './symbols.ts';

/** Ways into code that the graph does not follow. */
const INDIRECT =
  /subprocess|\b(?:spawn|exec|execa|fork)(?:File)?(?:Sync)?\(|Command(?:::new)?\(|[cC]lient\b|\b(?:request|fetch|getattr|import|import_module|emit|dispatch|invoke|inject)\(|\bpage\./;

/** To export a function is not to call it. To hand it to another, as in `on('tick', report)`, may be. */
const EXPORT_LIST = /(?:\bexports(?:\.\w+)? *=|\bexport(?: default)?) *(?:\{[\w\s,:]*\}|\w+ *(?:;|$))/gm;

/** Null is "no such file". */
export type TextChange = { path: string; before: string | null; after: string | null };

/** Each definition's own text, without that of the definitions inside it. */
async function textsIn(path: string, text: string): Promise<Map<string, [Definition, string]> | undefined> {
  const file = await outlineOf(path, text);
  if (!file || file.hasError) return undefined;
  const own = new Map(file.definitions.map((one) => [one, { text: '', from: one.start }]));
  for (const { parent, start, end } of file.definitions) {
    const outer = parent && own.get(parent);
    if (outer) Object.assign(outer, { text: outer.text + text.slice(outer.from, start), from: end });
  }
  const texts = new Map<string, [Definition, string]>();
  for (const [one, { text: head, from }] of own) {
    const key = `${one.kind} ${nameOf(one)}`;
    texts.set(key, [one, (texts.get(key)?.[1] ?? '') + head + text.slice(from, one.end)]);
  }
  return texts;
}

async function changedDefinitions({ path, before, after }: TextChange): Promise<Definition[] | undefined> {
  const [was, is] = [await textsIn(path, before ?? ''), await textsIn(path, after ?? '')];
  if (!was || !is) return undefined;
  return [...new Map([...was, ...is])].flatMap(([key, [definition]]) =>
    differsInRemarks(was.get(key)?.[1] ?? '', is.get(key)?.[1] ?? '') ? [] : definition,
  );
}

/** What these changes could do to the test that reaches these definitions. In doubt, they are near. */
export async function bearingOf(changes: TextChange[], reached: Definition[]): Promise<Bearing> {
  const real = changes.filter(
    ({ path, before, after }) => !isCode(path) || !differsInRemarks(before ?? '', after ?? ''),
  );
  if (real.length === 0) return 'inert';
  const code = reached.map((one) => (one.kind === 'file' ? one.code.replace(EXPORT_LIST, '') : one.code)).join('\n');
  const words = identifiersIn(code);
  const files = new Set(reached.map(({ path }) => path));
  const isFollowed = !INDIRECT.test(code) && reached.some((one) => !isTestSide(one.path) && !isTestCode(one));
  const mayRun = (one: Definition): boolean => {
    if (one.kind === 'test') return reached.some(({ path, name }) => path === one.path && name === one.name);
    if (!isFollowed || words.has(one.name) || isTestSide(one.path)) return true;
    // What runs on import, a decorated function, and a method that a library's base class may call.
    return one.kind === 'file' || /^\s*@/.test(one.code) || words.has(one.owner ?? '');
  };
  for (const change of real) {
    const { path } = change;
    if (isProse(path) || (isTestFile(path) && !files.has(path))) continue;
    const changed = isCode(path) ? await changedDefinitions(change) : undefined;
    if (!changed || changed.some(mayRun)) return 'near';
  }
  return 'apart';
}
