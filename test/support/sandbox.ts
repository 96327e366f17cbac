import { execFileSync, spawn } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { hostFrom } from '../../src/base/system/host.ts';

export const REPO = fileURLToPath(new URL('../..', import.meta.url));
/** The package check puts an installed copy in its place. */
export const CLI = process.env.STOPDIGGING_TEST_CLI ?? join(REPO, 'dist/cli.js');

/** Contents by path; null deletes the file. */
export type Files = Record<string, string | Uint8Array | null>;
export type Ran = { code: number | null; stdout: string; stderr: string };
export type RunOptions = { input?: string | Uint8Array; cwd?: string; env?: Record<string, string | undefined> };

/** A scratch home and project with an empty environment, removed when the test ends. The files are committed. */
export function sandbox(files: Files = {}, { repository = true, name = 'app' } = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'stopdigging-')));
  // A background job may still be writing there. Node's own retries do not look for new files.
  onTestFinished(() => vi.waitFor(() => rmSync(dir, { recursive: true, force: true }), { timeout: 60_000 }));
  const [home, root, tmp, tools] = ['home', name, 'tmp', 'tools'].map((part) => join(dir, part));
  for (const folder of [home, root, tmp, tools]) mkdirSync(folder);
  // `node` is the one under test, without its neighbours hiding the rest of the PATH.
  symlinkSync(process.execPath, join(tools, 'node'));
  const env = {
    HOME: home,
    TMPDIR: tmp,
    LANG: 'C.UTF-8',
    PATH: tools + delimiter + process.env.PATH,
  };

  function write(changes: Files) {
    for (const [path, content] of Object.entries(changes)) {
      const full = resolve(root, path);
      mkdirSync(dirname(full), { recursive: true });
      if (content === null) rmSync(full, { force: true });
      else writeFileSync(full, content);
    }
  }
  const read = (path: string) => readFileSync(resolve(root, path), 'utf8');
  const exists = (path: string) => existsSync(resolve(root, path));
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=dev', '-c', 'user.email=dev@example.com', ...args], {
      cwd: root,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  function commit(changes: Files = {}, message = 'change') {
    write(changes);
    git('add', '-A');
    git('commit', '--allow-empty', '-m', message);
  }

  function start(program: string, args: string[], options: RunOptions = {}) {
    const child = spawn(program, args, { cwd: options.cwd ?? root, env: { ...env, ...options.env } });
    const seen = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        seen[stream] += text;
      });
    }
    child.stdin.on('error', () => {}).end(options.input ?? '');
    const done = new Promise<Ran>((settle, fail) =>
      child.on('error', fail).on('close', (code) => settle({ code, ...seen })),
    );
    return { child, seen, done };
  }
  const run = (program: string, args: string[], options?: RunOptions) => start(program, args, options).done;
  const cli = (args: string[], options?: RunOptions) => run(process.execPath, [CLI, ...args], options);
  const configure = (settings: object) =>
    write({ [join(home, '.config/stopdigging/config.json')]: JSON.stringify(settings) });

  write(files);
  if (repository) {
    git('init', '-b', 'main');
    commit({}, 'start');
  }
  return {
    dir,
    home,
    root,
    env,
    host: hostFrom(env, root),
    write,
    read,
    exists,
    git,
    commit,
    start,
    run,
    cli,
    configure,
  };
}

export type Sandbox = ReturnType<typeof sandbox>;
