import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { wasteOf } from '../../src/engine/waste.ts';
import { parseWhen } from '../../src/fronts/cli/scan-dates.ts';
import { REPO } from '../support/sandbox.ts';
import { SAMPLES, sampleText } from './samples.ts';
import { fixtureText, scratch, transcript } from './support.ts';

const healthy = (options) =>
  transcript({ id: 'healthy', ...options })
    .prompt('List the files')
    .call('Bash', { command: 'ls' }, 'a');
const digging = (rounds, options = {}) =>
  transcript({ id: `dug${rounds}`, ...options })
    .prompt('Fix the cart')
    .dig(rounds);
async function reports(box, args = [], options = {}) {
  const { stdout } = await box.cli(['scan', '--json', ...args], options);
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
const ids = async (...args) => (await reports(...args)).map(({ session }) => session).sort();

test('the report puts the worst first, and says what happened where, what it cost and what to do', async () => {
  const box = scratch({
    'a.jsonl': healthy().text(),
    'b.jsonl': digging(5).text(),
    'c.jsonl': digging(12).text(),
    'notes.txt': 'hello',
  });
  const { code, stdout, stderr } = await box.cli(['scan', '.']);
  expect([code, stderr]).toEqual([0, '']);
  expect(stdout.match(/^\w\.jsonl$/gm)).toEqual(['c.jsonl', 'b.jsonl']);
  expect(stdout).toMatch(
    /“Fix the cart”\n.*claude-code.*24 calls and 2,400 tokens.*\n\n {2}stop {2}no-progress {2}steps \d+ to 25, from step \d/,
  );
  expect(stdout).toContain('From step 2 to step 25: 24 calls, 2,400 tokens and 47 s.');
  expect(stdout).toContain('Scanned 3 sessions (claude-code): 35 calls and 3,500 tokens.');
  expect(stdout).toMatch(/What to do next\n {2}no-progress \(2\)/);
  expect(stdout).toContain('Skipped 1 file that is not a session: notes.txt.');
});

test('--fail-on sets the exit status, and only it does', async () => {
  const box = scratch({ ok: healthy().text(), warn: digging(5).text(), stop: digging(12).text() });
  const status = async (...args) => (await box.cli(['scan', ...args])).code;
  expect([
    await status('stop'),
    await status('ok', '--fail-on', 'warn'),
    await status('warn', '--fail-on', 'stop'),
  ]).toEqual([0, 0, 0]);
  expect([await status('warn', '--fail-on', 'warn'), await status('stop', '--json', '--fail-on', 'stop')]).toEqual([
    1, 1,
  ]);
});

test("a session's text cannot drive the terminal, and NO_COLOR is respected", async () => {
  const box = scratch({
    'a\x1b[2J': transcript({ cwd: '/a\x1b[2J', id: '\x1b[2J' }).prompt('Fix \x1b]0;x\x07it').dig(6).text(),
  });
  expect((await box.cli(['scan', '.'], { env: { FORCE_COLOR: '1' } })).stdout).toContain('\x1b[33m');
  expect((await box.cli(['scan', '.'], { env: { FORCE_COLOR: '1', NO_COLOR: '1' } })).stdout).not.toContain('\x1b');
});

test.each([
  [['notes.txt'], 'notes.txt is not a saved session'],
  [['good', 'empty'], 'empty is empty'],
  [['missing'], 'missing does not exist'],
  [['opencode.db'], 'opencode.db cannot be read'],
  [['--since', '2026-02-30'], 'a date such as'],
  [['--since', '1d', '--until', '2d'], 'later than --until'],
  [['--agent', 'claude'], 'claude-code'],
])('scan %j is exit 2, with the cause and the next command', async (args, cause) => {
  const box = scratch({
    'notes.txt': 'hello',
    empty: '',
    good: healthy().text(),
    'opencode.db': `SQLite format 3\0${'x'.repeat(5000)}`,
  });
  const { code, stdout, stderr } = await box.cli(['scan', '--json', ...args]);
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toContain(cause);
  expect(stderr).toContain('stopdigging scan');
});

test('in a folder, a damaged file is named, links are followed once, and the rest is read', async () => {
  const box = scratch({
    good: `${healthy().text()}{"type":"new"}\n`,
    'opencode.db': `SQLite format 3\0${'x'.repeat(5000)}`,
  });
  for (const [target, name] of [
    ['.', 'loop'],
    ['good', 'link'],
    ['gone', 'broken'],
  ])
    symlinkSync(target, join(box.root, name));
  const { code, stdout, stderr } = await box.cli(['scan', '--json', '.']);
  expect([code, JSON.parse(stdout).skippedRecords]).toEqual([0, 1]);
  expect(stderr).toContain('Skipped opencode.db, which cannot be read');
  expect(stderr).toContain('Skipped 1 damaged or unknown record in good.');
});

test('a session in which nothing could be read is never reported in silence', async () => {
  const box = scratch({
    future: '{"type":"session_meta","payload":{}}\n{"type":"event_msg","payload":{"type":"new"}}\n',
  });
  expect((await box.cli(['scan', 'future'])).stdout).toContain('Found no prompt or call in 1 session: future.');
});

const STORES = [
  ['claude-code', '.claude', 'CLAUDE_CONFIG_DIR', 'projects/-app/a.jsonl', healthy().text()],
  ['codex', '.codex', 'CODEX_HOME', 'sessions/2026/03/10/rollout-a.jsonl', fixtureText('codex/code-mode.jsonl')],
  ['gemini-cli', '.', 'GEMINI_CLI_HOME', '.gemini/tmp/app/chats/a.jsonl', fixtureText('gemini-cli/basic.jsonl')],
  ['copilot-cli', '.copilot', 'COPILOT_HOME', 'session-state/a/events.jsonl', fixtureText('copilot-cli/events.jsonl')],
  ['pi', '.pi/agent', 'PI_CODING_AGENT_DIR', 'sessions/--app--/a.jsonl', SAMPLES.pi.file],
  [
    'cline',
    '.config',
    'XDG_CONFIG_HOME',
    'Code/User/globalStorage/saoudrizwan.claude-dev/tasks/1/ui_messages.json',
    sampleText(SAMPLES.cline),
  ],
  [
    'opencode',
    '.local/share',
    'XDG_DATA_HOME',
    'opencode/storage/session/p/ses_a.json',
    '{"id":"ses_a","projectID":"p"}',
  ],
];

test("with no path it finds each agent's store, and honours each override", async () => {
  const agents = async (...args) => (await reports(...args)).map(({ agent }) => agent).sort();
  const box = scratch({
    '.aider.chat.history.md': SAMPLES.aider.file,
    '.specstory/history/a.md': SAMPLES['specstory, old'].file,
  });
  for (const [, folder, , path, text] of STORES) box.write({ [join(box.home, folder, path)]: text });
  expect(await agents(box)).toEqual([...STORES.map(([agent]) => agent), 'aider', 'specstory'].sort());
  expect(await agents(box, ['--agent', 'codex', '--agent', 'aider'])).toEqual(['aider', 'codex']);
  expect(await agents(box, ['--project', '.'])).toEqual(['aider', 'specstory']);

  const moved = scratch();
  for (const [agent, , , path, text] of STORES) moved.write({ [join(agent, path)]: text });
  const env = Object.fromEntries(STORES.map(([agent, , variable]) => [variable, join(moved.root, agent)]));
  expect(await agents(moved, [], { env })).toEqual(STORES.map(([agent]) => agent).sort());
});

test('with no sessions it says where it looked, and what to try', async () => {
  const box = scratch();
  const { code, stdout } = await box.cli(['scan']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/Found no saved sessions.*~\/\.claude\/projects.*scan --examples/s);
  expect(await box.cli(['scan', '--json'])).toMatchObject({ code: 0, stdout: '' });
});

test('the examples stand in only where there are no sessions, and the report says which', async () => {
  const box = scratch({ 'package/package.json': '{"type":"module"}', 'package/examples/a.jsonl': digging(6).text() });
  cpSync(join(REPO, 'dist'), join(box.root, 'package/dist'), { recursive: true });
  const scan = async (flag) => (await box.run(process.execPath, ['package/dist/cli.js', 'scan', flag])).stdout;
  expect(await scan('--or-examples')).toMatch(/no saved sessions yet.*scripted model.*no-progress/s);
  box.write({ [join(box.home, '.claude/projects/app/a.jsonl')]: healthy().text() });
  expect(await scan('--or-examples')).toMatch(/your own saved sessions.*No digging found/s);
  expect(await scan('--examples')).toMatch(/^These are the bundled examples.*scripted model.*no-progress/s);
});

test('filters by project and date', async () => {
  const box = scratch({
    a: healthy({ id: 'shop', cwd: '/home/dev/shop/api', start: '2020-03-10T12:00:00Z' }).text(),
    b: healthy({ id: 'shopping', cwd: '/home/dev/shopping', start: '2020-03-20T12:00:00Z' }).text(),
  });
  expect(await ids(box, ['.', '--project', '/home/dev/shop'])).toEqual(['shop']);
  expect(await ids(box, ['.', '--project', 'shop'])).toEqual(['shop']);
  expect(await ids(box, ['.', '--since', '2020-03-15'])).toEqual(['shopping']);
  expect(await ids(box, ['.', '--until', '2020-03-15'])).toEqual(['shop']);
  expect((await box.cli(['scan', '.', '--since', '7d'])).stdout).toContain('none that matches');
});

test('a project on Windows is found however an agent spelt it', async () => {
  const box = scratch({
    a: healthy({ id: 'as-listed', cwd: 'C:\\Users\\Ann\\My Shop' }).text(),
    b: healthy({ id: 'lower', cwd: 'c:\\users\\ann\\my shop' }).text(),
    c: healthy({ id: 'unix', cwd: '/home/ann/my shop' }).text(),
  });
  for (const project of ['C:/Users/Ann/My Shop', 'My Shop'])
    expect((await ids(box, ['.', '--project', project])).sort()).toEqual(['as-listed', 'lower']);
});

test('a day counts whole, in local time', () => {
  const now = new Date(2026, 2, 10, 15);
  expect(parseWhen('2026-03-01', 'end', now)).toBe(new Date(2026, 2, 2).getTime() - 1);
  expect(parseWhen('yesterday', 'start', now)).toBe(new Date(2026, 2, 9).getTime());
  expect(parseWhen('2h', 'end', now)).toBe(new Date(2026, 2, 10, 13).getTime());
  expect(parseWhen('2026-03-01T10:00Z', 'end', now)).toBe(Date.UTC(2026, 2, 1, 10));
});

test("a fork's shared past counts once in the totals, findings included", async () => {
  const parent = digging(6).say('Stuck.');
  const rows = parent.rows.map((row) => ({ ...row, sessionId: 'fork' }));
  const fork = transcript({ id: 'fork', rows }).prompt('Now list the files').call('Bash', { command: 'ls' }, 'a');
  const box = scratch({ 'a-fork': fork.text(), parent: parent.text() });
  const { stdout } = await box.cli(['scan', '.']);
  expect(stdout).toContain('Scanned 2 sessions (claude-code): 13 calls and 1,400 tokens.\n1 finding in 1 session');
  const forked = (await reports(box, ['.'])).find(({ session }) => session === 'fork');
  expect(forked).toMatchObject({
    toolCalls: 13,
    inherited: { steps: 13, toolCalls: 12, tokens: 1300 },
    findings: [{ detector: 'no-progress' }],
  });
});

test('findings that overlap are charged once', () => {
  const finding = (onset, lastStep, severity = 'warn') => ({
    severity,
    onset,
    lastStep,
    spent: { calls: lastStep - onset + 1, before: { calls: onset - 1, tokens: 0, ms: 0 } },
  });
  expect(wasteOf([finding(20, 21), finding(2, 11), finding(5, 9), finding(30, 40, 'note')]).calls).toBe(12);
  expect(wasteOf([finding(1, 10), finding(8, 20), { ...finding(30, 40), state: 'allowed' }]).calls).toBe(20);
});

test('the cache answers for unchanged files, and never for changed files, subagents or settings', async () => {
  const saved = digging(6);
  const box = scratch({ 'a.jsonl': saved.text() });
  const folder = join(box.host.stateDir, 'scan-cache');
  const scanned = async () => (await reports(box, ['a.jsonl']))[0];
  const first = await scanned();
  const cache = join(folder, readdirSync(folder)[0]);
  expect(statSync(cache).mode & 0o077).toBe(0);
  // Reading the file again would have written the cache again.
  const written = statSync(cache).mtimeMs;
  expect(await scanned()).toEqual(first);
  expect(statSync(cache).mtimeMs).toBe(written);

  appendFileSync(join(box.root, 'a.jsonl'), healthy({ id: 'dug6' }).text().replaceAll('_dug6', '_more'));
  expect(await scanned()).toMatchObject({ title: 'Fix the cart', toolCalls: 13 });
  box.write({
    'a/subagents/agent-1.jsonl': healthy()
      .text()
      .replaceAll('"isSidechain":false', '"isSidechain":true,"agentId":"1"')
      .replaceAll('"healthy"', '"dug6"'),
  });
  expect((await scanned()).toolCalls).toBe(14);
  box.configure({ detectors: { 'no-progress': 'off' } });
  expect((await scanned()).findings.map(({ detector }) => detector)).not.toContain('no-progress');
});

test("a damaged cache, another build's, or a state folder that cannot be written costs only time", async () => {
  const box = scratch({ a: digging(6).text(), file: '' });
  const first = await reports(box, ['a']);
  const folder = join(box.host.stateDir, 'scan-cache');
  const cache = join(folder, readdirSync(folder)[0]);
  const good = readFileSync(cache, 'utf8');
  const damage = [
    good.slice(0, 99),
    good.replace('"build":"', '"build":"old'),
    good.replace('"findings"', '"findinxs"'),
  ];
  for (const text of damage) {
    writeFileSync(cache, text);
    expect(await reports(box, ['a'])).toEqual(first);
    expect(readFileSync(cache, 'utf8')).toBe(good);
  }
  expect(await reports(box, ['a'], { env: { XDG_STATE_HOME: join(box.root, 'file') } })).toEqual(first);
});

test('the cache forgets a session whose file is gone', async () => {
  const box = scratch({ a: digging(6).text(), b: healthy().text() });
  await reports(box, ['.']);
  rmSync(join(box.root, 'a'));
  await reports(box, ['b']);
  const folder = join(box.host.stateDir, 'scan-cache');
  expect(readFileSync(join(folder, readdirSync(folder)[0]), 'utf8')).not.toContain('Fix the cart');
});
