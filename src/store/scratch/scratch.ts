import { mkdirSync } from 'node:fs';
import { codeOf, UserError } from '../../base/system/errors.ts';
import type { Host } from '../../base/system/host.ts';
import { basename, dirname, join } from '../../base/system/path.ts';
import { systemTempFolder, TEMP_VARIABLE, withUsualNames } from '../../base/system/platform.ts';
import { realPath } from '../../base/system/project.ts';
import { readOutput } from '../../evidence/results/outcome.ts';
import { SYSTEM_CLONE } from './clone.ts';
import { copyProject } from './copy.ts';
import { beginLifetime, type Lifetime } from './lifetime.ts';
import { type Accesses, observe } from './observer.ts';
import { type CommandLine, type Exit, outputTail, runProcess } from './process.ts';
import { canary, checkBuildIsFresh, checkNotInstalledCopy, checkStayedInCopy, notShown, ownCode } from './proof.ts';
import { anchorOutsidePaths, isInside, redirect } from './redirect.ts';
import { ignoredPaths, linkNeighbours, shadowRepository, withoutRepository } from './surroundings.ts';
import { type FileVersion, freezeTree, type Variant } from './tree.ts';

export type RunOptions = {
  timeoutMs: number;
  /** By default, the work tree as it was when copied. Pass the same objects again and unchanged files stay in place. */
  variant?: Variant;
  /**
   * Throws unless the run is shown to have used this variant's code, not an installed copy or an old build.
   * Where no hook sees what is loaded, the first proof of a command costs one more run; `loads` leaves that run to the caller.
   */
  prove?: boolean | 'loads';
  errorsApart?: boolean;
};

/** `loaded` is the project's own code that a hook saw the run load, relative to the root. */
export type ScratchExit = Exit & { loaded: string[] };

/** A private copy of a project. Runs take turns: await one before starting the next. */
export type Scratch = {
  root: string;
  /** The files that git does not ignore, relative to the root. */
  sources: readonly string[];
  /** What is missing from the copy: unreadable files and very large ignored data. */
  leftOut: readonly string[];
  /** A file as it was when copied. */
  read(path: string): FileVersion | undefined;
  /**
   * Undoes what earlier runs wrote, switches to the variant and runs the command in the twin of the current folder.
   * Throws a UserError where the command reached for the real project. The output names the real project's paths.
   */
  run(command: CommandLine, options: RunOptions): Promise<ScratchExit>;
};

async function makeScratch(host: Host, projectRoot: string, lifetime: Lifetime): Promise<Scratch> {
  const paths = redirect(projectRoot, join(lifetime.dir, 'work', basename(projectRoot)));
  const root = paths.to;
  const hostEnv = withoutRepository(withUsualNames(host.env));
  const ignored = ignoredPaths(projectRoot, hostEnv);
  const isIgnored = (path: string): boolean => path !== '.' && (ignored.has(path) || isIgnored(dirname(path)));
  mkdirSync(dirname(root));
  const copied = await copyProject(paths, ignored, SYSTEM_CLONE);
  const sources = copied.files.filter((path) => !isIgnored(path));
  linkNeighbours(paths, sources);
  shadowRepository(paths, hostEnv);
  const tree = freezeTree(paths, join(lifetime.dir, 'frozen'), copied);
  const observer = observe(paths, lifetime.dir, hostEnv);
  const realCwd = isInside(realPath(host.cwd), projectRoot) ? realPath(host.cwd) : projectRoot;
  const cwd = paths.path(realCwd);
  const proven = new Set<string>();

  async function execute(
    command: CommandLine,
    { timeoutMs, errorsApart }: RunOptions,
    variant: Variant,
  ): Promise<[ScratchExit, Accesses]> {
    const redirected = observer.command(command.map((word) => anchorOutsidePaths(word, realCwd, projectRoot)));
    observer.forget(tree.reset(variant));
    mkdirSync(cwd, { recursive: true });
    const exit = await runProcess(redirected, {
      cwd,
      env: { ...observer.env, PWD: cwd },
      timeoutMs,
      lifetime,
      errorsApart,
    });
    const seen = observer.accesses();
    checkStayedInCopy(seen, paths);
    const errors = exit.errors && paths.back(exit.errors);
    return [{ ...exit, output: paths.back(exit.output), errors, loaded: ownCode(seen, root) }, seen];
  }

  async function run(command: CommandLine, options: RunOptions): Promise<ScratchExit> {
    const { variant = new Map(), prove } = options;
    const [exit, seen] = await execute(command, options, variant);
    if (!prove || exit.timedOut) return exit;
    const present = [...new Set([...sources, ...variant.keys()])].filter((path) => variant.get(path) !== null);
    const { loaded } = exit;
    checkNotInstalledCopy(seen, root, present);
    checkBuildIsFresh(loaded, root, present);
    if (prove === 'loads') return exit;
    if (loaded.length === 0 && !proven.has(command.join('\0'))) {
      const [broken] = await execute(command, options, canary(present, variant));
      const [before, after] = [readOutput(exit.output, exit.exitCode), readOutput(broken.output, broken.exitCode)];
      const differs = broken.exitCode !== exit.exitCode || after.outputHash !== before.outputHash;
      if (!differs || (broken.exitCode === 0 && after.verdict !== 'fail')) {
        throw notShown(
          `the command ended the same way (exit ${exit.exitCode}) with all the copy's code broken.\n${outputTail(exit.output)}`.trimEnd(),
          'Give a command that builds and runs the code in this folder.',
        );
      }
    }
    proven.add(command.join('\0'));
    return exit;
  }

  return { root, sources, leftOut: copied.leftOut, read: tree.read, run };
}

/** Copies the project, lends the copy to `use` and removes it afterwards, also after a signal or a kill. */
export async function withScratch<T>(
  host: Host,
  projectRoot: string,
  use: (scratch: Scratch) => Promise<T>,
): Promise<T> {
  const holdsTooMuch =
    projectRoot === dirname(projectRoot) ||
    [host.home, systemTempFolder(host.env)].some((folder) => realPath(folder) === projectRoot);
  if (holdsTooMuch) throw new UserError(`${projectRoot} is not a project.`, "Run this in the project's own folder.");
  const lifetime = beginLifetime(host, projectRoot);
  try {
    return await use(await makeScratch(host, projectRoot, lifetime));
  } catch (error) {
    if (codeOf(error) !== 'ENOSPC') throw error;
    throw new UserError(
      `There is no room for a copy in ${dirname(lifetime.dir)}.`,
      `Set ${TEMP_VARIABLE} to a larger disk.`,
    );
  } finally {
    lifetime.end();
  }
}
