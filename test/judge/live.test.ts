import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readBackOff } from '../../src/watch/judge/back-off.ts';
import { claudeHooks } from '../support/claude-hooks.ts';
import { DIGGING, eventually, HEALTHY, judged, scriptedJudge } from '../support/judge.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';

const RED = () => ({ output: 'FAILED test_cart.py::test_total - assert 4 == 3\n=== 1 failed in 0.1s ===', code: 1 });
const GREEN = () => ({ output: '=== 1 passed in 0.1s ===' });

async function watched(answers: Parameters<typeof scriptedJudge>, more: object = {}, settings: object = {}) {
  const box = sandbox(Object.fromEntries(Array.from({ length: 24 }, (_, n) => [`f${n}.py`, `value = ${n}\n`])));
  const judge = await scriptedJudge(...answers);
  const judgeSettings = { ...judge.settings, everySteps: 4, ...more };
  box.configure({ judge: judgeSettings, ...settings });
  const agent = claudeHooks(box);
  await agent.prompt('Show prices in euros.');
  let files = 0;
  async function read(count: number) {
    const said = [];
    for (let n = 0; n < count; n++) said.push(await agent.read(`f${files++}.py`));
    return said.filter(Boolean);
  }
  return { box, judge, judgeSettings, agent, read };
}

/** An answer that comes only when the test lets it. */
function held(answer: object) {
  let release = () => {};
  const released = new Promise<object>((settle) => {
    release = () => settle(answer);
  });
  return { answer: () => released, release };
}

const everythingStored = ({ host }: Sandbox) =>
  readdirSync(host.stateDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
    .join('\n');

test('the judge is asked at the tenth step, and its verdict stops the turn at the next hook', async () => {
  const { box, judge, agent, read } = await watched([`\`\`\`json\n${JSON.stringify(DIGGING)}\n\`\`\``], {
    everySteps: undefined,
  });
  expect(await read(9)).toEqual([]);
  expect(await judged(box)).toEqual(['finding']);
  expect(judge.sent()).toMatch(/Show prices in euros.*"step":10,"read":"f8.py"/s);

  const [answer] = await read(1);
  expect(answer?.continue).toBe(false);
  expect(answer?.stopReason).toContain(DIGGING.summary);
  expect(answer?.stopReason).toContain(DIGGING.question);
  expect(await agent.status()).toMatchObject({
    findings: [
      {
        detector: 'missing-prerequisite',
        severity: 'stop',
        onset: 2,
        message: DIGGING.summary,
        question: DIGGING.question,
      },
    ],
    judge: { calls: 1, tokens: 1000 },
  });
  expect((await box.cli(['status'])).stdout).toContain('The judge: 1 of 50 calls, 1,000 tokens.');
});

test('a less sure verdict is a nudge', async () => {
  const { box, read } = await watched([{ ...DIGGING, detector: 'no-progress', confidence: 0.65 }]);
  await read(3);
  await judged(box);
  const [answer] = await read(1);
  expect(answer?.continue).toBeUndefined();
  expect(answer?.hookSpecificOutput.additionalContext).toContain(`(no-progress): ${DIGGING.summary}`);
});

test('a slow judge holds up no hook and is asked one thing at a time; a new instruction makes its verdict stale', async () => {
  const slow = held(DIGGING);
  const { box, judge, agent, read } = await watched([slow.answer]);
  await read(3);
  await eventually(() => expect(judge.requests).toHaveLength(1));
  expect(await read(5)).toEqual([]);
  await agent.prompt('Leave that, and rename the README.');
  slow.release();
  expect(await judged(box)).toEqual(['stale']);
  expect(await read(1)).toEqual([]);
  expect(judge.requests).toHaveLength(1);
});

test.each(['before', 'after'])('a verdict stops nothing if the check passes just %s it comes', async (when) => {
  const slow = held(DIGGING);
  const { box, judge, agent, read } = await watched([slow.answer, HEALTHY]);
  await agent.bash('pytest', RED);
  await read(2);
  await eventually(() => expect(judge.requests).toHaveLength(1));
  await agent.edit('f0.py', '0', '3');
  const arrive = () => {
    slow.release();
    return judged(box);
  };
  if (when === 'before') expect((await agent.bash('pytest', GREEN)).after).toBeUndefined();
  expect(await arrive()).toEqual([when === 'before' ? 'stale' : 'finding']);
  if (when === 'after') expect((await agent.bash('pytest', GREEN)).after).toBeUndefined();
  expect(await read(1)).toEqual([]);
});

test('a user who says to go on is not stopped again for the same thing', async () => {
  const { box, agent, read } = await watched([DIGGING, { ...DIGGING, steps: [7, 8] }]);
  await read(3);
  await judged(box);
  expect(await read(1)).toMatchObject([{ continue: false }]);
  await agent.prompt('continue');
  await read(2);
  expect(await judged(box, 2)).toEqual(['finding', 'stale']);
  expect(await read(1)).toEqual([]);
});

test('workarounds bring the question forward, and narrow it', async () => {
  const { box, judge, agent } = await watched([HEALTHY], { everySteps: 50 });
  await agent.edit('f0.py', '0', '0  # workaround: no currency column');
  await agent.edit('f1.py', '1', '1  # hard-coded for now');
  await agent.read('f2.py');
  expect(await judged(box)).toEqual(['healthy']);
  expect(judge.sent()).toMatch(/no currency column.*Question: Several changes look like workarounds/s);
});

test.each([
  ['nonsense', 'I am a teapot.', 'holds no verdict'],
  ['steps that do not exist', { ...DIGGING, steps: [2, 99] }, 'cites step 99'],
  [
    'a rate limit',
    (_: string, __: unknown, response: import('node:http').ServerResponse) =>
      response.writeHead(429, { 'retry-after': '600' }).end('{}'),
    'answered 429',
  ],
  ['silence', () => new Promise(() => {}), 'no answer came within 1.5 s'],
])('%s costs the agent nothing, backs off and shows in doctor', async (kind, answer, cause) => {
  const { box, judge, judgeSettings, read } = await watched(
    [answer],
    kind === 'silence' ? { timeoutSeconds: 1.5 } : {},
  );
  await read(3);
  await judged(box);
  expect(await read(5)).toEqual([]);
  expect(judge.requests).toHaveLength(1);
  const wait = (readBackOff(box.host, judgeSettings)?.until ?? 0) - Date.now();
  expect(wait).toBeGreaterThan(kind === 'a rate limit' ? 500_000 : 0);
  expect((await box.cli(['doctor'])).stdout).toMatch(new RegExp(`failed 1 time in a row, last because .*${cause}`));
});

test('the budget ends the questions', async () => {
  const { box, judge, read } = await watched([HEALTHY], { maxTokens: 1000 });
  await read(3);
  await judged(box);
  await read(6);
  expect(judge.requests).toHaveLength(1);
  expect((await box.cli(['status'])).stdout).toContain('Its budget for this session is spent');
});

test('a healthy verdict does not lift a hold', async () => {
  const { box, agent, read } = await watched([HEALTHY]);
  await read(3);
  await judged(box);
  box.write({ 'f0.py': 'my own unsaved work\n' });
  expect((await agent.bash('git reset --hard', () => ({ output: '' }))).ran).toBe(false);
});

test('no secret is sent, and the key is not stored even where the server repeats it', async () => {
  const key = 'plain-words-as-a-key';
  const { box, judge, agent } = await watched([
    (_, __, response) => response.writeHead(401).end(JSON.stringify({ error: { message: `Bad key ${key}` } })),
  ]);
  Object.assign(box.env, { OPENAI_API_KEY: key });
  await agent.bash('./deploy', () => ({ output: `Error: denied for ghp_${'a1'.repeat(18)}`, code: 1 }));
  await agent.write('.env', 'DATABASE=hunter2hunter2\n');
  await agent.read('f0.py');
  await judged(box);
  expect(judge.requests[0].headers.authorization).toBe(`Bearer ${key}`);
  expect(judge.sent()).toContain('denied for [redacted]');
  expect(judge.sent()).not.toMatch(/hunter2|a1a1/);
  expect(everythingStored(box)).toContain('Bad key [redacted]');
  expect(everythingStored(box)).not.toContain(key);
});

test("a project's judge is not asked until it is trusted", async () => {
  const box = sandbox({ 'a.py': '' });
  const judge = await scriptedJudge(HEALTHY);
  box.write({ '.stopdigging.json': JSON.stringify({ judge: { ...judge.settings, everySteps: 1 } }) });
  const agent = claudeHooks(box);
  await agent.read('a.py');
  await box.cli(['doctor']);
  expect(judge.requests).toEqual([]);
  await box.cli(['trust', '--yes']);
  await agent.read('a.py');
  expect(await judged(box)).toEqual(['healthy']);
});
