import { readdirSync, statSync } from 'node:fs';
import { UserError } from '../../base/system/errors.ts';
import { readIfExists } from '../../base/system/files.ts';
import { basename, dirname, join, relative } from '../../base/system/path.ts';
import { asObject, asText, parseJson } from '../../base/text/json.ts';
import { listed } from '../../base/text/plain.ts';
import { isTestSide } from '../../evidence/tests/paths.ts';
import type { Accesses } from './observer.ts';
import { isInside, type Redirect } from './redirect.ts';
import type { Variant } from './tree.ts';

export const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|java|kt|scala|c|cc|cpp|h|cs|rb|php|swift|exs?|lua|pl|hs|ml|zig)$/;
const SCRIPT = /\.(?:sh|bash|bats|awk)$/;
const INSTALLED = /(?:^|\/)(?:node_modules|site-packages|dist-packages)\//;
const BUILD_FOLDER = /^(?:(.*?)\/)??(?:dist|build|lib|out|esm|cjs)(?=\/)/;
/** A syntax error in every language. */
export const BROKEN = {
  content: Buffer.from(') stopdigging broke this file to see whether it runs (\n'),
  mode: 0o100755,
};

export const notShown = (cause: string, next: string): UserError =>
  new UserError(`Cannot show that the scratch copy is what runs: ${cause}`, next);

/** Throws where a run reached for the real project. */
export function checkStayedInCopy({ read, refused }: Accesses, paths: Redirect): void {
  const real = (seen: string[]): string[] => [...new Set(seen.filter((path) => isInside(path, paths.from)))];
  const next = 'Look for a link, script or setting outside the project that names it, and use a relative path there.';
  if (real(read).length) throw notShown(`the command loaded ${listed(real(read))}.`, next);
  if (refused.length) throw notShown(`the command tried to write ${listed(refused)}, which was refused.`, next);
}

/** The project's own code among what a run loaded, relative to the root. */
export const ownCode = ({ read }: Accesses, root: string): string[] =>
  read.filter((path) => isInside(path, root) && !INSTALLED.test(path)).map((path) => relative(root, path));

/** The project's packages by folder, each with the path that an installed copy of it would have. */
function packagesOf(root: string, sources: readonly string[]): [folder: string, installedAs: string][] {
  return sources.flatMap((path): [string, string][] => {
    const python = /(?:^|(?:^|\/)src\/)(\w+)\/__init__\.py$/.exec(path);
    if (isTestSide(path)) return [];
    if (python) return [[dirname(path), `-packages/${python[1]}/`]];
    if (basename(path) !== 'package.json') return [];
    const name = asText(asObject(parseJson(readIfExists(join(root, path)) ?? '')).name);
    return name ? [[dirname(path), `/node_modules/${name}/`]] : [];
  });
}

/** Throws where one of the project's packages was loaded only from an install that is a copy, not a link. */
export function checkNotInstalledCopy(seen: Accesses, root: string, sources: readonly string[]): void {
  const own = ownCode(seen, root).filter((path) => !isTestSide(path));
  for (const [folder, installedAs] of packagesOf(root, sources)) {
    const installed = seen.read.find((path) => path.includes(installedAs));
    if (!installed || own.some((path) => folder === '.' || isInside(path, folder))) continue;
    throw notShown(
      `the command loaded an installed copy of ${folder === '.' ? 'the project' : folder}, ${installed}.`,
      'Install it as a link (pip install -e . or a workspace), then run this again.',
    );
  }
}

const stemOf = (path: string): string => basename(path).replace(/\.[^.]*$/, '');

/** Throws where a run loaded ignored build output that is older than the sources in the copy. */
export function checkBuildIsFresh(loaded: readonly string[], root: string, sources: readonly string[]): void {
  const timeOf = (path: string): number => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const known = new Set(sources);
  const newest = new Map<string, number>();
  const newestIn = (folder: string): number => {
    const files = newest.has(folder) ? [] : readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' });
    const time = files.reduce((max, file) => Math.max(max, timeOf(join(folder, file))), newest.get(folder) ?? 0);
    newest.set(folder, time);
    return time;
  };
  for (const output of loaded.filter((path) => !known.has(path) && timeOf(path))) {
    const [folder, owner = ''] = BUILD_FOLDER.exec(output) ?? [];
    const feeds = (path: string): boolean =>
      folder
        ? (!owner || isInside(path, owner)) &&
          (isTestSide(path)
            ? isTestSide(output) && stemOf(path) === stemOf(output)
            : isInside(path, join(owner, 'src')) || stemOf(path) === stemOf(output))
        : dirname(path) === dirname(output) && stemOf(path) === stemOf(output);
    const builtAt = folder ? newestIn(folder) : timeOf(output);
    const source = sources.find((path) => CODE.test(path) && feeds(path) && timeOf(path) > builtAt);
    if (!source) continue;
    throw notShown(
      `the command loaded ${output}, which was built before ${source} changed.`,
      "Put the build in the command, as in: -- 'npm run build && npm test'",
    );
  }
}

/** The project with all its code broken. A command that runs the copy must notice. */
export function canary(sources: readonly string[], variant: Variant): Variant {
  const code = sources.filter((path) => CODE.test(path));
  const broken = code.length ? code : sources.filter((path) => SCRIPT.test(path));
  return new Map([...variant, ...broken.map((path) => [path, BROKEN] as const)]);
}
