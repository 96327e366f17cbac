import type { Definition } from '../../evidence/code/definition.ts';
import { type CodeGraph, codeGraph } from '../../evidence/code/graph.ts';
import type { Sources } from '../../evidence/code/resolve.ts';
import { isTestFile, isTestSide } from '../../evidence/tests/paths.ts';
import { type Counts, namesIn, partsOf, scorer, termCounter } from './relevance.ts';

const MAX = { parsed: 20, definers: 2, matches: 6, tests: 3, symbols: 4, used: 4, excerptLines: 80 };
const USUAL_LENGTH = { file: 10_000, definition: 600, name: 40 };
const CODE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|scala|rb|php|swift|cs|[ch](?:pp)?|cc|exs?|dart|lua|sql|sh|vue|svelte|proto|graphql|prisma)$/i;
const TEXT = /\.(?:md|json|ya?ml|toml|html|css|txt)$/;
/** Code that only shows or measures the rest. */
const ASIDE = /(?:^|\/)(?:docs?|examples?|samples?|bench(?:es|marks?)?)\//;

/** A file that the task seems to concern, with the parts of it that matter. */
export type Touched = { path: string; symbols: string[]; why: string; excerpt: string };

type Match = { path: string; score: number; isNamed: boolean; inText: Counts };
/** `defines` is a name in the task that the file defines. */
type Examined = Match & { definitions: Definition[]; defines?: Definition };
type Search = { graph: CodeGraph; names: Set<string>; count(text: string): Counts; score: ReturnType<typeof scorer> };

const symbolOf = ({ owner, name }: Definition): string => (owner ? `${owner}.${name}` : name);
const firstLines = (text: string): string => text.split('\n', MAX.excerptLines).join('\n');
const byScore = (a: { score: number }, b: { score: number }): number => b.score - a.score;
const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

async function excerptOf({ graph, count }: Search, path: string, definitions: Definition[]): Promise<string> {
  const text = (await graph.outline(path))?.text ?? graph.sources.read(path) ?? '';
  const lines = text.split('\n');
  if (lines.length <= MAX.excerptLines) return text;
  if (definitions.length)
    return definitions.map(({ start, end }) => firstLines(text.slice(start, end))).join('\n...\n');
  const first = Math.max(0, lines.findIndex((line) => count(line).found.size) - 5);
  return lines.slice(first, first + MAX.excerptLines).join('\n');
}

/** Every file that holds a term of the task, by its text and its path, best first. */
function matchFiles(task: string, sources: Sources): { search: Search; matches: Match[] } {
  const count = termCounter(task);
  const words = new Set(task.split(/[\s`'"(),:;]+/).map((word) => word.replace(/^\.\/|[.?!]$/g, '')));
  const files = sources.paths.flatMap((path) => {
    const isNamed = words.has(path) || words.has(nameOf(path));
    const text = CODE.test(path) || (isNamed && TEXT.test(path)) ? sources.read(path) : undefined;
    return text === undefined ? [] : { path, isNamed, inText: count(text) };
  });
  const score = scorer(files.map(({ inText }) => inText));
  const matches = files
    .map((file) => {
      const byPath = score(count(file.path.replace(/\.\w+$/, '')), USUAL_LENGTH.name);
      return {
        ...file,
        score: (score(file.inText, USUAL_LENGTH.file) + 2 * byPath) * (ASIDE.test(file.path) ? 0.5 : 1),
      };
    })
    .filter((file) => file.isNamed || file.score > 0)
    .sort((a, b) => Number(b.isNamed) - Number(a.isNamed) || byScore(a, b));
  return { search: { graph: codeGraph(sources), names: namesIn(task), count, score }, matches };
}

/** A file gains by its best definition: words that stand together in one function say more than scattered ones. */
async function examine({ graph, names, count, score }: Search, match: Match): Promise<Examined> {
  const outline = await graph.outline(match.path);
  const kinds = isTestFile(match.path) ? ['test'] : ['function', 'type', 'variable'];
  const ranked = (outline?.definitions ?? [])
    .filter(({ kind, inline }) => kinds.includes(kind) && (kind === 'test' || !inline))
    .map((definition) => ({
      definition,
      isNamed: names.has(definition.name),
      score:
        2 * score(count(definition.name), USUAL_LENGTH.name) +
        score(count(outline?.text.slice(definition.start, definition.end) ?? ''), USUAL_LENGTH.definition),
    }))
    .filter((found) => found.isNamed || found.score > 0)
    .sort((a, b) => Number(b.isNamed) - Number(a.isNamed) || byScore(a, b));
  const [best] = ranked;
  // Overloads share a name, and the last of them has the body.
  const distinct = new Map<string, Definition>();
  for (const { definition } of ranked.filter((found) => found.isNamed || found.score >= (best?.score ?? 0) / 2)) {
    const known = distinct.get(symbolOf(definition));
    if (!known || known.start < definition.start) distinct.set(symbolOf(definition), definition);
  }
  const defines = best?.isNamed ? best.definition : undefined;
  return {
    ...match,
    score: match.score + (best?.score ?? 0) / 2,
    definitions: [...distinct.values()].slice(0, MAX.symbols),
    defines,
  };
}

async function bestOf(search: Search, matches: Match[], limit: number): Promise<Examined[]> {
  // A name that is used everywhere says little about where it is defined, so those files are looked at too.
  const declares = new RegExp(
    `\\b(?:def|class|function|func(?: \\([^()]{0,80}\\))?|fn|struct|enum|trait|interface|type|const) (?:${[...search.names].join('|').replaceAll('$', '\\$')})\\b`,
  );
  const declaring = search.names.size
    ? matches.slice(MAX.parsed).filter(({ path }) => declares.test(search.graph.sources.read(path) ?? ''))
    : [];
  const examined: Examined[] = [];
  for (const match of [...matches.slice(0, MAX.parsed), ...declaring.slice(0, MAX.matches)])
    examined.push(await examine(search, match));
  // A name that many files define, such as `run`, points at none of them.
  const pointsAt = ({ defines }: Examined): boolean =>
    !!defines && examined.filter((other) => other.defines?.name === defines.name).length <= MAX.definers;
  examined.sort(
    (a, b) => Number(b.isNamed) - Number(a.isNamed) || Number(pointsAt(b)) - Number(pointsAt(a)) || byScore(a, b),
  );
  const best = Math.max(0, ...examined.map(({ score }) => score));
  return examined.filter(({ isNamed, defines, score }) => isNamed || defines || score >= best / 3).slice(0, limit);
}

function reasonFor(task: string, { count }: Search, { path, isNamed, defines, inText }: Examined): string {
  if (isNamed) return 'named in the task';
  if (defines) return `defines ${defines.name}`;
  const held = new Set([...inText.found.keys(), ...count(path).found.keys()]);
  const parts = new Set(task.split(/[^\p{L}\d]+/u).flatMap(partsOf));
  const words = [...parts].filter((word) => [...count(word).found.keys()].some((term) => held.has(term)));
  return `matches ${words.slice(0, 4).join(', ') || 'a name in the task'}`;
}

/** The code that best matches the task, what that code uses, and its tests. Tests are ranked apart, as they repeat a task's words most. */
export async function touchedBy(task: string, sources: Sources): Promise<Touched[]> {
  const { search, matches } = matchFiles(task, sources);
  const describe = async (path: string, definitions: Definition[], why: string): Promise<Touched> => ({
    path,
    symbols: definitions.map(symbolOf),
    why,
    excerpt: await excerptOf(search, path, definitions),
  });
  const code = await bestOf(
    search,
    matches.filter(({ path, isNamed }) => isNamed || !isTestSide(path)),
    MAX.matches,
  );
  const tests = await bestOf(
    search,
    matches.filter(({ path, isNamed }) => !isNamed && isTestFile(path)),
    MAX.tests,
  );

  const touched: Touched[] = [];
  for (const match of code) touched.push(await describe(match.path, match.definitions, reasonFor(task, search, match)));
  const starts = code.flatMap(({ path, definitions }) => (isTestFile(path) ? [] : definitions));
  for (const { definition, from } of await search.graph.reach(starts, starts.length + 60)) {
    const { path, kind } = definition;
    const isNew = kind !== 'file' && !touched.some((known) => known.path === path);
    if (from && isNew && touched.length < code.length + MAX.used)
      touched.push(await describe(path, [definition], `used by ${symbolOf(from.definition) || from.definition.path}`));
  }
  for (const match of tests)
    touched.push(await describe(match.path, match.definitions, reasonFor(task, search, match)));
  return touched;
}
