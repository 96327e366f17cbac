import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { linkOrCopy } from '../../base/system/file-system.ts';
import { entriesOf, git, runGit } from '../../base/system/git.ts';
import type { Env } from '../../base/system/host.ts';
import { dirname, join, relative, resolve } from '../../base/system/path.ts';
import { linkPackages } from './copy.ts';
import { isInside, type Redirect } from './redirect.ts';

const MANIFEST = /(?:^|\/)(?:go\.mod|go\.work|Cargo\.toml|pyproject\.toml|package\.json|tsconfig[\w.-]*\.json)$/;
/** A git hook sets these, and they would lead a test's git commands to the real repository. */
const REPOSITORY_VARIABLE = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/;

export const withoutRepository = (env: Env): Env =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLE.test(name)));

const isRepository = (root: string): boolean => existsSync(join(root, '.git'));

/** Ignored files, and ignored folders as one entry each. */
export function ignoredPaths(root: string, env: Env): Set<string> {
  if (!isRepository(root)) return new Set();
  const listing = git(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'], {
    cwd: root,
    env,
  });
  return new Set(entriesOf(listing).map((path) => path.replace(/\/$/, '')));
}

/** A repository of the copy's own, with the same history and tags. It borrows objects and has no remote. */
export function shadowRepository({ from, to }: Redirect, env: Env): void {
  if (!isRepository(from)) return;
  const [real, copy] = [
    { cwd: from, env },
    { cwd: to, env },
  ];
  const ask = (...args: string[]): string => runGit(args, real).stdout.toString().trim();
  const realFile = (name: string): string => resolve(from, ask('rev-parse', '--git-path', name));
  git(['init', '--quiet', '--template=', `--object-format=${ask('rev-parse', '--show-object-format')}`], copy);
  writeFileSync(join(to, '.git/objects/info/alternates'), `${realFile('objects')}\n`);
  if (existsSync(realFile('shallow'))) copyFileSync(realFile('shallow'), join(to, '.git/shallow'));
  const inCopy = (args: string[], input?: string): unknown =>
    runGit(['-c', 'core.hooksPath=/dev/null', ...args], { ...copy, input });
  const refs = ask(
    'for-each-ref',
    '--format=update %(refname) %(objectname)',
    'refs/heads',
    'refs/tags',
    'refs/remotes',
  );
  if (refs) inCopy(['update-ref', '--stdin'], `${refs}\n`);
  const branch = ask('symbolic-ref', '--quiet', 'HEAD');
  inCopy(branch ? ['symbolic-ref', 'HEAD', branch] : ['update-ref', '--no-deref', 'HEAD', ask('rev-parse', 'HEAD')]);
  inCopy(['read-tree', 'HEAD']);
}

/** What the project finds by looking up: node_modules above it, and neighbours that its manifests name. */
export function linkNeighbours(paths: Redirect, files: readonly string[]): void {
  const [parent, twinParent] = [dirname(paths.from), dirname(paths.to)];
  for (let dir = parent; dir !== dirname(dir); dir = dirname(dir)) {
    const packages = join(dir, 'node_modules');
    if (existsSync(packages)) linkPackages(packages, join(twinParent, 'node_modules'), paths);
  }
  for (const manifest of files.filter((path) => MANIFEST.test(path) && existsSync(join(paths.to, path)))) {
    for (const [mention] of readFileSync(join(paths.to, manifest), 'utf8').matchAll(/\.\.\/[\w@./-]{1,200}/g)) {
      const target = resolve(paths.from, dirname(manifest), mention);
      if (!isInside(target, parent) || !existsSync(target)) continue;
      const name = relative(parent, target).split('/')[0] ?? '';
      if (!existsSync(join(twinParent, name))) linkOrCopy(join(parent, name), join(twinParent, name));
    }
  }
}
