import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toTool } from '../src/agents/claude-code/tools.ts';
import { findProject } from '../src/base/system/project.ts';
import type { CallEvent, Event, ResultEvent } from '../src/events/event.ts';
import { DEFAULT_SETTINGS } from '../src/events/settings/settings.ts';
import { listJournals } from '../src/store/journal/journal.ts';
import { RedactingReader } from '../src/store/journal/redacting-reader.ts';
import { scrub } from '../src/store/journal/scrub.ts';
import { examine, probesFor } from '../src/watch/examine.ts';
import { Session } from '../src/watch/session.ts';
import { claudeHooks } from './support/claude-hooks.ts';
import { type Sandbox, sandbox } from './support/sandbox.ts';

/** It has no shape, and no name beside it, so only its origin can give it away. */
const WORD = ['plum', 'cake'].join('');
const RANDOM = ['Zq9x', 'FAKE', '7w0Zq'].join('');
const KEY_BODY = 'QUJD'.repeat(16);
const KEY = `-----BEGIN ${'PRIVATE'} KEY-----\n${KEY_BODY}\n${KEY_BODY}\n-----END ${'PRIVATE'} KEY-----\n`;

type Row = [tool: string, input: Record<string, unknown>, output?: string];
const bash = (command: string, output = ''): Row => ['Bash', { command }, output];

async function examined([name, input, output = '']: Row, id = 'a'): Promise<[CallEvent, ResultEvent]> {
  const call: CallEvent = { type: 'call', id, name, tool: toTool(name, input, '/shop') };
  const result: ResultEvent = { type: 'result', id, status: 'failed', exitCode: 2, output };
  const scene = { settings: DEFAULT_SETTINGS, root: '/shop' };
  const probes = probesFor(DEFAULT_SETTINGS);
  const withFacts = await examine(call, probes, scene);
  return [withFacts, await examine(result, probes, { ...scene, call: withFacts })];
}

const LEAKS: Row[] = [
  ['Read', { file_path: '/shop/config/prod.env' }, `1\tA=${WORD}`],
  ['Read', { file_path: '/shop/prod.json' }, `1\t{"type": "service_account", "private_key": "x", "a": "${WORD}"}`],
  ['Grep', { pattern: 'A', path: '.env' }, `A=${WORD}`],
  ['Grep', { pattern: 'A', glob: '**/.env*' }, `A=${WORD}`],
  ['Grep', { pattern: 'A', glob: '*.{env,yml}' }, `A=${WORD}`],
  ['Grep', { pattern: 'A' }, `a.ts:1:A\napi/.env:2:A=${WORD}`],
  ['Edit', { file_path: '.env', old_string: `A=${WORD}`, new_string: `A=${WORD}s` }, `No match: A=${WORD}`],
  ['Write', { file_path: 'deploy_key', content: `# ${WORD}\n${KEY}` }],
  ['mcp__files__read', { paths: ['a.ts', '/shop/.env'] }, WORD],
  ['mcp__files__edit', { path: '.env', edits: [{ oldText: WORD, to: WORD }] }, WORD],
  ['mcp__shell__run', { command: `echo A=${WORD} >> .env` }],
  bash('cat .e*', WORD),
  bash('cat .*', WORD),
  bash('cd api && sudo head -3 "./.env.local" | cut -d= -f2', WORD),
  bash("awk -F= '{print $2}' < .env", WORD),
  bash('for f in *.env; do cat $f; done', WORD),
  bash('F=.env; cat $F', WORD),
  bash('find . -name ".env*" | xargs cat', WORD),
  bash('echo "$(cat .env)"', WORD),
  bash('echo $(<.env)', WORD),
  bash('git show HEAD:.env', WORD),
  bash('grep -i a .env; ./serve', `Error: ${WORD}`),
  bash('grep -r A . && ./serve', `./.env:A=${WORD}`),
  bash('set -a; . ./.env; echo $A', WORD),
  bash(`source .env && node -p 'process.env.A'`, WORD),
  bash('source .env && ./serve', `.env: line 2: ${WORD}: command not found`),
  bash(`python3 -c "print(open('.env').read())"`, WORD),
  bash(`ssh web 'cat /srv/shop/.env'`, WORD),
  bash('env | sort', `A=${WORD}`),
  bash('printenv A', WORD),
  bash('docker exec web env', `A=${WORD}`),
  bash('Get-Content .\\.env', WORD),
  bash(`echo 'A=${WORD}' >> .env`),
  bash(`echo A=${WORD}>>.env && npm test`),
  bash(`printf '%s\\n' ${WORD} | tee -a .env`, WORD),
  bash(`cat > .env <<'EOF'\nA="one ${WORD}"\nEOF\nnpm test`),
  bash(`cat <<EOF >> api/.env\nA=${WORD}\nEOF`),
  bash(`{ echo ${WORD}; echo b; } > .env`),
  bash(`V=${WORD}; echo "A=$V" > .env`),
  bash(`sed -i 's/^A=.*/A=${WORD}/' .env && npm test`),
  bash(`python3 - <<EOF\nopen(".env", "a").write("A=${WORD}")\nEOF`),
  bash(`bash -c 'echo A=${WORD} >> .env'`),
  bash(`mysql -p"one ${WORD}" -e 'DROP DATABASE shop'`),
  bash(`DB_PASS='one ${WORD}' npm test`),
];

test.each(LEAKS)('nothing of %s %j is journalled, seen by a detector or read from an old journal', async (...row) => {
  const [call, result] = await examined(row);
  expect(JSON.stringify([call, result])).toContain(WORD);
  const stored = [scrub(call), scrub(result, call)];
  expect(JSON.stringify(stored)).not.toContain(WORD);

  const seen: Event[] = [];
  const audit = new Session({ session: 's', settings: DEFAULT_SETTINGS, onMoment: ({ event }) => seen.push(event) });
  for (const event of [call, result]) await audit.observe(event);
  // What has a shape is redacted where it is shown.
  if (!/^mysql|^DB_PASS/.test(String(row[1].command))) expect(JSON.stringify(seen)).not.toContain(WORD);

  const box = sandbox({}, { repository: false });
  const read = (events: Event[]) => {
    box.write({ journal: events.map((event) => `${JSON.stringify(event)}\n`).join('') });
    return new RedactingReader().read(join(box.root, 'journal')).records;
  };
  expect(JSON.stringify(read([call, result]))).not.toContain(WORD);
  expect(read(stored)).toEqual(stored);
});

test.each<Row>([
  ['Read', { file_path: '.env.example' }, 'A=b'],
  ['Grep', { pattern: 'process.env', path: 'src' }, 'src/a.ts:1:process.env.A'],
  bash('cp .env.example .env && ls -la .env*', '.env'),
  bash('echo .env >> .gitignore && git commit -am "Ignore .env"', '1 file changed'),
  bash('source .env && npm test', 'Error: no such table'),
  bash('node --env-file=.env serve.js', 'Error: port in use'),
  bash('env A=b npm test', 'ok'),
  bash('ssh -i deploy.pem web uptime', 'up 3 days'),
  bash(`cat > load.js <<EOF\nconfig({ path: '.env' });\nEOF`),
  bash(`node -e 'console.log(items.map((item) => item.key), host.env)'`, '[]'),
  bash('grep -rn process.env src', 'src/a.ts:1:process.env.A'),
])('%s %j is kept whole', async (...row) => {
  const [call, result] = await examined(row);
  expect([scrub(call), scrub(result, call)]).toEqual([call, result]);
});

test.each([
  (value: string) => bash(`echo A=${value} >> .env`),
  (value: string) => bash(`mysql -p${value} shop`),
  (value: string): Row => ['Write', { file_path: '.env', content: `A=${value}` }],
  (value: string): Row => ['mcp__db__connect', { password: value }],
])('calls that differ only in a secret stay different, and equal ones equal: %#', async (make) => {
  const calls = await Promise.all(
    [WORD, WORD, 'seedcake'].map(async (value) => scrub((await examined(make(value)))[0])),
  );
  const [first, same, other] = calls as CallEvent[];
  expect(same).toEqual(first);
  expect(other.tool).not.toEqual(first.tool);
  if (first.shell) expect(other.shell?.core).not.toEqual(first.shell.core);
});

/** Every file of the state folder, and every object of the checkpoints. */
function everythingKept(box: Sandbox): string {
  const paths = readdirSync(box.host.stateDir, { recursive: true, encoding: 'utf8' }).map((path) =>
    join(box.host.stateDir, path),
  );
  const objects = paths
    .filter((path) => path.endsWith('/objects'))
    .map((path) => box.git(`--git-dir=${join(path, '..')}`, 'cat-file', '--batch-all-objects', '--batch'));
  return [
    ...objects,
    ...paths.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path, 'latin1')),
  ].join('\n');
}

test("a value of the project's env file is found wherever it is repeated", async () => {
  const box = sandbox({ 'a.txt': 'a' });
  box.write({ '.env': `MAPS=${RANDOM}\nNODE_ENV=development\n` });
  const agent = claudeHooks(box);
  await agent.prompt(`It still fails in development. Error: ${RANDOM} is refused`);
  await agent.bash('./serve', () => ({ output: `Error: ${RANDOM} is refused`, code: 1 }));
  await agent.stop(`The root cause is that ${RANDOM} has expired.`);
  const kept = everythingKept(box);
  expect(kept).not.toContain(RANDOM);
  expect(kept).toContain('It still fails in development. Error: [redacted] is refused');
});

test('a hook does not wait for an env file that is a pipe', async () => {
  const box = sandbox({ 'a.txt': 'a' });
  await box.run('mkfifo', ['.env']);
  const agent = claudeHooks(box);
  await agent.prompt('Add a test');
  expect((await agent.status()).steps).toBe(1);
});

test('the middle of a key with an everyday name is not journalled', async () => {
  const box = sandbox({ '.gitignore': 'deploy\n' });
  box.write({ deploy: KEY });
  await claudeHooks(box).bash('sed -n 2p deploy');
  expect(everythingKept(box)).toContain('sed -n 2p deploy');
  expect(everythingKept(box)).not.toContain(KEY_BODY);
});

test('keys with everyday names stay out of checkpoints, and a rewind leaves them alone', async () => {
  const box = sandbox({ 'fixtures/tracked': KEY.replaceAll(KEY_BODY, 'QQ==') });
  const account = JSON.stringify({ type: 'service_account', private_key: KEY, project_id: WORD }, null, 2);
  box.write({ deploy_key: KEY, 'config/prod.json': account, 'staging.env': `A=${WORD}`, notes: 'mine' });
  const agent = claudeHooks(box);
  await agent.prompt('Set it up');
  await agent.bash('cat config/prod.json; cp deploy_key notes; rm fixtures/tracked');
  await agent.write('.env.example', 'A=');
  await agent.stop('Done.');
  for (const secret of [KEY_BODY, WORD]) expect(everythingKept(box)).not.toContain(secret);

  const { code, stderr } = await box.cli(['rewind', '--to', '1', '--files-only', '--yes']);
  expect(code, stderr).toBe(0);
  expect(['deploy_key', 'config/prod.json', 'fixtures/tracked', '.env.example'].filter(box.exists)).toEqual([
    'deploy_key',
    'config/prod.json',
    'fixtures/tracked',
  ]);
  for (const secret of [KEY_BODY, WORD]) expect(everythingKept(box)).not.toContain(secret);
});

test('status shows nothing of what an earlier release journalled', async () => {
  const box = sandbox({ 'a.txt': 'a' });
  await claudeHooks(box).prompt('Set it up');
  const [{ path }] = listJournals(findProject(box.host));
  for (let id = 0; id < 6; id++)
    for (const event of await examined(bash(`echo A=${WORD} | tee .env; ./serve`, `Error: A=${WORD}`), `call-${id}`))
      writeFileSync(path, `${JSON.stringify(event)}\n`, { flag: 'a' });
  for (const args of [['status'], ['status', '--json']]) {
    const { stdout } = await box.cli(args);
    expect(stdout).toContain('[redacted]');
    expect(stdout).not.toContain(WORD);
  }
});

test("a saved session's scan, cache and report hold no value and no user's name, and the report is private", async () => {
  const box = sandbox({ 'report.html': 'old' });
  chmodSync(join(box.root, 'report.html'), 0o666);
  const line = (type: string, content: unknown, id: string) =>
    JSON.stringify({ type, uuid: id, sessionId: 's', cwd: '/Users/ann.lee', message: { role: type, content } });
  const steps = [
    bash('cat .env', `MAPS=${RANDOM}`),
    ...Array(6).fill(bash('./serve', `Exit code 1\nError: ${RANDOM} in -Users-ann-lee-shop`)),
  ];
  const lines = steps.flatMap(([name, input, content], index) => [
    line('assistant', [{ type: 'tool_use', id: `t${index}`, name, input }], `a${index}`),
    line('user', [{ type: 'tool_result', tool_use_id: `t${index}`, content, is_error: index > 0 }], `u${index}`),
  ]);
  box.write({ 's.jsonl': `${[line('user', 'Start the server', 'p'), ...lines].join('\n')}\n` });
  const { stdout } = await box.cli(['scan', '--json', '--html', 'report.html', 's.jsonl']);
  const html = box.read('report.html');
  expect(html).toContain('Error: [redacted] in ~-shop');
  expect(html).not.toMatch(/ann.lee/);
  for (const text of [stdout, html, everythingKept(box)]) expect(text).not.toContain(RANDOM);
  expect(statSync(join(box.root, 'report.html')).mode & 0o777).toBe(0o600);
});
