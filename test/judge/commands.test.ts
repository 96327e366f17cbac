import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { backOff, readBackOff } from '../../src/watch/judge/back-off.ts';
import { claudeHooks } from '../support/claude-hooks.ts';
import { DIGGING, HEALTHY, scriptedJudge } from '../support/judge.ts';
import { sandbox } from '../support/sandbox.ts';

async function withJudge(answers: Parameters<typeof scriptedJudge>, more = {}) {
  const box = sandbox({ 'a.py': 'one\n' });
  const judge = await scriptedJudge(...answers);
  box.configure({ judge: { ...judge.settings, ...more } });
  return { box, judge };
}

describe('init', () => {
  const INIT = ['init', '--agent', 'claude-code', '--yes'];
  const config = (home: string) => join(home, '.config/stopdigging/config.json');

  test('recommends the judge and says what is sent and what it costs, and --yes leaves it off', async () => {
    const box = sandbox();
    expect((await box.cli(INIT)).stdout).toMatch(
      /recommend.*It is sent your prompts.*It costs.*It is off.*init --judge/s,
    );
    expect(box.exists(config(box.home))).toBe(false);
  });

  test('--judge sets it and keeps the rest of the file', async () => {
    const box = sandbox();
    box.write({ [config(box.home)]: '{\n  // mine\n  "mode": "strict"\n}\n' });
    expect((await box.cli([...INIT, '--judge', 'codex'])).stdout).toContain('It is on, and asks your codex CLI');
    await box.cli([...INIT, '--judge', 'claude-code']);
    expect(box.read(config(box.home))).toBe(
      '{\n  // mine\n  "mode": "strict",\n  "judge": {\n    "provider": "claude-code"\n  }\n}\n',
    );
  });

  test('--judge leaves a broken file alone', async () => {
    const box = sandbox();
    box.write({ [config(box.home)]: '{"mode":' });
    expect(await box.cli([...INIT, '--judge', 'codex'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('not valid JSON'),
    });
    expect(box.read(config(box.home))).toBe('{"mode":');
  });

  test('--mcp registers the server, and nudges then mention its tool', async () => {
    const box = sandbox({ 'a.py': '' });
    await box.cli([...INIT, '--mcp']);
    await box.cli(INIT);
    expect(JSON.parse(box.read(join(box.home, '.claude.json'))).mcpServers.stopdigging.args.at(-1)).toBe('mcp');
    const agent = claudeHooks(box);
    const said = [];
    for (let n = 0; n < 5; n++) said.push(await agent.read('a.py'));
    expect(said.at(-1)?.hookSpecificOutput.additionalContext).toContain("stopdigging's blocked tool");
  });
});

describe('doctor', () => {
  test('makes a test call, which ends a back-off', async () => {
    const { box, judge } = await withJudge([HEALTHY]);
    backOff(box.host, judge.settings, 'the server answered 503');
    expect((await box.cli(['doctor'])).stdout).toMatch(
      /ok {4}The judge, small at 127.*answered a test call.*answered 503. It is in use again/s,
    );
    expect(readBackOff(box.host, judge.settings)).toBeUndefined();
  });

  test('fails on a judge that talks nonsense', async () => {
    const { box } = await withJudge(['Hello!']);
    await box.cli(['init', '--agent', 'claude-code', '--yes']);
    expect(await box.cli(['doctor'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('holds no verdict: "Hello!"'),
    });
  });
});

describe('calm', () => {
  const input = 'You idiot, the port in src/db.ts is 5433';
  const GOOD = 'Please note that the port in src/db.ts is 5433.';

  test("takes the judge's wording, and sends nothing that is calm already", async () => {
    const { box, judge } = await withJudge([GOOD]);
    expect(await box.cli(['calm'], { input })).toMatchObject({ stdout: `${GOOD}\n`, stderr: '' });
    expect((await box.cli(['calm'], { input: 'Use port 1.' })).stdout).toBe('Use port 1.\n');
    expect(judge.requests).toHaveLength(1);
  });

  test.each([
    ['loses a number', GOOD.replace('5433', 'wrong'), 'lost "5433"'],
    [
      'is down',
      (_: string, __: unknown, response: import('node:http').ServerResponse) => response.writeHead(503).end(),
      'answered 503',
    ],
  ])('falls back where the judge %s', async (_, answer, cause) => {
    const { box } = await withJudge([answer]);
    const { code, stdout, stderr } = await box.cli(['calm', '--json'], { input });
    expect([code, stderr]).toEqual([0, expect.stringContaining(cause)]);
    expect(stdout).toBe((await sandbox().cli(['calm', '--json'], { input })).stdout);
  });

  test('does not send a prompt that holds a secret', async () => {
    const { box, judge } = await withJudge([GOOD]);
    expect((await box.cli(['calm'], { input: 'You idiot, use DB_PASSWORD=hunter22' })).stdout).toContain('hunter22');
    expect(judge.requests).toEqual([]);
  });
});

test("the rewind prompt gets the judge's wording only if the facts survive", async () => {
  const { box } = await withJudge([
    (_, { messages }) => `To be clear: ${JSON.parse(messages[1].content)}`,
    'Please use the port. An earlier attempt was set aside, and its changes were taken back.',
  ]);
  const agent = claudeHooks(box);
  await agent.prompt('Change the port.');
  await agent.edit('a.py', 'one', 'two');
  await agent.stop('Done.');
  const rewind = async () =>
    JSON.parse(
      (await box.cli(['rewind', '--to', '2', '--files-only', '-m', 'Use port 5433.', '--dry-run', '--json'])).stdout,
    ).prompt;
  expect(await rewind()).toMatch(/^To be clear: Use port 5433/);
  expect(await rewind()).toMatch(/^Use port 5433/);
});

describe('scan --judge', () => {
  const transcript = (calls: number) =>
    [
      { type: 'user', message: { role: 'user', content: 'Show prices in euros.' } },
      ...Array.from({ length: calls }, (_, n) => [
        {
          type: 'assistant',
          message: {
            role: 'assistant',
            content: [
              {
                type: 'tool_use',
                id: `t${n}`,
                name: 'Bash',
                input: { command: n === 1 ? 'cat .env && ./start' : `./step${n}` },
              },
            ],
          },
        },
        {
          type: 'user',
          message: {
            role: 'user',
            content: [{ type: 'tool_result', tool_use_id: `t${n}`, content: n === 1 ? 'DB=hunter22' : `${n}` }],
          },
        },
      ]).flat(),
    ]
      .map(
        (row, n) =>
          `${JSON.stringify({ ...row, sessionId: 's', cwd: '/app', uuid: `u${n}`, parentUuid: n ? `u${n - 1}` : null })}\n`,
      )
      .join('');
  const SCAN = ['scan', 's.jsonl', '--json'];

  test('asks where it would have been asked live and at the end, and only with the flag', async () => {
    const { box, judge } = await withJudge([HEALTHY, DIGGING], { everySteps: 10 });
    box.write({ 's.jsonl': transcript(24) });
    const { code, stdout } = await box.cli([...SCAN, '--judge', '--fail-on', 'stop']);
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      judge: { calls: 3, failed: 0, tokens: 3000 },
      findings: [
        { detector: 'missing-prerequisite', step: 20, onset: 2, message: DIGGING.summary, question: DIGGING.question },
      ],
    });
    expect(judge.sent(0)).toContain('"step":10,');
    expect(judge.sent(0)).not.toMatch(/"step":11,|hunter22/);
    expect(JSON.parse((await box.cli(SCAN)).stdout).findings).toEqual([]);
    expect(judge.requests).toHaveLength(3);
  });

  test('keeps to the budget', async () => {
    const { box, judge } = await withJudge([HEALTHY], { maxCalls: 2, everySteps: 10 });
    box.write({ 's.jsonl': transcript(79) });
    await box.cli([...SCAN, '--judge']);
    expect(
      [0, 1, 2].map((n) =>
        judge
          .sent(n)
          ?.match(/(?<="step":)\d+/g)
          ?.at(-1),
      ),
    ).toEqual(['30', '70', undefined]);
  });

  test('still reports when the judge fails, and gives up on it', async () => {
    const { box, judge } = await withJudge(['?'], { everySteps: 10 });
    box.write({ 's.jsonl': transcript(79) });
    const { code, stdout, stderr } = await box.cli([...SCAN, '--judge']);
    expect([code, JSON.parse(stdout).toolCalls, judge.requests.length]).toEqual([0, 79, 3]);
    expect(stderr).toContain('3 calls gave no verdict');
  });

  test.each([
    [[...SCAN, '--judge'], 's.jsonl'],
    [['plan', 'Add euros', '--check', 'true', '--runs', '1'], 'stopdigging-plan.md'],
    [['map', 'draft', '--entry', 'a.py'], 'docs/algorithm-map.md'],
  ])('a refused model is an error that names it: %j', async (args, output) => {
    const { box, judge } = await withJudge([
      (_, __, response) => response.writeHead(404).end('{"error":{"message":"No such model"}}'),
    ]);
    box.write({ 's.jsonl': transcript(3), 'a.py': 'def main():\n    return 1\n\nmain()\n' });
    expect(await box.cli(args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('the model "small" was refused'),
    });
    expect([judge.requests.length, box.exists(output)]).toEqual([1, output === 's.jsonl']);
  });

  test('says so where no judge is set', async () => {
    expect(await sandbox({ 's.jsonl': transcript(1) }).cli([...SCAN, '--judge'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('init --judge'),
    });
  });
});
