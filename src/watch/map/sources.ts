import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { distPath } from '../../base/system/assets.ts';
import { UserError } from '../../base/system/errors.ts';
import { entriesOf, git } from '../../base/system/git.ts';
import type { Env } from '../../base/system/host.ts';
import { memoised } from '../../base/text/collections.ts';
import { decodeText } from '../../base/text/encoding.ts';
import { type CodeGraph, codeGraph } from '../../evidence/code/graph.ts';
import type { Sources } from '../../evidence/code/resolve.ts';
import { isCode } from '../../evidence/languages/names.ts';
import { MAX_SOURCE_CHARACTERS } from '../../evidence/syntax/parse.ts';
import { isTestSide } from '../../evidence/tests/paths.ts';

const MAX_FILES_WITHOUT_GIT = 100_000;
const NOT_OURS =
  /(?:^|\/)(?:node_modules|vendor|third_party|site-packages|\.?venv|__pycache__|\.git)\/|^(?:dist|target)\/|\.min\.js$|\.d\.[cm]?ts$/;
const ASIDE =
  /(?:^|\/)(?:(?:[\w-]+[-_])?_?(?:examples?|samples?|demos?|docs?|tests)|userguide|bench(?:es|marks?)?|fuzz(?:ing)?|mocks?|integrationtests|\.[^/]+)\/|(?<!la|con)test\/[^/]+\.go$|(?:^|\/)(?:setup\.py|noxfile\.py|build\.rs|[^/]*\.(?:config|stories)\.\w+|\.[^/]+)$/;

/** Java under `src/main` is never a test, even in a package named `example` or a class named `TTest`. */
const isTest = (path: string): boolean => isTestSide(path) && !/(?:^|\/)src\/main\/java\//.test(path);

/** Tests, examples, benchmarks and settings: mapped where an entry point leads there, and otherwise passed over. */
export const isAside = (path: string): boolean => isTest(path) || ASIDE.test(path.replace(/\/java\/.*\//, '/'));

/** Tests to leave out of the graph, where they would be in scope with no import. Other tests stay out unless imported. */
const isHiddenTest = (path: string): boolean =>
  /(?:_test\.go|(?:^|\/)(?:conftest\.py|tests\/.*\.rs))$/.test(path) || (path.endsWith('.java') && isTest(path));

function walk(root: string): string[] {
  const [folders, files]: [string[], string[]] = [[''], []];
  for (const folder of folders) {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      if (entry.isFile()) files.push(path);
      else if (entry.isDirectory() && !entry.name.startsWith('.') && !NOT_OURS.test(`${path}/`))
        folders.push(`${path}/`);
    }
    if (files.length > MAX_FILES_WITHOUT_GIT)
      throw new UserError(`${root} holds too many files to be one project.`, "Run this in the project's own folder.");
  }
  return files;
}

/** The project's own files, untracked ones included. */
export function projectSources(root: string, env: Env, timeoutMs?: number, { withAllTests = false } = {}): Sources {
  const options = { cwd: root, env, timeoutMs };
  const listed = existsSync(join(root, '.git'))
    ? entriesOf(git(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], options))
    : walk(root);
  const sizeOf = (path: string): number | undefined => {
    try {
      const stats = lstatSync(join(root, path));
      return stats.isFile() ? stats.size : undefined;
    } catch {
      return undefined;
    }
  };
  const isSource = (path: string): boolean =>
    !NOT_OURS.test(path) && !(isCode(path) && ((!withAllTests && isHiddenTest(path)) || sizeOf(path) === undefined));
  const read = memoised((path) =>
    (sizeOf(path) ?? Number.POSITIVE_INFINITY) > MAX_SOURCE_CHARACTERS
      ? undefined
      : decodeText(readFileSync(join(root, path))),
  );
  return {
    paths: [...new Set(listed)].filter(isSource).sort(),
    read,
    holdsNoTests: (path) => /\.(?:py|go)$/.test(path) && !isTestSide(path),
  };
}

export function projectGraph(root: string, env: Env): CodeGraph {
  expectManyFiles();
  return codeGraph(projectSources(root, env));
}

/** Held so that the compiled code is not collected. */
const compiled: WebAssembly.Module[] = [];

/**
 * Makes parsing a whole project faster. Loading the parser switches V8's optimiser off, which suits a short hook.
 * Compiling its wasm first keeps it optimised, because V8 reuses the code of a module with the same bytes.
 */
function expectManyFiles(): void {
  if (!compiled.length) compiled.push(new WebAssembly.Module(readFileSync(distPath('grammars', 'runtime.wasm'))));
}
