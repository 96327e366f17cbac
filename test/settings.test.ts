import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findProject } from '../src/base/system/project.ts';
import { loadSettings, userSettingsPath } from '../src/store/settings/load.ts';
import { checkSettings } from '../src/store/settings/schema.ts';
import { REPO, type Sandbox, sandbox } from './support/sandbox.ts';

const load = (box: Sandbox) => loadSettings(box.host, findProject(box.host));

test("a project's settings win over the user's key by key, and lists add up", async () => {
  const box = sandbox({ '.stopdigging.json': '{"mode":"strict","guard":{"protect":["b"]},"retention":{"days":7}}' });
  box.configure({ mode: 'observe', unattended: true, guard: { protect: ['a'] }, retention: { megabytes: 9 } });
  const { settings, problems } = load(box);
  expect(problems).toEqual([]);
  expect(settings).toMatchObject({ mode: 'strict', unattended: true, retention: { days: 7, megabytes: 9 } });
  expect(settings.guard.protect.slice(-2)).toEqual(['a', 'b']);
});

test.each([
  ['comments and a trailing comma', '{ // quiet\n "mode": "observe", }'],
  ['a byte order mark and CRLF', '\uFEFF{\r\n"mode": "observe"\r\n}\r\n'],
  ['UTF-16', Buffer.from('\uFEFF{"mode":"observe"}', 'utf16le')],
  ['UTF-16, big end first', Buffer.from('\uFEFF{"mode":"observe"}', 'utf16le').swap16()],
  ['Latin-1 in a comment', Buffer.from('{"mode":"observe"} // café', 'latin1')],
])('a file with %s reads like a clean one', async (_, content) => {
  expect(load(sandbox({ '.stopdigging.json': content }))).toMatchObject({
    settings: { mode: 'observe' },
    problems: [],
  });
});

test('a value in Latin-1 is named, and the other settings hold', async () => {
  const content = Buffer.from('{"mode":"observe","guard":{"protect":["café/**"]}}', 'latin1');
  expect(load(sandbox({ '.stopdigging.json': content }))).toMatchObject({
    settings: { mode: 'observe' },
    problems: [expect.stringContaining('"guard" holds text that is not UTF-8')],
  });
});

test('a wrong key is named, costs only itself, and stops a command', async () => {
  const box = sandbox({ '.stopdigging.json': '{"mode":"observe","mdoe":1,"retention":{"days":"7"}}' });
  const { settings, problems } = load(box);
  expect(settings).toMatchObject({ mode: 'observe', retention: { days: 30 } });
  expect(problems).toEqual([
    expect.stringContaining('"mdoe" is not a setting'),
    expect.stringContaining('"retention.days" should be number'),
  ]);
  expect(await box.cli(['status'])).toMatchObject({ code: 2, stderr: expect.stringContaining('.stopdigging.json') });
});

test('a file that does not parse is named with its line', async () => {
  const box = sandbox();
  box.write({ [userSettingsPath(box.host)]: '{\n"mode" "observe"}' });
  expect(load(box).problems).toEqual([expect.stringMatching(/config\.json: not valid JSON at line 2/)]);
});

test("a cloned project's judge is ignored until approved, and again once it changes", async () => {
  const judge = (program: string) => ({
    '.stopdigging.json': JSON.stringify({ mode: 'strict', judge: { provider: 'command', command: [program] } }),
  });
  const box = sandbox(judge('./judge.sh'));
  expect(load(box).settings).not.toHaveProperty('judge');
  expect(await box.cli(['trust'])).toMatchObject({ code: 2, stdout: expect.stringContaining('./judge.sh') });
  expect(load(box).settings).not.toHaveProperty('judge');
  await box.cli(['trust', '--yes']);
  expect(load(box).settings).toMatchObject({ mode: 'strict', judge: { command: ['./judge.sh'] } });
  box.write(judge('./other.sh'));
  expect(load(box).settings).not.toHaveProperty('judge');
});

test('no JSON makes the check throw', () => {
  const key = fc.constantFrom(
    'mode',
    'detectors',
    'guard',
    'judge',
    'notify',
    'telemetry',
    'retention',
    '__proto__',
    'constructor',
  );
  fc.assert(
    fc.property(
      fc.dictionary(key, fc.jsonValue()),
      (input) => void expect(checkSettings(input).problems).toBeInstanceOf(Array),
    ),
  );
});

test('settings.schema.json is up to date (node scripts/write-schema.mjs)', () => {
  const fresh = join(sandbox({}, { repository: false }).dir, 'schema.json');
  execFileSync(process.execPath, ['scripts/write-schema.mjs', fresh], { cwd: REPO });
  expect(readFileSync(join(REPO, 'settings.schema.json'), 'utf8')).toBe(readFileSync(fresh, 'utf8'));
});
