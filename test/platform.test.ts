// The rules for Windows and macOS that can be checked on any system. test/wine has the real thing.
import { chmodSync, readdirSync, symlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { portableHookCommand } from '../src/agents/install/target.ts';
import { modeOnDisk } from '../src/base/system/file-system.ts';
import { WINDOWS_PATHS } from '../src/base/system/path.ts';
import { homeFolder, variable, withUsualNames } from '../src/base/system/platform.ts';
import { argumentsFor, commandToPaste, inShell, withLocalProgram } from '../src/base/system/shell.ts';
import { findProgram } from '../src/base/system/spawn.ts';
import { projectPath } from '../src/base/text/paths.ts';
import { cloningWith } from '../src/store/scratch/clone.ts';
import { copyProject } from '../src/store/scratch/copy.ts';
import { beginLifetime } from '../src/store/scratch/lifetime.ts';
import { redirect } from '../src/store/scratch/redirect.ts';
import { treeOf } from './support/rewinds.ts';
import { sandbox } from './support/sandbox.ts';

describe('a path on Windows', () => {
  test.each([
    [['c:\\app', 'src\\a.js'], 'C:/app/src/a.js'],
    [['C:/app', '/d/data/x'], 'D:/data/x'],
    [['C:/app', '/cygdrive/d'], 'D:/'],
    [['C:/app', '/data'], 'C:/data'],
    [['\\\\?\\C:\\app', '..'], 'C:/'],
    [['\\\\server\\share\\app', 'a'], '//server/share/app/a'],
  ])('%j resolves to %s', (parts, expected) => expect(WINDOWS_PATHS.resolve(...parts)).toBe(expected));

  test.each([
    ['c:\\users\\ann\\APP\\src\\A.js', 'C:/Users/Ann/app', 'src/A.js'],
    ['/c/Users/Ann/app/a.js', 'C:\\Users\\Ann\\app', 'a.js'],
    ['..\\other\\a.js', 'C:/app', 'C:/other/a.js'],
    ['\\\\server\\share\\app\\a.js', '//server/share/app', 'a.js'],
    ['..\\a.js', '//server/share/app', '//server/share/a.js'],
    ['/c/APP/a.js', '/c/app', '/c/APP/a.js'],
  ])('%s, seen from %s, is %s', (path, root, expected) => expect(projectPath(path, root)).toBe(expected));

  test('is redirected to the copy and back, in the spelling that it had', () => {
    const paths = redirect('C:/My App', 'D:/copy', true);
    const real = String.raw`C:/My App/a C:\My App\a "C:\\My App\\a" /c/My App/a C:\My Apple`;
    const copy = String.raw`D:/copy/a D:\copy\a "D:\\copy\\a" /d/copy/a C:\My Apple`;
    expect([paths.text(real), paths.back(copy), paths.text('c:\\my app')]).toEqual([copy, real, 'D:\\copy']);
  });
});

test('only on Windows does the case of a variable not count, and USERPROFILE outrank HOME', () => {
  const env = { Path: 'p', HOME: 'h', UserProfile: 'u' };
  const seen = (windows: boolean) => [
    variable(env, 'PATH', windows),
    withUsualNames(env, windows).PATH,
    homeFolder(env, windows),
  ];
  expect([seen(true), seen(false)]).toEqual([
    ['p', 'p', 'u'],
    [undefined, undefined, 'h'],
  ]);
});

test('on Windows a file is only writable or not', () =>
  expect([0o100755, 0o100400].map((mode) => modeOnDisk(mode, true))).toEqual([0o100666, 0o100444]));

describe('the shell on Windows', () => {
  test('is sh inside Git Bash, and otherwise cmd for running and PowerShell for pasting', () => {
    const box = sandbox({ 'sh.exe': '' }, { repository: false });
    const [outside, inside] = [{ Path: box.root }, { Path: box.root, MSYSTEM: 'MINGW64' }];
    const seen = (env: typeof outside) => [
      inShell('a "b"', env, true),
      withLocalProgram('./mvnw -f a/b', env, true),
      commandToPaste(['agent', '--resume', "it's"], 'C:/My App', env, true),
    ];
    expect(seen(inside)).toEqual([
      { program: join(box.root, 'sh.exe'), args: ['-c', 'a "b"'] },
      './mvnw -f a/b',
      `cd 'C:/My App' && agent --resume 'it'\\''s'`,
    ]);
    expect(seen(outside)).toEqual([
      { program: 'cmd.exe', args: ['/d', '/s', '/c', '"a "b""'], windowsVerbatimArguments: true },
      '.\\mvnw -f a/b',
      "cd 'C:/My App'; agent --resume 'it''s'",
    ]);
  });

  test('gets no line break in an argument for a batch file', () =>
    expect(['a.CMD', 'a.exe'].map((program) => argumentsFor(program, ['one\r\n\ntwo'], true))).toEqual([
      ['one two'],
      ['one\r\n\ntwo'],
    ]));

  for (const [shell, ...flags] of [
    ['bash', '-c'],
    ['pwsh', '-NoProfile', '-NonInteractive', '-Command'],
  ])
    test.runIf(findProgram(shell, process.env))(
      `${shell} runs the hook from any folder, and is silent once it has gone`,
      async () => {
        const hook = 'Zoë\'s $HOME `x` %PATH% !a! ("b") & ^/hook.cjs';
        const script = "process.stdout.write(process.argv[2] + ' '); process.stdin.pipe(process.stdout);";
        const box = sandbox({ [hook]: script }, { repository: false });
        const run = () =>
          box.run(shell, [...flags, portableHookCommand('agent', join(box.root, hook))], { input: '{"é":1}' });
        expect(await run()).toEqual({ code: 0, stdout: 'agent {"é":1}', stderr: '' });
        box.write({ [hook]: null });
        expect(await run()).toEqual({ code: 0, stdout: '', stderr: '' });
      },
    );
});

test.each([
  ['works', cloningWith('cp', '-R', '-P', '-p')],
  ['fails halfway', cloningWith('sh', '-c', 'mkdir "$2" "$2/half"; false', 'sh')],
])('where cloning a dependency folder whole %s, the copy is the same as one made file by file', async (_, clone) => {
  const box = sandbox(
    { 'lib/a.js': 'a', 'node_modules/p/a.js': 'p', 'node_modules/.cache/x': 'x' },
    { repository: false },
  );
  box.write({ 'node_modules/.bin/tool': `exec ${box.root}/lib/a.js` });
  chmodSync(join(box.root, 'node_modules/.bin/tool'), 0o755);
  symlinkSync(join(box.root, 'lib'), join(box.root, 'node_modules/own'));
  const copy = async (cloning?: typeof clone) => {
    const lifetime = beginLifetime(box.host, box.root);
    const to = join(lifetime.dir, 'app');
    const copied = await copyProject(redirect(box.root, to), new Set(), cloning);
    const seen = [copied, readdirSync(join(to, 'node_modules')), treeOf(to)];
    const text = JSON.stringify(seen).replaceAll(to, 'COPY').replaceAll(Buffer.from(to).toString('hex'), 'COPY');
    lifetime.end();
    return text;
  };
  const cloned: string[] = [];
  const whole = await copy((from, to) => clone(from, to).finally(() => cloned.push(from)));
  expect(cloned).toEqual([join(box.root, 'node_modules')]);
  expect(whole).toContain('-> COPY/lib');
  expect(whole).toBe(await copy());
});

test("a copy whose owner is out of sight, as across a sandbox's wall, is not taken for abandoned", () => {
  const box = sandbox({}, { repository: false });
  const owners = { seen: {}, unseen: { space: 'another' } };
  for (const [name, more] of Object.entries(owners))
    box.write({
      [`../tmp/stopdigging-copy-${name}/.owner.json`]: JSON.stringify({ pid: 2 ** 30, host: hostname(), ...more }),
    });
  beginLifetime(box.host, box.root).end();
  expect(readdirSync(join(box.dir, 'tmp'))).toEqual(['stopdigging-copy-unseen']);
});
