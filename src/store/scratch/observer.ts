import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { UserError } from '../../base/system/errors.ts';
import { listIfExists, readIfExists } from '../../base/system/files.ts';
import type { Env } from '../../base/system/host.ts';
import { dirname, fromNative, join, toNative } from '../../base/system/path.ts';
import { nodeHook, pythonHook } from './hooks.ts';
import { type CommandLine, commandText } from './process.ts';
import type { Redirect } from './redirect.ts';

const DROPS_ENVIRONMENT =
  /\bpython[\d.]*\s+(?:-[a-zA-Z]+\s+){0,4}-[bBqsSuv]*[IE]|\benv\s+(?:-i|--ignore-environment)\b/;

/** Absolute paths of the code that a run loaded, and of the writes that it was refused. */
export type Accesses = { read: string[]; refused: string[] };

/** Points commands at the copy, and sees what they load. */
export type Observer = {
  env: Env;
  command(command: CommandLine): CommandLine;
  /** Call before a run, with the files that changed since the last one. */
  forget(changed: readonly string[]): void;
  accesses(): Accesses;
};

const joined = (separator: string, ...parts: (string | undefined)[]): string => parts.filter(Boolean).join(separator);

export function observe(paths: Redirect, dir: string, hostEnv: Env): Observer {
  const [hooks, bytecode, log] = [join(dir, 'hooks'), join(dir, 'bytecode'), join(dir, 'seen')];
  const settings = { real: toNative(paths.from), copy: toNative(paths.to), log };
  // Python leaves out the drive.
  const bytecodeOf = (folder: string): string => join(bytecode, folder.replace(/^[A-Z]:/, ''));
  mkdirSync(hooks, { recursive: true });
  writeFileSync(join(hooks, 'observe.cjs'), nodeHook(settings));
  writeFileSync(join(hooks, 'sitecustomize.py'), pythonHook(settings));

  const env: Env = Object.fromEntries(Object.entries(hostEnv).map(([name, value]) => [name, paths.words(value ?? '')]));
  env.NODE_OPTIONS = joined(' ', `--require ${JSON.stringify(join(hooks, 'observe.cjs'))}`, env.NODE_OPTIONS);
  env.PYTHONPATH = joined(delimiter, hooks, env.PYTHONPATH);
  // No __pycache__ lands beside real files, and what Python compiles is on record even where the hook is not loaded.
  env.PYTHONPYCACHEPREFIX = bytecode;
  delete env.PYTHONDONTWRITEBYTECODE;
  // Go would answer from its cache of test results.
  env.GOFLAGS = joined(' ', env.GOFLAGS, '-count=1');
  if (env.CARGO_TARGET_DIR) env.CARGO_TARGET_DIR = join(dir, 'cargo');
  // Under a parent `node --test`, this makes a child print no report.
  delete env.NODE_TEST_CONTEXT;

  function command(given: CommandLine): CommandLine {
    const dropped = DROPS_ENVIRONMENT.exec(commandText(given));
    if (dropped) {
      throw new UserError(
        `Cannot show that the scratch copy is what runs: "${dropped[0]}" drops the variables that point at it.`,
        'Run the command again without that option.',
      );
    }
    return given.map((word) => paths.words(word).replace(/\bPYTHONPATH=/g, (name) => name + hooks + delimiter));
  }

  /** Python takes a .pyc for current if its source has the same size and was written in the same second. */
  function forget(changed: readonly string[]): void {
    rmSync(log, { force: true });
    for (const folder of new Set(changed.filter((path) => path.endsWith('.py')).map(dirname))) {
      const cache = bytecodeOf(join(paths.to, folder));
      for (const name of listIfExists(cache)) if (name.endsWith('.pyc')) rmSync(join(cache, name));
    }
  }

  function accesses(): Accesses {
    const lines = [...new Set((readIfExists(log) ?? '').split('\n'))];
    const logged = (kind: string): string[] =>
      lines.filter((line) => line.startsWith(kind)).map((line) => fromNative(line.slice(kind.length)));
    const realCache = bytecodeOf(paths.from);
    const compiled = (existsSync(realCache) ? readdirSync(realCache, { recursive: true, encoding: 'utf8' }) : [])
      .filter((path) => path.endsWith('.pyc'))
      .map((path) => join(paths.from, fromNative(path).replace(/\.[^/]*$/, '.py')));
    return { read: [...logged('read '), ...compiled], refused: logged('write ') };
  }

  return { env, command, forget, accesses };
}
