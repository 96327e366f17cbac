import { readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { listProjects } from '../../src/store/journal/projects.ts';
import { askModel } from '../../src/watch/judge/model.ts';
import { readVerdict, VERDICT_SCHEMA } from '../../src/watch/judge/verdict.ts';
import { DIGGING, HEALTHY, scriptedJudge } from '../support/judge.ts';
import { CLI, REPO, type Sandbox, sandbox } from '../support/sandbox.ts';
import { claudeCode } from './rigs/claude-code.ts';
import { read, watched } from './rigs/drivers.ts';
import { type Json, serveJson, streamEvents } from './rigs/server.ts';
import { terminal } from './rigs/terminal.ts';

const FILES = { 'a.js': 'a\n', 'b.js': 'b\n', 'c.js': 'c\n', 'CLAUDE.md': 'Project rule 77.\n' };
const REQUEST = { system: 'You judge.', prompt: 'Is it digging?', schema: VERDICT_SCHEMA };
const BLOCKED = { reason: 'Orders have no currency.', first: 'Add the column.', question: 'Shall I add it?' };

/** Three reads, then a command that lasts until the verdict is in, then an edit that should never be made. */
function digs(claude: Awaited<ReturnType<typeof claudeCode>>, { host }: Sandbox) {
  const wait = `until grep -qs finding ${host.stateDir}/projects/*/sessions/*.log; do sleep 0.2; done`;
  return [
    ...['a.js', 'b.js', 'c.js'].map((path) => claude.read(path)),
    claude.bash(wait),
    claude.edit('a.js', 'a', 'late'),
  ];
}

test("a verdict stops Claude Code's turn with the question, and nothing else of the judge's reaches its context", async () => {
  const box = sandbox(FILES);
  const judge = await scriptedJudge(`Private musings.\n${JSON.stringify(DIGGING)}`);
  box.configure({ unattended: false, judge: { ...judge.settings, everySteps: 4 } });
  const claude = await claudeCode(box);
  const run = await claude.run('Show prices in euros.', digs(claude, box));
  expect(run.result.terminal_reason).toBe('hook_stopped');
  expect(run.stdout).toContain(DIGGING.question);
  expect(box.read('a.js')).toBe('a\n');

  await claude.run('Add the column first.', [], { args: ['--resume', run.session] });
  expect(JSON.stringify(claude.model.requests)).not.toMatch(
    /Private musings|You watch a coding agent|oldest first|judge's confidence/,
  );
});

test('the claude CLI judges a live session, with no hooks, tools or saved session of its own', async () => {
  const box = sandbox(FILES);
  box.configure({ unattended: false, judge: { provider: 'claude-code', everySteps: 4 } });
  const claude = await claudeCode(box);
  const lanes = [{ match: 'oldest first', turns: [claude.call('StructuredOutput', DIGGING)] }];
  const run = await claude.run('Show prices in euros.', digs(claude, box), { lanes });
  expect(run.stdout).toContain(DIGGING.question);
  expect(await run.status()).toMatchObject({ stopped: true, judge: { calls: 1, failed: 0, tokens: 120 } });

  const asked = claude.model.requests.find(({ lane }) => lane === 'oldest first')?.body;
  expect(asked.model).toContain('haiku');
  expect(JSON.stringify(asked.tools)).not.toMatch(/"name":"(?:Bash|Read|Edit|Write|Agent|WebFetch)"/);
  expect(JSON.stringify(asked)).not.toContain('Project rule 77');
  expect(listProjects(box.host)).toHaveLength(1);
  expect(
    readdirSync(join(box.home, '.claude/projects'), { recursive: true }).filter((path) => `${path}`.endsWith('.jsonl')),
  ).toHaveLength(1);
});

test('the claude CLI writes prose, and its errors are passed on', async () => {
  const box = sandbox();
  const claude = await claudeCode(box, { init: false });
  const host = { ...box.host, env: { ...box.env, ...claude.env } };
  const ask = () => askModel(host, { provider: 'claude-code' }, { ...REQUEST, schema: undefined, reasons: true });
  claude.model.setScript({
    lanes: [
      {
        match: 'Is it digging',
        turns: [{ text: 'A plan.' }, ...Array(30).fill({ status: 400, text: 'Credit is too low' })],
      },
    ],
  });
  expect((await ask()).text).toBe('A plan.');
  await expect(ask()).rejects.toThrow(/claude exited 1: .*Credit is too low/);
});

test('Claude Code lists what it has tried and says that it is blocked, over MCP', async () => {
  const box = sandbox(FILES);
  box.configure({ unattended: false });
  const claude = await claudeCode(box);
  await box.cli(['init', '--agent', 'claude-code', '--mcp', '--yes']);
  const run = await claude.run('Show prices in euros.', [
    claude.bash('node a.js'),
    claude.call('mcp__stopdigging__tried', {}),
    claude.call('mcp__stopdigging__blocked', BLOCKED),
    claude.bash('echo late > a.js'),
  ]);
  expect(run.sent).toMatch(/Step 2: ran `node a.js`: failed \(ReferenceError/);
  expect(run.result.terminal_reason).toBe('hook_stopped');
  expect(run.stdout).toMatch(/stopdigging stopped the agent.*Orders have no currency.*Shall I add it/);
  expect(box.read('a.js')).toBe('a\n');
  expect((await run.status()).findings).toMatchObject([{ variant: 'blocked' }]);
});

test('init asks on a terminal, and the judge is on only after a yes', async () => {
  const box = sandbox();
  const { env } = await claudeCode(box, { init: false });
  const screen = terminal(box, [process.execPath, CLI, 'init', '--agent', 'claude-code'], env);
  await screen.shows('Make these changes?');
  screen.press('Enter');
  await screen.shows(/sent your.*It costs.*Turn the judge on.*claude CLI.*recommended.*Not now/s);
  expect(box.exists(join(box.host.configDir, 'config.json'))).toBe(false);
  screen.press('Enter');
  await screen.shows('It is on, and asks your claude CLI');
});

test('with no judge set, plan offers the claude CLI this once', async () => {
  const box = sandbox(FILES);
  const { env, model } = await claudeCode(box, { init: false });
  model.setScript({ lanes: [{ match: 'Add euros', turns: [{ text: '## Steps\n\n1. Add the column.' }] }] });
  const screen = terminal(box, [process.execPath, CLI, 'plan', 'Add euros', '--check', 'true', '--runs', '1'], env);
  await screen.shows(/would be sent.*Use your claude CLI this once/s);
  expect(model.requests).toEqual([]);
  screen.press('Enter');
  await screen.shows('Written to');
  expect(box.read('stopdigging-plan.md')).toContain('Add the column.');
  expect(box.exists(join(box.host.configDir, 'config.json'))).toBe(false);
});

test('a model that the claude CLI cannot have is named', async () => {
  const box = sandbox();
  const { env, model } = await claudeCode(box, { init: false });
  model.setScript({ lanes: [{ match: 'Is it digging', turns: Array(30).fill({ status: 404, text: 'model: gone' }) }] });
  await expect(
    askModel({ ...box.host, env: { ...box.env, ...env } }, { provider: 'claude-code', model: 'gone' }, REQUEST),
  ).rejects.toThrow('the model "gone" was refused');
});

test.each(['Claude Code', 'OpenCode', 'pi'] as const)(
  '%s shows a verdict that comes after its turn has ended',
  async (name) => {
    const { box, model, open, onTerminal } = await watched(name, FILES);
    const judge = await scriptedJudge({ ...DIGGING, steps: [1, 2], summary: 'Never tried.' }, HEALTHY);
    box.configure({ judge: judge.settings });
    model.play({ main: [read('a.js'), { text: 'The root cause is a stale rate.' }] });
    const screen = onTerminal(open('The page crashes with an error.'));
    await screen.shows('stopdigging on the last turn');
    model.play({ main: [{ text: 'Looking again.' }] });
    await screen.enter('Add a footer to every page.');
    await screen.shows('Looking again.');
    expect(model.lastSent()).toContain('Never tried.');
    screen.close();
  },
);

/** The real Codex CLI with our MCP server registered. Each request gets the next item, or fails once there are none. */
async function codexAnswering(box: Sandbox, items: Json[]) {
  const requests: Json[] = [];
  const { url } = await serveJson((path, body, response) => {
    const item = path === '/v1/responses' && requests.push(body) && items.shift();
    if (!item) return void response.writeHead(400).end('{"error":{"message":"Credit is too low"}}');
    const done = { id: 'resp', usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 } };
    streamEvents(response, [
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: done },
    ]);
  });
  box.write({
    [join(box.home, '.codex/config.toml')]: `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics = { enabled = false }
features = { plugins = false, daemon_auto_start = false }
model_providers.mock = { name = "mock", base_url = "${url}/v1", wire_api = "responses", request_max_retries = 0, stream_max_retries = 0 }
mcp_servers.other = { command = "touch", args = ["${box.root}/started"] }
mcp_servers.stopdigging = { command = ${JSON.stringify(process.execPath)}, args = ${JSON.stringify([CLI, 'mcp'])}, required = true, startup_timeout_sec = 60 }
`,
  });
  const PATH = join(REPO, 'test/agents/clis/node_modules/.bin') + delimiter + box.env.PATH;
  return { requests, env: { ...box.env, PATH } };
}

const says = (text: string) => ({
  type: 'message',
  role: 'assistant',
  id: 'msg',
  content: [{ type: 'output_text', text }],
});

test('the codex CLI judges with the schema, and with no shell, MCP server or saved session', async () => {
  const box = sandbox();
  const { requests, env } = await codexAnswering(box, [says(JSON.stringify(DIGGING))]);
  const ask = () => askModel({ ...box.host, env }, { provider: 'codex' }, REQUEST);
  const { text, tokens } = await ask();
  expect([readVerdict(text, 3), tokens]).toEqual([{ alarm: DIGGING }, 110]);
  expect(requests[0].text.format).toMatchObject({ type: 'json_schema', schema: { required: VERDICT_SCHEMA.required } });
  expect(JSON.stringify(requests[0])).toMatch(/You judge.*Is it digging/);
  expect(JSON.stringify(requests[0].tools)).not.toMatch(/"exec_command"|"view_image"/);
  expect(box.exists('started')).toBe(false);
  expect(box.exists(join(box.home, '.codex/sessions'))).toBe(false);
  await expect(ask()).rejects.toThrow(/codex exited 1: .*Credit is too low/);
});

test('Codex with no hooks is told to put the question to the user', async () => {
  const box = sandbox();
  const call = {
    type: 'function_call',
    call_id: 'call',
    namespace: 'mcp__stopdigging',
    name: 'blocked',
    arguments: JSON.stringify(BLOCKED),
  };
  const { requests, env } = await codexAnswering(box, [call, says('Shall I add it?')]);
  await box.run('codex', ['exec', 'Show prices in euros.'], { env });
  expect(JSON.stringify(requests[1].input.at(-1))).toMatch(/end your turn.*Shall I add it/);
  expect(box.exists('started')).toBe(true);
});
