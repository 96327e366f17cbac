// A scratch user on Windows: the real thing, or Wine where .ci/wine has made a prefix.
import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { findProgram } from '../../src/base/system/spawn.ts';
import { type Files, type Ran, REPO } from '../support/sandbox.ts';

const PREFIX = process.env.STOPDIGGING_TEST_WINE_PREFIX;
if (!PREFIX && process.platform !== 'win32') throw new Error('These tests need Windows. Run: npm run test:wine');

export const IS_WINE = Boolean(PREFIX);
const DRIVE = PREFIX && join(PREFIX, 'drive_c');
const SYSTEM = process.env.SystemRoot ?? 'C:\\windows';
const NODE = PREFIX ? 'C:\\Program Files\\tools\\node.exe' : process.execPath;
const GIT = PREFIX ? 'C:\\Program Files\\tools\\git.exe' : (findProgram('git', process.env) ?? 'git');
const CMD = `${SYSTEM}\\system32\\cmd.exe`;

/** A file of the test's, as a program on Windows names it. */
export const windowsPath = (path: string) => (DRIVE ? `C:\\${relative(DRIVE, path).replaceAll('/', '\\')}` : path);
const folderOf = (program: string) => program.replace(/\\[^\\]*$/, '');

/** The shells that an agent may run a hook in, each with the arguments before the command. Wine has only cmd. */
const OTHER_SHELLS = PREFIX
  ? []
  : [
      [findProgram('powershell', process.env), '-NoProfile', '-Command'],
      [findProgram('pwsh', process.env), '-NoProfile', '-Command'],
      [`${process.env.ProgramFiles}\\Git\\bin\\bash.exe`, '-c'],
    ].filter((shell): shell is string[] => existsSync(shell[0] ?? ''));

type RunOptions = { input?: string; cwd?: string; windowsVerbatimArguments?: boolean };

/** The files are committed, and checked out with Windows' line endings. Every folder has a space in its name. */
export function windowsUser(files: Record<string, string>) {
  const dir = realpathSync.native(mkdtempSync(join(DRIVE ?? tmpdir(), 'stopdigging-')));
  // A background job may still have files open there.
  onTestFinished(() => vi.waitFor(() => rmSync(dir, { recursive: true, force: true }), { timeout: 60_000 }));
  const [home, root, temp, installed] = ['Zoë Lee', 'My App', 'temp files', "Ann's $tools (100%)"].map((name) =>
    join(dir, name),
  );
  for (const folder of [home, root, temp]) mkdirSync(folder);
  for (const part of ['dist', 'package.json']) cpSync(join(REPO, part), join(installed, part), { recursive: true });
  cpSync(join(REPO, 'test/wine/relay.cjs'), join(dir, 'relay.cjs'));
  const env = {
    // Spelt as Windows spells them.
    Path: [
      folderOf(NODE),
      folderOf(GIT),
      folderOf(CMD),
      ...OTHER_SHELLS.slice(0, 1).map(([path]) => folderOf(path)),
    ].join(';'),
    SystemRoot: SYSTEM,
    ComSpec: CMD,
    PATHEXT: '.COM;.EXE;.BAT;.CMD',
    USERPROFILE: windowsPath(home),
    HOMEDRIVE: windowsPath(home).slice(0, 2),
    HOMEPATH: windowsPath(home).slice(2),
    TEMP: windowsPath(temp),
    TMP: windowsPath(temp),
    CLAUDE_CODE_ENTRYPOINT: 'cli',
  };

  function run(program: string, args: string[], { cwd = root, ...options }: RunOptions = {}): Ran {
    const note = join(dir, 'request.json');
    writeFileSync(note, JSON.stringify({ program, args, options: { ...options, cwd: windowsPath(cwd), env } }));
    const relay = [windowsPath(join(dir, 'relay.cjs')), windowsPath(note)];
    const wine = { WINEPREFIX: PREFIX, WINEDEBUG: '-all', HOME: home, LANG: 'C.UTF-8' };
    if (PREFIX) execFileSync('/usr/lib/wine/wine64', [NODE, ...relay], { env: wine, stdio: 'ignore' });
    else execFileSync(NODE, relay, { stdio: 'ignore' });
    return JSON.parse(readFileSync(note, 'utf8'));
  }
  const cmd = (line: string, input?: string) =>
    run(CMD, ['/d', '/s', '/c', `"${line}"`], { input, windowsVerbatimArguments: true });
  const inEveryShell = (line: string, input: string) => [
    cmd(line, input),
    ...OTHER_SHELLS.map(([program, ...args]) => run(program, [...args, line], { input })),
  ];
  const node = (...args: string[]) => run(NODE, args);
  const cli = (args: string[], options?: RunOptions) =>
    run(NODE, [windowsPath(join(installed, 'dist/cli.js')), ...args], options);
  function git(...args: string[]) {
    const { code, stdout, stderr } = run(GIT, args);
    expect(code, stderr).toBe(0);
    return stdout;
  }

  function write(changes: Files) {
    for (const [path, content] of Object.entries(changes)) {
      const full = resolve(root, path);
      mkdirSync(dirname(full), { recursive: true });
      if (content === null) rmSync(full);
      else writeFileSync(full, content);
    }
  }
  const read = (path: string) => readFileSync(resolve(root, path), 'utf8');
  /** Every file of the project, under the name that its folder lists. */
  const tree = () =>
    Object.fromEntries(
      readdirSync(root, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => relative(root, join(parentPath, name)).replaceAll('\\', '/'))
        .filter((path) => !path.startsWith('.git/'))
        .map((path) => [path, read(path)]),
    );

  write({ [join(home, '.gitconfig')]: '[user]\nname = dev\nemail = dev@example.com\n[core]\nautocrlf = true\n' });
  // No test measures time, and a checkpoint that comes late would be left to the background.
  write({ [join(home, '.config/stopdigging/config.json')]: '{"checkpoints": {"deadlineMs": 30000}}' });
  write(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, crlf(text)])));
  git('init', '-b', 'main');
  git('add', '-A');
  git('commit', '-m', 'start');
  return { home, root, temp, installed, cmd, inEveryShell, node, cli, git, write, read, tree };
}

export const crlf = (text: string) => text.replaceAll('\n', '\r\n');

export type User = ReturnType<typeof windowsUser>;

/** Installs the hooks, then plays Claude Code: it runs the installed command, and saves a transcript. */
export function watchedSession(user: User) {
  expect(user.cli(['init', '--agent', 'claude-code', '--yes'])).toMatchObject({ code: 0, stderr: '' });
  const { command } = JSON.parse(user.read(join(user.home, '.claude/settings.json'))).hooks.PreToolUse[0].hooks[0];
  const [session, cwd] = ['0b7e2a52-6d0c-4f0e-9d57-3c1f6a8e4b21', windowsPath(user.root)];
  const transcript = join(user.home, '.claude/projects', cwd.replace(/[^a-z\d]/gi, '-'), `${session}.jsonl`);
  const rows: object[] = [];
  let ids = 0;

  function save(role: 'user' | 'assistant', content: unknown, more = {}) {
    const [uuid, parentUuid] = [`row-${rows.length}`, rows.length ? `row-${rows.length - 1}` : null];
    const message = { id: `msg-${rows.length}`, role, content };
    rows.push({ type: role, uuid, parentUuid, sessionId: session, cwd, timestamp: new Date(), message, ...more });
    user.write({ [transcript]: rows.map((row) => `${JSON.stringify(row)}\n`).join('') });
  }
  const payload = (event: string, fields: object) =>
    JSON.stringify({
      session_id: session,
      transcript_path: windowsPath(transcript),
      cwd,
      hook_event_name: event,
      ...fields,
    });
  function send(event: string, fields: object) {
    const { code, stdout, stderr } = user.cmd(command, payload(event, fields));
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return stdout ? JSON.parse(stdout).hookSpecificOutput : undefined;
  }
  const callOf = (name: string, input: object) => ({
    tool_name: name,
    tool_input: input,
    tool_use_id: `toolu_${++ids}`,
  });

  /** Whatever the hook answers, the user lets the call go ahead. */
  function tool(name: string, input: object, work: () => unknown) {
    const call = callOf(name, input);
    save('assistant', [{ type: 'tool_use', id: call.tool_use_id, name, input }]);
    send('PreToolUse', call);
    work();
    send('PostToolUse', { ...call, tool_response: { stdout: '' } });
    save('user', [{ type: 'tool_result', tool_use_id: call.tool_use_id, content: 'Done.' }]);
  }

  save('user', 'Tidy up the code', { promptId: 'prompt-1' });
  send('UserPromptSubmit', { prompt: 'Tidy up the code', prompt_id: 'prompt-1' });
  return {
    command: command as string,
    session,
    tool,
    aboutToRun: (text: string) => payload('PreToolUse', callOf('Bash', { command: text })),
    write: (path: string, content: string) =>
      tool('Write', { file_path: windowsPath(join(user.root, path)), content }, () => user.write({ [path]: content })),
    stop: () => send('Stop', { last_assistant_message: 'I have stopped.' }),
  };
}
