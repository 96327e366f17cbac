import { existsSync, readdirSync, statSync } from 'node:fs';
import { AGENTS } from '../../agents/registry.ts';
import { readIfExists, readStart, writeAtomically } from '../../base/system/files.ts';
import { entriesOf, runGit } from '../../base/system/git.ts';
import { join, relative, resolve } from '../../base/system/path.ts';
import { bareEnvironment } from '../../base/system/platform.ts';
import { realPath } from '../../base/system/project.ts';
import { asArray, asObject, asText, parseJson } from '../../base/text/json.ts';
import { fromBytes, osPath } from '../../base/text/names.ts';
import { isInProject } from '../../base/text/paths.ts';
import { isKeyText, isSecretFile, KEY_FILE_BYTES } from '../../base/text/secrets.ts';
import type { Store } from './store.ts';

/** The commonest secret files, which git itself can pass over. `untrackedSecrets` knows them all. */
const SECRETS = [
  ...['.env', '.env.local', '.env.*.local', '.env.development', '.env.production', '.env.test', '.envrc', '.npmrc'],
  ...['.ssh/', '.aws/', '.gnupg/', '*.pem', '*.key', '*.tfstate', '*.tfstate.backup'],
];

/** Rebuilt by tools as they run, and often not ignored: a folder that is no repository has no .gitignore. */
const CACHES = [
  ...['node_modules/', '__pycache__/', '*.pyc', '.venv/', '.tox/', '.pytest_cache/', '.mypy_cache/', '.ruff_cache/'],
  ...['.hypothesis/', '.gradle/', '.terraform/', '.DS_Store', '.*.sw[op]', '.jj/', '.hg/', '.svn/'],
  ...AGENTS.flatMap(({ notCheckpointed = [] }) => notCheckpointed),
];

/** Raise this to make stores list their tracked files again, as when an older release cut the list short. */
const SCOPE_VERSION = 2;
const MAX_NAMED_SECRETS = 50;

/** Arguments that make `git ls-files` leave out what no checkpoint holds. */
export const excludeArguments = (store: Store): string[] => [
  '--exclude-per-directory=.gitignore',
  `--exclude-from=${store.path('info/exclude')}`,
  ...SECRETS.map((pattern) => `--exclude=${pattern}`),
];

function gitDirOf(root: string): string | undefined {
  const dotGit = join(root, '.git');
  const stats = statSync(dotGit, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) return stats && dotGit;
  const target = /^gitdir: (.*)$/m.exec(readIfExists(dotGit) ?? '')?.[1];
  return target && resolve(root, target.trim());
}

/**
 * Brings the user's own excludes into the store, and returns the files that are excluded and yet tracked, which
 * checkpoints must hold. Their repository is asked again only when its index or its excludes have changed.
 */
export function importScope(store: Store): string[] {
  const gitDir = gitDirOf(store.root);
  const commonDir = gitDir && resolve(gitDir, readIfExists(join(gitDir, 'commondir'))?.trim() ?? '.');
  const ownExcludes = (commonDir && readIfExists(join(commonDir, 'info/exclude'))) ?? '';
  const sizeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size;
  const stamp = [
    SCOPE_VERSION,
    gitDir && sizeOf(join(gitDir, 'index')),
    sizeOf(join(store.root, '.gitignore')),
    ownExcludes,
  ].join();
  const cached = asObject(parseJson(readIfExists(store.path('scope.json')) ?? ''));
  if (cached.stamp === stamp && existsSync(store.path('info/exclude'))) return asArray(cached.tracked).map(asText);

  const { host, root } = store;
  const ask = (...args: string[]): string =>
    fromBytes(
      runGit(args, {
        cwd: root,
        env: { ...host.env, GIT_DIR: undefined, GIT_INDEX_FILE: undefined },
        timeoutMs: 10_000,
      }).stdout,
    );
  const globalExcludes = ask('config', '--path', 'core.excludesFile').trim() || join(host.configDir, '../git/ignore');
  const ownState = relative(root, realPath(host.stateDir));
  const patterns = [
    ...CACHES,
    readIfExists(resolve(root, globalExcludes)) ?? '',
    ownExcludes,
    ...(isInProject(ownState) ? [`/${ownState.replace(/[*?[\\]/g, '\\$&')}/`] : []),
  ];
  writeAtomically(store.path('info/exclude'), `${patterns.join('\n')}\n`);
  const tracked = gitDir ? entriesOf(ask('ls-files', '-z', '--cached', '--ignored', ...excludeArguments(store))) : [];
  writeAtomically(store.path('scope.json'), JSON.stringify({ stamp, tracked }));
  return tracked;
}

/** Those of these files that are secret by name or content. They are never saved, unless the user's repository tracks them. */
export function untrackedSecrets({ host, root }: Store, paths: string[], timeoutMs?: number): Set<string> {
  const secrets = new Set(
    paths.filter((path) => isSecretFile(path) || isKeyText(readStart(osPath(join(root, path)), KEY_FILE_BYTES))),
  );
  if (secrets.size === 0 || !gitDirOf(root)) return secrets;
  const env = { ...host.env, GIT_DIR: undefined, GIT_INDEX_FILE: undefined };
  const named = secrets.size <= MAX_NAMED_SECRETS ? [...secrets].map((path) => `:(literal)${path}`) : [];
  const { stdout } = runGit(['ls-files', '-z', '--cached', '--', ...named], { cwd: root, env, timeoutMs });
  for (const path of entriesOf(fromBytes(stdout))) secrets.delete(path);
  return secrets;
}

/** Not saved, but a test can depend on them, so a change to one must change the file state. */
export const envFilesIn = (root: string): string[] => readdirSync(root).filter((name) => name.startsWith('.env'));

/**
 * Git would record a submodule or nested repository as a pointer. Once the index holds a file of it, git walks it
 * like any other folder, so its files are listed once, by its own repository.
 */
export function filesOfNested(store: Store, folder: string, timeoutMs?: number): string[] {
  const options = { cwd: join(store.root, folder), env: bareEnvironment(store.host.env), timeoutMs };
  const list = (...args: string[]): string[] =>
    entriesOf(fromBytes(runGit(['ls-files', '-z', ...args], options).stdout));
  return list('--cached', '--others', ...excludeArguments(store)).flatMap((path) =>
    path.endsWith('/') ? filesOfNested(store, folder + path, timeoutMs) : folder + path,
  );
}
