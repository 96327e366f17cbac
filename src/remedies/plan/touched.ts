import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, runGit } from '../../base/system/git.ts';
import type { Env } from '../../base/system/host.ts';
import { decodeText } from '../../base/text/encoding.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import { type CodeGraph, codeGraph } from '../../evidence/code/graph.ts';
import type { Sources } from '../../evidence/code/resolve.ts';
import { isTestFile } from '../../evidence/tests/paths.ts';
import { inspect } from '../../store/changes/work-tree.ts';

const MAX = { files: 20_000, fileBytes: 300_000, terms: 40, matches: 8, symbols: 4, used: 6, excerptLines: 80 };
const CODE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|scala|rb|php|swift|cs|[ch](?:pp)?|cc|exs?|dart|lua|sql|sh|vue|svelte|proto|graphql|prisma)$/i;
const NOT_OURS = /(?:^|\/)(?:node_modules|vendor|dist|target|venv|__pycache__|\.[^/]+)(?:\/|$)|\.min\.js$/;
const COMMON = new Set(
  'the and let for with that this from into when then than should must can not are all any its our has have also each add make fix use new change update support implement code file function work need please'.split(
    ' ',
  ),
);

/** A file that the task seems to concern, with the parts of it that matter. */
export type Touched = { path: string; symbols: string[]; why: string; excerpt: string };

function walk(root: string): string[] {
  const [files, folders] = [[] as string[], ['']];
  for (const folder of folders) {
    if (files.length + folders.length > MAX.files) break;
    try {
      for (const entry of readdirSync(join(root, folder), { withFileTypes: true }))
        if (!NOT_OURS.test(entry.name))
          (entry.isDirectory() ? folders : files).push(folder ? `${folder}/${entry.name}` : entry.name);
    } catch {
      // A folder that cannot be read holds nothing for the plan.
    }
  }
  return files;
}

/** The files that git does not ignore. Links, large files and binary ones read as nothing. */
export function sourcesIn(root: string, env: Env): Sources {
  const listing = runGit(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: root, env });
  const all = listing.status === 0 ? [...new Set(entriesOf(listing.stdout.toString()))] : walk(root);
  function read(path: string): string | undefined {
    try {
      const stats = inspect(root, path);
      const text =
        stats?.isFile() && stats.size <= MAX.fileBytes ? decodeText(readFileSync(join(root, path))) : undefined;
      return text?.includes('\0') ? undefined : text?.replace(/\r\n?/g, '\n');
    } catch {
      return undefined;
    }
  }
  return { paths: all.filter((path) => !NOT_OURS.test(path)).slice(0, MAX.files), read };
}

/** "applyDiscounts()" reads " apply discounts ". */
const spaced = (text: string): string => ` ${text.replace(/(?<=[a-z])(?=[A-Z])|[^\p{L}\d]+/gu, ' ').toLowerCase()}`;

function termsOf(task: string): string[] {
  const words = spaced(task)
    .split(' ')
    .filter((word) => word.length > 2 && !COMMON.has(word));
  return [...new Set(words.map((word) => word.replace(/(?<=.{4})(?:ing|ed|es|s)$/, '')))].slice(0, MAX.terms);
}

/** A term must start a word: "fault" is not in "default". */
function termsIn(text: string, terms: readonly string[]): string[] {
  const words = spaced(text);
  return terms.filter((term) => words.includes(` ${term}`));
}

const symbolOf = ({ owner, name }: Definition): string => (owner ? `${owner}.${name}` : name);
const firstLines = (text: string): string => text.split('\n', MAX.excerptLines).join('\n');

async function excerptOf(graph: CodeGraph, path: string, definitions: Definition[], terms: string[]): Promise<string> {
  const text = (await graph.outline(path))?.text ?? graph.sources.read(path) ?? '';
  const lines = text.split('\n');
  if (lines.length <= MAX.excerptLines) return text;
  if (definitions.length)
    return definitions.map(({ start, end }) => firstLines(text.slice(start, end))).join('\n...\n');
  const first = Math.max(0, lines.findIndex((line) => termsIn(line, terms).length) - 5);
  return lines.slice(first, first + MAX.excerptLines).join('\n');
}

/** The files whose names and text best match the task's rarer words, and then what their matching parts use. */
export async function touchedBy(task: string, sources: Sources): Promise<Touched[]> {
  const terms = termsOf(task);
  const named = new Set(task.split(/[\s`'"(),:;]+/).map((word) => word.replace(/^\.\/|[.?!]$/g, '')));
  const files = sources.paths.flatMap((path) => {
    const isNamed = named.has(path) || named.has(path.slice(path.lastIndexOf('/') + 1));
    const text =
      CODE.test(path) || (isNamed && /\.(?:md|json|ya?ml|toml|html|css|txt)$/.test(path))
        ? sources.read(path)
        : undefined;
    return text === undefined
      ? []
      : { path, isNamed, inText: termsIn(text, terms), inPath: termsIn(path, terms), size: text.length };
  });
  const rarity = new Map(
    terms.map((term) => [
      term,
      Math.log(1 + files.length / (1 + files.filter(({ inText }) => inText.includes(term)).length)),
    ]),
  );
  const weight = (found: string[]): number => found.reduce((sum, term) => sum + (rarity.get(term) ?? 0), 0);
  // A long file holds most words by chance.
  const ranked = files
    .map((file) => ({
      ...file,
      score:
        (weight(file.inText) / Math.max(1, Math.log2(file.size / 2000)) + 2 * weight(file.inPath)) *
        (isTestFile(file.path) ? 0.6 : 1),
    }))
    .sort((a, b) => Number(b.isNamed) - Number(a.isNamed) || b.score - a.score);
  const best = Math.max(0, ...ranked.slice(0, 100).map(({ score }) => score));
  const matches = ranked
    .filter(({ isNamed, score }) => isNamed || (score > 0 && score >= best / 3))
    .slice(0, MAX.matches);

  const graph = codeGraph(sources);
  const touched: Touched[] = [];
  const starts: Definition[] = [];
  for (const { path, isNamed, inText, inPath } of matches) {
    const outline = await graph.outline(path);
    const definitions = (outline?.definitions ?? [])
      .filter(({ kind }) => kind === 'function' || kind === 'type' || kind === 'variable')
      .map((definition) => ({
        definition,
        score: 2 * weight(termsIn(definition.name, terms)) + weight(termsIn(definition.code, terms)),
      }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .slice(0, MAX.symbols)
      .map(({ definition }) => definition);
    if (!isTestFile(path)) starts.push(...definitions);
    const why = isNamed
      ? 'named in the task'
      : `matches ${[...new Set([...inPath, ...inText])].slice(0, 4).join(', ')}`;
    touched.push({
      path,
      symbols: definitions.map(symbolOf),
      why,
      excerpt: await excerptOf(graph, path, definitions, terms),
    });
  }
  for (const { definition, from } of await graph.reach(starts, starts.length + 60)) {
    const { path, kind } = definition;
    if (
      !from ||
      kind === 'file' ||
      touched.length >= matches.length + MAX.used ||
      touched.some((known) => known.path === path)
    )
      continue;
    const why = `used by ${symbolOf(from.definition) || from.definition.path}`;
    touched.push({
      path,
      symbols: [symbolOf(definition)],
      why,
      excerpt: await excerptOf(graph, path, [definition], terms),
    });
  }
  return touched;
}
