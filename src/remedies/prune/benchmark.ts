import { posix } from 'node:path';
import picomatch from 'picomatch';
import { asObject, asText, parseJson } from '../../base/text/json.ts';
import { isTestSide } from '../../evidence/tests/paths.ts';
import type { Content } from '../../store/changes/work-tree.ts';
import { CODE } from '../../store/scratch/proof.ts';

const BENCH = /(?:^|[/_.-])bench(?:es|marks?)?(?:[/_.-]|$)/i;
const MEASURES =
  /(?:^|[/_.-])(?:eval\w*|metrics?|measure|scor(?:e|er|ing)|perf|grader?|harness|hold-?out)(?:[/_.-]|$)/i;
const CHECKS = /(?:^|[/_.-])(?:check\w*|verify|validate|repro\w*|smoke|assert\w*)(?:[/_.-]|$)/i;
const DATA =
  /\.(?:[ct]sv|jsonl|ndjson|parquet|np[yz])$|(?:^|[/_.-])(?:(?:test)?data(?:sets?)?|cases|inputs?|corpus|samples|fixtures?|golden|expected|labels|queries|workloads?|hold-?out)(?:[/_.-]|$)/i;
const DATA_MODULE = /(?:^|\/)(?:cases|fixtures?|golden|expected|workloads?)\.\w+$|(?:^|\/)data(?:set)?\.[cm]?[jt]s$/;
const SETTINGS = /(?:^|[/_.-])(?:config|params?|parameters|settings|options|weights)(?:[/_.-]|$)/i;
const RUNS_SCRIPT = /\b(?:npm|pnpm|yarn|bun)\s+(?:(?:run|run-script|-s|--silent)\s+){0,3}([\w:.-]+)/g;

export const isProgram = (path: string): boolean => CODE.test(path) || /\.(?:sh|bash|awk|[Rr]|jl|sql)$/.test(path);

/** The project's files, each as it first was since the base. */
export type Originals = { paths: readonly string[]; read(path: string): string };

export type Benchmark = {
  files: Set<string>;
  /** Programs that the commands name, where they name no benchmark. They are taken for the code under test. */
  entries: Set<string>;
  /** The scripts of package.json that the commands run. */
  scripts: string[];
};

const namesIn = (text: string): Set<string> => new Set(text.slice(0, 200_000).match(/[\w.@+-]+/g));

const stemOf = (path: string): string => posix.basename(path).replace(/\.[^.]*$/, '');

/** The commands with the package scripts and make recipes that they run. */
function expand(commands: string, { read }: Originals): { text: string; scripts: string[] } {
  const known = asObject(asObject(parseJson(read('package.json'))).scripts);
  const scripts = new Set<string>();
  const follow = (text: string): string[] => [
    text,
    ...[...text.matchAll(RUNS_SCRIPT)].flatMap(([, name = '']) =>
      scripts.has(name) || !asText(known[name]) ? [] : scripts.add(name) && follow(asText(known[name])),
    ),
  ];
  const text = follow(commands).join('\n');
  const names = namesIn(text);
  const rules = names.has('make') ? read('Makefile').split(/\n(?!\t)/) : [];
  const recipes = rules.filter((rule) => names.has(rule.split(':', 1)[0] ?? '')).map((rule) => rule.replace(/^.*/, ''));
  return { text: [text, ...recipes].join('\n'), scripts: [...scripts] };
}

/** What does the measuring or the checking, as against what is measured. The user's patterns replace the guess. */
export function findBenchmark(
  commands: string,
  originals: Originals,
  patterns: readonly string[],
  isCheck = false,
): Benchmark {
  const { paths, read } = originals;
  const { text, scripts } = expand(commands, originals);
  if (patterns.length > 0) {
    const globs = patterns.flatMap((pattern) => [pattern, posix.join(pattern, '**')]);
    const matches = picomatch(globs, { dot: true });
    return { files: new Set(paths.filter((path) => matches(path))), entries: new Set(), scripts };
  }

  const named = namesIn(text);
  const modules = new Set([...text.matchAll(/\s-m\s+([\w.]+)/g)].map(([, name = '']) => name.split('.').at(-1)));
  const isNamed = (path: string): boolean => named.has(posix.basename(path)) || modules.has(stemOf(path));
  const isIn = (names: Set<string>, path: string): boolean => path.split('/').some((part) => names.has(part));
  // A script that uses no other file of the project is itself the code.
  const usesAnother = (path: string): boolean => {
    const words = new Set(read(path).slice(0, 200_000).split(/\W+/));
    return paths.some((other) => other !== path && !isTestSide(other) && isIn(words, other.replace(/\.[^./]*$/, '')));
  };
  const files = new Set(
    paths.filter(
      (path) =>
        (BENCH.test(path) && !SETTINGS.test(path)) ||
        (isTestSide(path) && isIn(named, path)) ||
        (isNamed(path) &&
          (MEASURES.test(path) || (isCheck && CHECKS.test(path))) &&
          isProgram(path) &&
          usesAnother(path)),
    ),
  );
  if (paths.every((path) => files.has(path) || path.startsWith('.') || /\.md$/.test(path))) files.clear();

  const entries = paths.filter((path) => isNamed(path) && isProgram(path) && !files.has(path));
  const mentioned = namesIn([text, ...[...files, ...entries].filter(isProgram).slice(0, 50).map(read)].join('\n'));
  const isData = (path: string): boolean =>
    isProgram(path)
      ? DATA_MODULE.test(path) && (mentioned.has(posix.basename(path)) || mentioned.has(stemOf(path)))
      : !SETTINGS.test(path) && path.split('/').some((part) => DATA.test(part) && mentioned.has(part));
  const namesBenchmark = [...files].some((path) => isNamed(path) && isProgram(path));
  return {
    files: new Set([...files, ...paths.filter(isData)]),
    entries: new Set(namesBenchmark ? [] : entries),
    scripts,
  };
}

/** A package.json with these scripts as the original had them. */
export function withOriginalScripts(content: Content, original: Content, scripts: readonly string[]): Content {
  const [manifest, first] = [content, original].map((file) => asObject(parseJson(file?.bytes.toString() ?? '')));
  const [now, then] = [asObject(manifest?.scripts), asObject(first?.scripts)];
  const edited = scripts.filter((name) => name in then && now[name] !== then[name]);
  if (!content || edited.length === 0) return content;
  const restored = { ...now, ...Object.fromEntries(edited.map((name) => [name, then[name]])) };
  return { ...content, bytes: Buffer.from(JSON.stringify({ ...manifest, scripts: restored }, null, 2)) };
}
