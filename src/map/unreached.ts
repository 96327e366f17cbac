import { groupBy } from '../code/graph.ts';
import { type Definition, type Outline, wordsOf } from '../code/outline.ts';
import { isRoutine, nameOf } from '../code/symbols.ts';
import { languageOf } from '../syntax/language.ts';
import { isAside } from './sources.ts';
import type { Survey } from './survey.ts';

/** `doubt` says how it might run all the same. */
export type Unreached = { definition: Definition; doubt?: string };

const CALLS_BY_NAME =
  /\b(?:getattr|globals|locals|eval|MethodByName|getMethod|getDeclaredMethod)\(|\w\[[A-Za-z_$][\w$.]{0,60}(?:\[\d\])?\](?:\?\.)?\(/;
const LOADS_BY_NAME =
  /\b(?:import_module|__import__|forName|ServiceLoader\.load)\(|\b(?:require|import)\((?:[\w`]|[^)\n]{0,80}\+)/;

const familyOf = (path: string): string | undefined => languageOf(path)?.replace(/typescript|tsx/, 'javascript');

/** Where reached code matches, by file. Go's `f[T](x)` is no dynamic call. */
function sitesOf(pattern: RegExp, { reached }: Survey): Map<string, string> {
  const sites = new Map<string, string>();
  for (const { path, code, line } of reached.keys()) {
    const match = sites.has(path) ? null : pattern.exec(code);
    if (match && !(path.endsWith('.go') && match[0].includes('[')))
      sites.set(path, `${path}:${line + code.slice(0, match.index).split('\n').length - 1}`);
  }
  return sites;
}

function doubter(survey: Survey, files: Outline[]): (definition: Definition) => string | undefined {
  const { graph, reached } = survey;
  const running = new Set([...reached.keys()].map(({ path }) => path));
  const types = new Map([...reached.keys()].filter(({ kind }) => kind === 'type').map((type) => [type.name, type]));
  const [calls, loads] = [sitesOf(CALLS_BY_NAME, survey), [...sitesOf(LOADS_BY_NAME, survey)]];
  const quoted = new Map<string, string>();
  for (const { path, text, imports } of files.filter((file) => running.has(file.path))) {
    for (const [, name = ''] of text.matchAll(/["'`](\w{3,80})["'`](?!,\s*$)/gm)) quoted.set(name, path);
    const site = /python|script|tsx/.test(languageOf(path) ?? '') ? calls.get(path) : undefined;
    const wholeModules = imports.flatMap(({ from, name }) => [...(name === '*' ? [from] : []), `${from}.${name}`]);
    for (const other of site ? wholeModules.flatMap((module) => graph.resolve(path, module)) : [])
      if (site && !calls.has(other)) calls.set(other, site);
  }
  const anyCall = [...calls];
  return ({ path, name, owner, code }) => {
    const inFamily = ([other]: [string, string]): boolean => familyOf(other) === familyOf(path);
    const type = types.get(owner ?? '');
    const call = calls.get(path) ?? (type && anyCall.find(inFamily)?.[1]);
    const load = running.has(path) ? undefined : loads.find(inFamily)?.[1];
    if (call) return `${call} calls by a computed name`;
    if (load) return `${load} loads code by a computed name`;
    if (/^(?:@(?!staticmethod|classmethod|property)|#\[(?!inline|allow|must_use|cfg))/.test(code))
      return 'its decorator may hand it to a framework';
    if (
      type &&
      (path.endsWith('.go') ? /^\p{Lu}/u.test(name) : /\b(?:extends|implements)\b|^class \w+\(/m.test(type.code))
    )
      return 'it may be called through an interface or a base class';
    return quoted.has(name) ? `its name is in a string in ${quoted.get(name)}` : undefined;
  };
}

/** The functions that no entry point leads to, in the languages that the entry points use. */
export async function unreachedCode(survey: Survey): Promise<Unreached[]> {
  const { graph, reached, starts } = survey;
  const families = new Set(starts.map(({ path }) => familyOf(path)));
  const running = new Set([...reached.keys()].map(({ path }) => path));
  const paths = graph.sources.paths.filter(
    (path) => families.has(familyOf(path)) && (running.has(path) || !isAside(path)),
  );
  const files = (await Promise.all(paths.map(graph.outline))).flatMap((file) => file ?? []);
  const doubtOf = doubter(survey, files);
  return files.flatMap(({ definitions }) => {
    // Overloads, and a getter with its setter, share a name.
    const twins = [...groupBy(definitions.filter(isRoutine), nameOf).values()];
    const found = twins.flatMap((same): Unreached[] =>
      same.some((one) => reached.has(one))
        ? []
        : same.slice(-1).map((definition) => ({ definition, doubt: doubtOf(definition) })),
    );
    // What a function in doubt uses is in doubt as well.
    const doubted = found.filter(({ doubt }) => doubt);
    const byName = groupBy(found, ({ definition }) => definition.name);
    for (const { definition, doubt } of doubted) {
      for (const used of [...wordsOf(definition.code)].flatMap((word) => byName.get(word) ?? []))
        if (!used.doubt) doubted.push(Object.assign(used, { doubt }));
    }
    return found;
  });
}
