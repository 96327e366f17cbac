import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProject } from '../../src/base/system/project.ts';
import { journalPath } from '../../src/store/journal/journal.ts';
import { readBackOff } from '../../src/watch/judge/back-off.ts';
import { readJudging } from '../../src/watch/judge/log.ts';
import { claudeHooks } from '../support/claude-hooks.ts';
import { DIGGING, eventually, HEALTHY, judged, scriptedJudge } from '../support/judge.ts';
import { receiver } from '../support/receiver.ts';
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

test('the judge is asked after `everySteps`, and its verdict stops the turn at the next hook', async () => {
  const { box, judge, agent, read } = await watched([`\`\`\`json\n${JSON.stringify(DIGGING)}\n\`\`\``], {
    everySteps: 10,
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

describe('with no `everySteps`', () => {
  const BY_DEFAULT = { everySteps: undefined };
  const GUESSED = { ...DIGGING, detector: 'unverified-claim', summary: 'The cause was never tried.' };
  const journalOf = (box: Sandbox) => journalPath(findProject(box.host), 'claude-code', 'session-1');

  /** A fault report, an edit and a claim, with the verdict on them yet to come. */
  async function claimed(settings: object = {}) {
    const slow = held(GUESSED);
    const session = await watched([slow.answer, HEALTHY], BY_DEFAULT, { receipt: false, ...settings });
    await session.agent.prompt('The page crashes with an error.');
    await session.agent.edit('f0.py', '0', '3');
    expect(await session.agent.stop('The root cause is a stale rate. I have changed it.')).toBeUndefined();
    await eventually(() => expect(session.judge.requests).toHaveLength(1));
    const arrive = () => {
      slow.release();
      return judged(session.box);
    };
    return { ...session, arrive };
  }

  test('ordinary work brings no question', async () => {
    const { box, agent, read } = await watched([HEALTHY], BY_DEFAULT);
    await read(11);
    await agent.edit('f0.py', '0', '3');
    await agent.bash('pytest', GREEN);
    await agent.stop('Done, and the tests pass.');
    await agent.prompt('ok, commit it');
    expect(readJudging(journalOf(box)).asked.step).toBe(0);
  });

  test('a prompt that may be a report brings one, with the story so far', async () => {
    const { box, judge, agent } = await watched([HEALTHY], BY_DEFAULT);
    await agent.edit('f0.py', '0', '3');
    await agent.stop('Prices are in euros now.');
    await agent.prompt('da stehen Dollar');
    await judged(box);
    expect(judge.sent()).toMatch(
      /Show prices in euros.*"edited":"f0.py","ranAfterLastEdit":"nothing","agent":"Prices are in euros now.".*da stehen Dollar.*Question: The latest prompt/s,
    );
  });

  test('a verdict on a turn reaches the person at once, and the agent with the next prompt', async () => {
    const webhook = await receiver();
    const { box, judge, agent, read, arrive } = await claimed({ notify: { webhook: webhook.url } });
    expect(judge.sent()).toMatch(/The page crashes.*a stale rate.*Question: The turn has ended/s);
    const waiting = box.cli(['plugin', 'verdict', 'session-1']);
    await arrive();
    expect(JSON.parse((await waiting).stdout).toUser).toContain(`${GUESSED.summary} ${GUESSED.question}`);
    await eventually(() => expect(webhook.taken()).toMatchObject([{ text: expect.stringContaining(GUESSED.summary) }]));

    const answer = await agent.prompt('Now add a footer with the exchange rate to every page.');
    expect(answer?.hookSpecificOutput.additionalContext).toContain(GUESSED.summary);
    expect(answer?.systemMessage).toContain(GUESSED.summary);
    expect(await read(1)).toEqual([]);
    expect(JSON.parse((await box.cli(['plugin', 'verdict', 'session-1'])).stdout)).toEqual({});
  });

  test('a verdict that the next prompt overtakes is a nudge, and stops nothing', async () => {
    const { agent, read, arrive } = await claimed();
    await agent.prompt('Now add a footer with the exchange rate to every page.');
    await arrive();
    const [answer] = await read(1);
    expect(answer?.continue).toBeUndefined();
    expect(answer?.hookSpecificOutput.additionalContext).toContain(GUESSED.summary);
  });

  test('a verdict is dropped once the person says that it works', async () => {
    const { agent, read, arrive } = await claimed();
    await arrive();
    expect(await agent.prompt('That works, thanks.')).toBeUndefined();
    expect(await read(1)).toEqual([]);
  });

  test('a turn that ends while a question is out is asked about next', async () => {
    const slow = held(HEALTHY);
    const { box, judge, agent, read } = await watched([slow.answer, HEALTHY], BY_DEFAULT);
    await agent.bash('pytest', RED);
    await agent.edit('f0.py', '0', '0  # workaround');
    await agent.edit('f1.py', '1', '1  # for now');
    await eventually(() => expect(judge.requests).toHaveLength(1));
    await read(1);
    await agent.stop('The test still fails.');
    slow.release();
    expect(await judged(box, 2)).toEqual(['healthy', 'healthy']);
    expect(judge.sent()).toContain('Question: The turn has ended');
  });

  test('what a detector has said in this turn is not said again', async () => {
    const again = { ...DIGGING, detector: 'repeated-correction', steps: [3, 5] };
    const { box, agent } = await watched([HEALTHY, again], BY_DEFAULT);
    for (const [round, prompt] of ['The page crashes with an error.', 'It still crashes.'].entries()) {
      await agent.prompt(prompt);
      await agent.edit(`f${round}.py`, 'value', 'price');
      await agent.stop('I have changed it, but have not been able to test it.');
      await judged(box, round + 1);
    }
    expect(await judged(box, 2)).toEqual(['healthy', 'stale']);
  });
});

test('workarounds bring the question forward, and narrow it', async () => {
  const { box, judge, agent } = await watched([HEALTHY], { everySteps: undefined });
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
