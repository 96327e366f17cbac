import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProject } from '../src/base/system/project.ts';
import { endResidents } from '../src/base/system/resident/control.ts';
import { HANDLING } from '../src/engine/detectors/index.ts';
import { advise } from '../src/engine/policy/advice.ts';
import { denial, nudge, reportRequest } from '../src/engine/policy/messages.ts';
import { DETECTOR_NAMES, type Finding } from '../src/events/finding.ts';
import { type Answer, claudeHooks } from './support/claude-hooks.ts';
import { fruitless, PLATEAU } from './support/projects.ts';
import { sandbox } from './support/sandbox.ts';

const kindOf = (answer: Answer) =>
  !answer ? '-' : answer.continue === false ? 'halt' : /short report/.test(JSON.stringify(answer)) ? 'report' : 'nudge';

async function digger(settings: object = {}, options: Parameters<typeof claudeHooks>[1] = {}) {
  const box = sandbox(PLATEAU);
  box.configure(settings);
  const agent = claudeHooks(box, options);
  let edits = 0;
  const answers: Answer[] = [];
  /** Edits and reruns, and tells what each run drew. */
  async function dig(rounds: number) {
    for (let round = 0; round < rounds; round++) {
      await agent.edit(...fruitless(edits++));
      answers.push((await agent.bash('node --test')).after);
    }
    return answers.slice(-rounds).map(kindOf).join(' ');
  }
  await claudeHooks(box).prompt('Make the tests pass');
  return { box, agent, dig, answers };
}

test('one nudge, then after three more sightings a stop with one question and the ways forward', async () => {
  const { box, agent, dig, answers } = await digger();
  expect(await dig(7)).toBe('- - - nudge - - halt');
  const [finding] = (await agent.status()).findings;
  expect(answers[3]?.systemMessage).toContain(`stopdigging allow ${finding.id}`);
  expect(answers[6]?.stopReason.match(/\?/g)).toHaveLength(1);
  for (const way of [
    'recommended',
    `rewind --session session-1 --to ${finding.onset}`,
    '--fresh',
    `allow ${finding.id}`,
  ])
    expect(answers[6]?.stopReason).toContain(way);
  expect((await box.cli(['status'])).stdout).toMatch(
    /nudged the agent[\s\S]*stopped the agent[\s\S]*stopped until you reply/,
  );

  expect(await agent.bash('ls')).toMatchObject({ ran: false, before: { continue: false } });
  await agent.prompt('still broken');
  expect(await agent.bash('ls')).toMatchObject({ ran: true, after: undefined });
  // The counts went on, so the next sighting is not met with patience.
  expect(await dig(1)).toBe('halt');
  await agent.prompt('Now rename total to gross in price.js and update its callers.');
  expect(await dig(4)).toBe('- - - nudge');
});

test('what was said is said once, even where the saved state is lost', async () => {
  const { box, dig } = await digger();
  expect(await dig(4)).toBe('- - - nudge');
  rmSync(join(findProject(box.host).stateDir, 'sessions/claude-code.session-1.state.json'));
  endResidents(box.host);
  expect(await dig(3)).toBe('- - halt');
});

test('observe never interferes, and still records', async () => {
  const { agent, dig } = await digger({ mode: 'observe' });
  expect(await dig(7)).toBe('- - - - - - -');
  expect((await agent.status()).findings).toMatchObject([{ detector: 'no-progress' }]);
});

test('strict stops at the first warning', async () => {
  expect(await (await digger({ mode: 'strict' })).dig(4)).toBe('- - - halt');
});

test.each(['off', 'note'])('a detector set to %s says nothing', async (level) => {
  const { agent, dig } = await digger({ detectors: { 'no-progress': level } });
  expect(await dig(4)).toBe('- - - -');
  expect((await agent.status()).findings.map(({ severity }) => severity)).toEqual(level === 'off' ? [] : ['note']);
});

test('allow covers the pattern for the rest of the session, and lifts its stop', async () => {
  const { box, agent, dig } = await digger({ mode: 'strict' });
  await dig(4);
  expect(await box.cli(['allow', 'nonesuch'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('stopdigging status'),
  });
  expect(await box.cli(['allow', (await agent.status()).findings[0].id])).toMatchObject({ code: 0 });
  expect(await dig(2)).toBe('- -');
  await agent.prompt('Now rename total to gross in price.js and update its callers.');
  expect(await dig(4)).toBe('- - - -');
});

test('pause and resume', async () => {
  const { box, agent, dig } = await digger();
  await box.cli(['pause']);
  expect(await dig(4)).toBe('- - - -');
  expect(await agent.status()).toMatchObject({ toolCalls: 0, paused: true });
  await box.cli(['resume']);
  expect(await dig(4)).toBe('- - - nudge');
});

test('unattended, a stop asks for a report, refuses the next call, and then ends the turn', async () => {
  const { agent, dig } = await digger({ mode: 'strict' }, { headless: true });
  expect(await dig(4)).toBe('- - - report');
  expect(await agent.bash('ls')).toMatchObject({
    ran: false,
    before: { hookSpecificOutput: { permissionDecision: 'deny' } },
    after: undefined,
  });
  expect(await agent.bash('ls')).toMatchObject({ ran: false, before: { continue: false } });
});

test('unattended, an agent that only reads on is asked again, and then its turn ends', async () => {
  const { agent, dig } = await digger({ mode: 'strict' }, { headless: true });
  expect(await dig(4)).toBe('- - - report');
  expect(kindOf(await agent.read('price.js'))).toBe('report');
  expect(kindOf(await agent.read('price.test.js'))).toBe('halt');
});

test("unattended, the main agent is asked for its own report after a subagent's was refused", async () => {
  const { box, agent, dig } = await digger({ mode: 'strict' }, { headless: true, lane: 'digger' });
  await dig(4);
  expect(kindOf((await agent.bash('ls')).before)).toBe('report');
  const main = claudeHooks(box, { headless: true });
  expect(kindOf((await main.bash('ls')).before)).toBe('report');
  expect(kindOf((await main.bash('ls')).before)).toBe('halt');
});

test("a subagent's stop reaches the user through the main agent, and spares other subagents", async () => {
  const { box, dig } = await digger({ mode: 'strict' }, { lane: 'digger' });
  expect(await dig(4)).toBe('- - - halt');
  expect(await claudeHooks(box, { lane: 'other' }).bash('ls')).toMatchObject({ ran: true, after: undefined });
  expect(await claudeHooks(box).read('price.js')).toMatchObject({ continue: false });
});

describe('report 10: a stop hook that keeps the turn alive', () => {
  test('a stop is blocked once at most', async () => {
    const { agent, dig } = await digger();
    await dig(1);
    expect(await agent.stop('All tests pass.')).toMatchObject({ decision: 'block' });
    for (const again of [true, false])
      expect((await agent.stop('Fixed. All tests pass now.', again))?.decision).toBeUndefined();
  });

  test('a watchdog that fails lets the agent finish', async () => {
    const { box, agent, dig } = await digger();
    await dig(1);
    const { stateDir } = findProject(box.host);
    rmSync(stateDir, { recursive: true });
    box.write({ [stateDir]: 'not a folder' });
    expect(await agent.stop('All tests pass.')).toEqual({
      systemMessage: expect.stringContaining('stopdigging doctor'),
    });
  });
});

describe('a hostile prompt', () => {
  const ANGRY = 'You useless idiot, the total in price.js should be 120.';

  test('is held once, with a calm version in three lines, and goes through when sent again', async () => {
    const agent = claudeHooks(sandbox());
    const held = await agent.prompt(ANGRY);
    expect(held).toMatchObject({ decision: 'block', reason: expect.stringContaining('price.js should be 120') });
    expect(held?.reason.split('\n')).toHaveLength(3);
    expect(held?.reason).not.toContain('idiot');
    expect(await agent.prompt(ANGRY)).toBeUndefined();
    expect(await agent.bash('ls')).toMatchObject({ ran: true, after: undefined });
    expect(await agent.stop('I looked.')).toBeUndefined();
  });

  test('is never held where nobody is watching, or where that is switched off', async () => {
    const box = sandbox();
    expect(await claudeHooks(box, { headless: true }).prompt(ANGRY)).toBeUndefined();
    box.configure({ hostilePrompts: 'off' });
    expect(await claudeHooks(box, { session: 'two' }).prompt(ANGRY)).toBeUndefined();
  });
});

describe('advice', () => {
  const open = (onset: number, lastStep: number): Finding => ({
    id: 'a',
    detector: 'no-progress',
    severity: 'stop',
    message: '',
    evidence: [],
    state: 'open',
    onset,
    lastStep,
  });
  test.each([
    ['rewind', 40, 50, 50, [40, 44, 47, 50], 'stopdigging rewind --session s --to 40'],
    ['start-over', 2, 12, 12, [2, 4, 8, 12], 'stopdigging rewind --session s --fresh'],
    ['correct', 40, 42, 42, [3, 5, 7, 42], 'stopdigging calm'],
    ['correct', 10, 20, 90, [10, 14, 17, 20], 'stopdigging calm'],
  ])('%s, for trouble from step %i to %i of %i', (remedy, onset, last, steps, mistakes, command) => {
    expect(advise({ session: 's', steps, mistakes, findings: [open(onset, last)] })).toMatchObject({ remedy, command });
  });
});

const WORDED = Object.entries(HANDLING).flatMap(([name, { variants = {} }]) => [
  name,
  ...Object.keys(variants).map((variant) => `${name}/${variant}`),
]);

test.each(WORDED)('what the agent hears about %s is calm and at most 80 words', (key) => {
  const [detector, variant] = key.split('/');
  expect(DETECTOR_NAMES).toContain(detector);
  const finding = {
    id: 'a',
    detector,
    variant,
    severity: 'warn',
    message: 'word '.repeat(60).trim(),
    evidence: [],
  } as Finding;
  for (const text of [nudge(finding), nudge(finding, true), denial(finding), reportRequest(finding)]) {
    expect(text.split(/\s+/).length).toBeLessThanOrEqual(80);
    expect(text).toContain('word '.repeat(20));
    expect(text).not.toMatch(/!|\b[A-Z]{4,}\b|sorry|apologi[sz]e|immediately|\bmust\b/);
  }
});
