// A scratch user on Windows: the real thing, or Wine where .ci/wine has made a prefix.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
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
import { NODE, nativePath, ON_WINDOWS, WINE_DRIVE, WINE_PREFIX } from '../support/windows.ts';

if (!ON_WINDOWS) throw new Error('These tests need Windows. Run: npm run test:wine');

const SYSTEM = process.env.SystemRoot ?? 'C:\\windows';
const PROGRAMS = process.env.ProgramFiles ?? 'C:\\Program Files';
const GIT = WINE_PREFIX ? `${PROGRAMS}\\tools\\git.exe` : (findProgram('git', process.env) ?? 'git');
const CMD = `${SYSTEM}\\system32\\cmd.exe`;
const POWERSHELL = `${PROGRAMS}\\PowerShell\\7\\pwsh.exe`;
const folderOf = (program: string) => program.replace(/\\[^\\]*$/, '');

/** The shells beside cmd that an agent may run a hook in, each with the arguments before the command. */
const OTHER_SHELLS = [
  [POWERSHELL, '-NoProfile', '-Command'],
  ...(WINE_PREFIX
    ? []
    : [
        [`${SYSTEM}\\system32\\WindowsPowerShell\\v1.0\\powershell.exe`, '-NoProfile', '-Command'],
        [`${PROGRAMS}\\Git\\bin\\bash.exe`, '-c'],
      ]),
];

const AT_A_TERMINAL = { CLAUDE_CODE_ENTRYPOINT: 'cli' };

type RunOptions = { input?: string; cwd?: string; env?: object; windowsVerbatimArguments?: boolean };

/** The files are committed, and checked out with Windows' line endings. Every folder has a space in its name. */
export function windowsUser(files: Record<string, string>) {
  const dir = realpathSync.native(mkdtempSync(join(WINE_DRIVE ?? tmpdir(), 'stopdigging-')));
  // A background job may still have files open there.
  onTestFinished(() => vi.waitFor(() => rmSync(dir, { recursive: true, force: true }), { timeout: 60_000 }));
  const [home, root, temp, installed] = ['Zoë Lee', 'My App', 'temp files', "Ann's $tools (100%)"].map((name) =>
    join(dir, name),
  );
  for (const folder of [home, root, temp]) mkdirSync(folder);
  for (const part of ['dist', 'package.json']) cpSync(join(REPO, part), join(installed, part), { recursive: true });
  cpSync(join(REPO, 'test/wine/relay.cjs'), join(dir, 'relay.cjs'));
  let requests = 0;
  const env = {
    PATH: [NODE, GIT, CMD, POWERSHELL].map((program) => folderOf(nativePath(program))).join(';'),
    SystemRoot: SYSTEM,
    ComSpec: CMD,
    PATHEXT: '.COM;.EXE;.BAT;.CMD',
    USERPROFILE: nativePath(home),
    HOMEDRIVE: nativePath(home).slice(0, 2),
    HOMEPATH: nativePath(home).slice(2),
    TEMP: nativePath(temp),
    TMP: nativePath(temp),
    APPDATA: nativePath(join(home, 'AppData/Roaming')),
    LOCALAPPDATA: nativePath(join(home, 'AppData/Local')),
    ProgramFiles: PROGRAMS,
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  };

  /** How to start the relay for one program, and how to read what came of it. */
  function relayed(program: string, args: string[], { cwd = root, env: more, ...options }: RunOptions = {}) {
    const note = join(dir, `request-${++requests}.json`);
    const { PATH: Path, ...others } = { ...env, ...more };
    // Spelt as Windows spells it.
    const given = { ...options, cwd: nativePath(cwd), env: { Path, ...others } };
    writeFileSync(note, JSON.stringify({ program: nativePath(program), args: args.map(nativePath), options: given }));
    const relay = [NODE, join(dir, 'relay.cjs'), note].map(nativePath);
    const [file, ...argv] = WINE_PREFIX ? [join(WINE_PREFIX, '../in-wine'), 'wine64', ...relay] : relay;
    return { file, argv, result: (): Ran => JSON.parse(readFileSync(note, 'utf8')) };
  }
  function run(...request: Parameters<typeof relayed>) {
    const { file, argv, result } = relayed(...request);
    execFileSync(file, argv, { stdio: 'ignore' });
    return result();
  }
  /** Leaves this process free to play the model. */
  async function runAside(...request: Parameters<typeof relayed>) {
    const { file, argv, result } = relayed(...request);
    await once(spawn(file, argv, { stdio: 'ignore' }), 'exit');
    return result();
  }
  const cmd = (line: string, input?: string) =>
    run(CMD, ['/d', '/s', '/c', `"${line}"`], { input, env: AT_A_TERMINAL, windowsVerbatimArguments: true });
  const inEveryShell = (line: string, input: string) => [
    cmd(line, input),
    ...OTHER_SHELLS.map(([program, ...args]) => run(program, [...args, line], { input, env: AT_A_TERMINAL })),
  ];
  const node = (...args: string[]) => run(NODE, args);
  const cli = (args: string[], options?: RunOptions) =>
    run(NODE, [nativePath(join(installed, 'dist/cli.js')), ...args], options);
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
  return { dir, home, root, temp, installed, env, runAside, cmd, inEveryShell, node, cli, git, write, read, tree };
}

export const crlf = (text: string) => text.replaceAll('\n', '\r\n');

export type User = ReturnType<typeof windowsUser>;

/** Installs the hooks, then plays Claude Code: it runs the installed command, and saves a transcript. */
export function watchedSession(user: User) {
  expect(user.cli(['init', '--agent', 'claude-code', '--yes'])).toMatchObject({ code: 0, stderr: '' });
  const { command } = JSON.parse(user.read(join(user.home, '.claude/settings.json'))).hooks.PreToolUse[0].hooks[0];
  const [session, cwd] = ['0b7e2a52-6d0c-4f0e-9d57-3c1f6a8e4b21', nativePath(user.root)];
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
      transcript_path: nativePath(transcript),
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
      tool('Write', { file_path: nativePath(join(user.root, path)), content }, () => user.write({ [path]: content })),
    stop: () => send('Stop', { last_assistant_message: 'I have stopped.' }),
  };
}
