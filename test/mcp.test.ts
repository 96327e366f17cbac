import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { findProject } from '../src/base/system/project.ts';
import { textOfBlocks } from '../src/base/text/json.ts';
import { appendToLedger } from '../src/remedies/prune/ledger.ts';
import { LIBRARY, MAP } from './map/support.ts';
import { claudeHooks } from './support/claude-hooks.ts';
import { CLI, type Sandbox, sandbox } from './support/sandbox.ts';

const BLOCKED = { reason: 'Orders have no currency.', first: 'Add the column.', question: 'Shall I add it?' };

async function connect(box: Sandbox, name = 'claude-code') {
  const client = new Client({ name, version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: box.root, env: box.env }),
  );
  onTestFinished(() => client.close());
  const call = async (tool: string, input = {}) =>
    textOfBlocks((await client.callTool({ name: tool, arguments: input })).content);
  /** With the hooks that an agent fires around the call. */
  async function callAs(agent: ReturnType<typeof claudeHooks>, tool: string, input = {}) {
    let seen = '';
    const step = await agent.tool(`mcp__stopdigging__${tool}`, input, async () => {
      seen = await call(tool, input);
      return { seen, response: [{ type: 'text', text: seen }] };
    });
    return { ...step, seen };
  }
  return { client, call, callAs };
}

async function twoSessions() {
  const box = sandbox({ 'a.py': 'rate = 0\n' });
  const [mine, other] = ['mine', 'other'].map((session) => claudeHooks(box, { session }));
  await mine.prompt('Show prices in euros.');
  await other.prompt('Write the changelog.');
  return { box, mine, other, ...(await connect(box)) };
}

test('with no hooks, both tools still say something useful, and bad input is refused', async () => {
  const { client, call } = await connect(sandbox());
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['blocked', 'tried', 'map']);
  expect(await call('blocked', BLOCKED)).toMatch(/end your turn.*no currency.*Add the column.*Shall I add it/s);
  expect(await call('tried')).toMatch(/No session has been recorded.*ledger is empty/s);
  expect(await client.callTool({ name: 'blocked', arguments: { reason: ' ' } })).toMatchObject({ isError: true });
});

test('blocked ends the turn of the session that called it, and of no other', async () => {
  const { mine, other, callAs } = await twoSessions();
  const { after } = await callAs(mine, 'blocked', BLOCKED);
  expect(after).toMatchObject({
    continue: false,
    stopReason: expect.stringMatching(/no currency.*Add the column.*Shall I add it/s),
  });
  expect((await mine.status()).findings).toHaveLength(1);
  expect(await other.read('a.py')).toBeUndefined();
});

test('where no hook sees the call, it stops a session only if there is no doubt which', async () => {
  const { box, mine, other, call } = await twoSessions();
  await call('blocked', BLOCKED);
  await other.stop('I wrote the changelog.');
  await (await connect(box, 'codex-mcp-client')).call('blocked', BLOCKED);
  expect(await mine.read('a.py')).toBeUndefined();
  expect((await other.status()).findings).toEqual([]);
  await call('blocked', BLOCKED);
  expect(await mine.read('a.py')).toMatchObject({ continue: false });
});

test("tried lists the session's attempts with each result, and the ledger", async () => {
  const { box, mine, callAs } = await twoSessions();
  const red = () => ({ output: 'FAILED test_a.py::test_total - assert 4 == 3\n=== 1 failed in 0.1s ===', code: 1 });
  await mine.bash('pytest', red);
  await mine.edit('a.py', '0', '1');
  await mine.read('a.py');
  await mine.bash('pytest', red);
  await mine.write('b.py', 'rate = 2\n');
  const effect = { estimate: 0.1, low: -1, high: 1.2, baseline: 100 };
  const change = { id: 'c1', description: 'Cache the rates', files: ['a.py'], ranges: [], added: 30, removed: 0 };
  appendToLedger(findProject(box.host), [
    {
      ...change,
      time: 1,
      command: 'try',
      metric: './bench',
      direction: 'higher',
      verdict: 'drop',
      reason: 'No gain.',
      effect,
    },
  ]);
  expect((await callAs(mine, 'tried')).seen).toMatchInlineSnapshot(`
    "Session mine, 7 steps:
    Step 1: the user said "Show prices in euros."
    Step 2: ran \`pytest\`: 1 test failed (test_a.py::test_total: assert 4 == 3)
    Steps 3 to 5: changed a.py; ran \`pytest\`: 1 test failed, as at step 2
    From step 6: changed b.py; not run yet

    Changes that were measured in this project. One marked drop need not be tried again:
    drop: Cache the rates (a.py). Gain +0.1% (-1.0% to +1.2%) on \`./bench\`. No gain."
  `);
});

test('map asks which algorithm, drafts the one that is named, and checks what the agent wrote', async () => {
  const box = sandbox(LIBRARY);
  const { client, call } = await connect(box);
  expect([await call('map'), box.exists(MAP)]).toEqual([expect.stringMatching(/Which algorithm.*lib.js#pack/s), false]);
  expect(await client.callTool({ name: 'map', arguments: { entry: 'lib.js#pac' } })).toMatchObject({ isError: true });
  expect(await call('map', { entry: 'lib.js#pack' })).toMatch(/Fill each gap.*metaphor.*call the `map` tool again/s);
  const written = box.read(MAP).replace(/_TODO.*/g, 'A sieve.');
  box.write({ [MAP]: written.replace('A sieve.', 'As `lib.js#gone` does.') });
  expect(await call('map')).toMatch(/Mend these too.*lib.js#gone/s);
  box.write({ [MAP]: written });
  expect(await call('map')).toContain('matches the code');
});
