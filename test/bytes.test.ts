import { readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeExactly } from '../src/base/text/encoding.ts';
import { withEndingsOf } from '../src/base/text/line-endings.ts';
import { CLI, sandbox } from './support/sandbox.ts';

const AGENTS = ['claude-code', 'codex', 'gemini-cli', 'opencode'].flatMap((agent) => ['--agent', agent]);
const JSON_FILES = [
  '.claude/settings.json',
  '.codex/hooks.json',
  '.gemini/settings.json',
  '.config/opencode/opencode.json',
];

test('any bytes come back from their text', () => {
  fc.assert(
    fc.property(fc.uint8Array(), (array) => {
      const { text, encode } = decodeExactly(Buffer.from(array));
      expect(encode(text)).toEqual(Buffer.from(array));
    }),
  );
});

test.each<[string, (text: string) => Buffer]>([
  ['Latin-1', (text) => Buffer.from(text, 'latin1')],
  ['UTF-16 with CRLF', (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['big-endian UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
  ['no bytes', () => Buffer.alloc(0)],
  ['only a comment', (text) => Buffer.from(text.split('\n')[0])],
])("every agent's settings with %s come back from init and uninstall", async (_, save) => {
  const box = sandbox();
  const files = Object.fromEntries([
    ...JSON_FILES.map((path) => [join(box.home, path), save('// José\n{\n  "name": "Zoë"\n}\n')]),
    [join(box.home, '.codex/config.toml'), save('# José\nname = "Zoë"\n')],
  ]);
  box.write(files);
  expect(await box.cli(['init', ...AGENTS, '--mcp', '--yes'])).toMatchObject({ code: 0 });
  for (const path in files) expect(decodeExactly(readFileSync(path)).text, path).toContain('stopdigging');
  expect(await box.cli(['uninstall', '--yes'])).toMatchObject({ code: 0 });
  for (const path in files) expect(readFileSync(path), path).toEqual(files[path]);
});

test("an agent's settings of several megabytes are kept whole, and past the limit refused", async () => {
  const box = sandbox();
  const [path, text] = [join(box.home, '.claude/settings.json'), JSON.stringify({ notes: 'x'.repeat(6e6), last: 1 })];
  const init = () => box.cli(['init', '--agent', 'claude-code', '--yes']);
  box.write({ [path]: text });
  await init();
  expect(Object.keys(JSON.parse(box.read(path)))).toEqual(expect.arrayContaining(['notes', 'last', 'hooks']));
  await box.cli(['uninstall', '--yes']);
  expect(box.read(path) === text).toBe(true);
  truncateSync(path, 129 << 20);
  expect(await init()).toMatchObject({ code: 2, stderr: expect.stringContaining('too large: the limit is 128 MB') });
});

test('our settings, a source file and a saved session past their limits are called too large', async () => {
  const box = sandbox();
  const record = (content: string) =>
    `${JSON.stringify({ type: 'user', uuid: `u${content.length}`, parentUuid: null, sessionId: 's', message: { role: 'user', content } })}\n`;
  const [small, large] = [record('Go'), record('x'.repeat(33 << 20))];
  box.write({ 'first.jsonl': large + small, 'later.jsonl': small + large, 'big.js': 'f();\n'.repeat(5e5) });
  for (const file of ['first.jsonl', 'later.jsonl'])
    expect(Object.values(await box.cli(['scan', file])).join()).toContain('too large: the limit is 32 MB');
  expect((await box.cli(['map', 'draft', '--entry', 'big.js'])).stderr).toContain('too large: the limit is 2 MB');
  box.configure({ guard: { protect: Array(200_000).fill('docs/**') } });
  expect((await box.cli(['status'])).stderr).toContain('too large: the limit is 1 MB');
});

test('an edit keeps the ending of each line that stays', () => {
  expect(withEndingsOf('a\r\nb\nc\r\nd\r\n', 'a\nb\nnew\nd\n')).toBe('a\r\nb\nnew\r\nd\r\n');
});

test('prune --apply keeps Latin-1 and mixed line endings', async () => {
  const code = (score: number, idle: string) =>
    Buffer.from(`// caf\xe9\r\n${idle}\nmodule.exports = ${score};\r\n// \xff`, 'latin1');
  const box = sandbox({ 'algo.js': code(1, ''), 'bench.js': "console.log(require('./algo.js'));\n" });
  box.write({ 'algo.js': code(2, 'let idle;\n') });
  await box.cli(['prune', '--metric', 'node bench.js', '--higher', '--apply']);
  expect(readFileSync(join(box.root, 'algo.js'))).toEqual(code(2, ''));
});

test.runIf(process.platform === 'linux')(
  'under ulimit -v the parser names the cause, and a hook carries on',
  async () => {
    const box = sandbox({
      'index.js': 'function f() {}\nf();\n',
      'a.test.js': "test('a', () => { assert.equal(f(), 1) })\n",
    });
    const limited = (args: string[], input?: string) =>
      box.run('bash', ['-c', 'ulimit -v 4000000; exec node "$@"', 'bash', ...args], { input });
    const tool_input = { file_path: join(box.root, 'a.test.js'), content: "test('a', () => {})\n" };
    const call = {
      session_id: 's',
      cwd: box.root,
      hook_event_name: 'PreToolUse',
      tool_name: 'Write',
      tool_use_id: 't',
      tool_input,
    };
    expect((await limited([join(CLI, '../stopdigging-hook.cjs'), 'claude-code'], JSON.stringify(call))).code).toBe(0);
    box.write({ 'a.test.js': tool_input.content });
    for (const args of [['diff'], ['map', 'draft']]) {
      const { code, stderr } = await limited([CLI, ...args]);
      // A later Node may start the parser all the same.
      expect(code === 2 ? stderr : 'ulimit -v').toContain('ulimit -v');
    }
  },
);
