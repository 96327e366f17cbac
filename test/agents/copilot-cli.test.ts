import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { agentNamed } from '../../src/agents/registry.ts';
import { findProject } from '../../src/base/system/project.ts';
import type { Report } from '../../src/events/finding.ts';
import { type JournalRecord, journalPath, readJournal } from '../../src/store/journal/journal.ts';
import { uncommittedWork } from '../support/dialects.ts';
import { PLATEAU } from '../support/projects.ts';
import { ownCall } from './rigs/copilot-cli.ts';
import { init, SUBTASK } from './rigs/driver.ts';
import { edit, read, shell, together, type Watched, watched } from './rigs/drivers.ts';
import { digging, REPORT_REQUEST, TEST } from './stories.ts';

const journalOf = ({ box }: Watched, session: string) =>
  readJournal(journalPath(findProject(box.host), 'copilot-cli', session)).records;

async function savedEvents({ box }: Watched, session: string) {
  const [format] = (await agentNamed('copilot-cli')?.saved()) ?? [];
  const path = join(box.home, '.copilot/session-state', session, 'events.jsonl');
  const gaps = { skippedRecords: 0, impliedCalls: 0 };
  const events = [];
  for await (const saved of format.sessions({ path, project: box.root, format: format.name, lanes: [] }))
    events.push(...saved.events(gaps));
  expect(gaps.skippedRecords).toBe(0);
  return events;
}

/** Each prompt, and each call with how it ended. Lanes are kept apart, as they may run side by side. */
function stepsIn(records: JournalRecord[]) {
  const lanes: Record<string, unknown[]> = {};
  for (const step of records) {
    if (step.type !== 'prompt' && step.type !== 'call' && step.type !== 'compaction') continue;
    const lane = step.lane ?? 'main';
    const result = records.find((other) => step.type === 'call' && other.type === 'result' && other.id === step.id);
    const ending = result?.type === 'result' && [result.status, result.exitCode];
    const told = step.type === 'call' ? [step.tool, ending] : step.type === 'prompt' ? step.text : step.type;
    lanes[lane] = [...(lanes[lane] ?? []), told];
  }
  return lanes;
}

const gist = ({ steps, toolCalls, tokens, findings }: Report) => ({
  ...{ steps, toolCalls, tokens },
  findings: findings.map(({ detector, severity, step, onset, lane }) => ({ detector, severity, step, onset, lane })),
});

/** Gives the steps of the main lane. `liveOnly` names the detectors whose findings need a look at the files. */
async function expectSavedAsLive(agent: Watched, session: string, ...liveOnly: string[]) {
  const live = stepsIn(journalOf(agent, session));
  expect(stepsIn(await savedEvents(agent, session))).toEqual(live);
  const scanned = await agent.json('scan', join(agent.box.home, '.copilot/session-state', session));
  const { findings, ...report } = await agent.status(session);
  expect(gist(scanned)).toEqual(
    gist({ ...report, findings: findings.filter(({ detector }) => !liveOnly.includes(detector)) }),
  );
  return live.main;
}

test('scan finds the steps and findings that the hooks did, in a session with subagents and a background job', async () => {
  const agent = await watched('Copilot CLI', PLATEAU);
  const delegate = { acts: [{ delegate: `${SUBTASK}: look` }] };
  const { report } = await agent.play(
    'Make the tests pass',
    [
      together(shell('echo one'), read('price.js'), shell('exit 3')),
      edit('price.js', 'absent', 'x'),
      ownCall('no_such_tool', {}),
      ...digging(3),
      delegate,
      ownCall('bash', { command: 'sleep 2; exit 4', description: 'Wait', mode: 'async' }),
      { text: 'I will wait for it.' },
      { text: 'It failed.' },
    ],
    { subagent: [delegate, shell('echo innermost'), { text: 'Seen.' }, { text: 'Seen too.' }] },
  );
  await agent.play('Try once more', [TEST, { text: 'I fixed it. All tests pass now.' }], report);
  const steps = await expectSavedAsLive(agent, report.session);
  expect(steps).toContainEqual([{ kind: 'poll', target: expect.any(String) }, ['failed', 4]]);
  expect(Object.keys(stepsIn(journalOf(agent, report.session)))).toHaveLength(3);
  const found = await agent.json('scan');
  expect(found.session).toBe(report.session);
  expect(found.findings).toMatchObject([{ detector: 'no-progress' }, { detector: 'unverified-claim' }]);
});

test("a subagent in the background outlives the turn, and autopilot's urging is no prompt", async () => {
  const agent = await watched('Copilot CLI', PLATEAU);
  const task = { name: 'wait', description: 'Wait', prompt: SUBTASK, agent_type: 'general-purpose' };
  const started = [ownCall('task', { ...task, mode: 'background' }), shell('sleep 2'), { text: 'It is at work.' }];
  const { report } = await agent.play('Delegate it', started, { subagent: [shell('sleep 8'), { text: 'Slept.' }] });
  await expectSavedAsLive(agent, report.session);

  const claim = ownCall('task_complete', { summary: 'I fixed it. All tests pass now.' });
  agent.model.play({ main: [...digging(1), { text: 'Thinking.' }, claim] });
  const args = ['--allow-all-tools', '--autopilot', '-p', 'Make the tests pass'];
  const { stdout } = await agent.box.run('copilot', args, { env: agent.env });
  const { session, steps, findings } = await agent.status();
  // It is too late to send the agent back, so the user is told.
  expect(stdout).toMatch(/stopdigging noticed.*unverified-claim/);
  expect({ steps, findings }).toMatchObject({ steps: 6, findings: [{ detector: 'unverified-claim' }] });
  await expectSavedAsLive(agent, session);
});

test("on a terminal, with the project's hooks: the user is asked about a held call, and a stop ends the turn", async () => {
  const { box, model, open, onTerminal, status } = await watched('Copilot CLI', PLATEAU, '--project');
  box.configure({ mode: 'strict' });
  model.play({ main: [shell(uncommittedWork(box)), ...digging(7)] });
  const screen = onTerminal(open('Make the tests pass'));
  await screen.shows('stopdigging held this call');
  await screen.shows('Do you want to allow this tool call?');
  expect(box.read('plan.md')).not.toBe('A plan.\n');
  screen.press('Enter');
  // Once with the request for a report, and again when that is ignored.
  await screen.shows(/(?:stopdigging stopped the agent \(no-progress\).*){2}/s);
  expect(box.read('plan.md')).toBe('A plan.\n');
  expect(model.lastSent()).toContain(REPORT_REQUEST);
  expect(model.repliesLeft()).toBeGreaterThan(0);
  expect(await status()).toMatchObject({ stopped: true });
  await screen.shows(/^(?!.*esc interrupt)/s);
  model.play({ main: [{ text: 'Heard.' }] });
  await screen.enter('Tell me more');
  await screen.shows('Heard.');
  expect(JSON.parse(model.lastSent()).slice(-2)).toMatchObject([
    { role: 'tool', content: expect.stringContaining('PermissionRequest hook: stopdigging ended the turn') },
    { role: 'user', content: expect.stringContaining('Tell me more') },
  ]);
  screen.close();
});

test('on a terminal: a no, a prompt in mid-turn, Esc, a command of the user and compaction; then a rewind', async () => {
  const agent = await watched('Copilot CLI', PLATEAU);
  const { box, model, open, onTerminal, status, json } = agent;
  const slow = (mark: string) => shell(`cd ..; touch ${mark}; while [ -e ${mark} ]; do sleep 0.5; done`);
  const running = (mark: string) => vi.waitUntil(() => box.exists(join(box.dir, mark)), { timeout: 60_000 });
  model.play({ main: [shell(uncommittedWork(box)), slow('first'), { text: 'Noted.' }, slow('second')] });
  const screen = onTerminal([...open('Tidy up'), '--allow-all-paths']);
  await screen.shows('Do you want to allow this tool call?');
  screen.press('Escape');
  await running('first');
  await screen.enter('Leave the plan as it is');
  await screen.shows('Noted.');
  await screen.enter('Wait once more');
  await running('second');
  screen.press('Escape');
  await screen.shows(/esc again|cancelled/i);
  if (!screen.screen().includes('cancelled')) screen.press('Escape');
  await screen.shows('Operation cancelled by user');
  model.play({ main: [{ text: 'Heard.' }, { text: 'MARK_summary' }] });
  await screen.enter('Say something');
  await screen.shows('Heard.');
  await screen.enter('/compact');
  await screen.shows('Compaction completed');
  model.play({ main: [shell('echo MARK_late > late.txt'), { text: 'Written.' }] });
  await screen.enter('Write the file');
  await screen.shows('Written.');
  screen.press('!');
  await screen.enter('touch ../mine');
  await running('mine');
  await screen.enter('/exit');
  const { session } = await status();
  await vi.waitUntil(() => journalOf(agent, session).some(({ type }) => type === 'idle'), { timeout: 60_000 });

  const ended = (how: string) => [expect.objectContaining({ kind: 'shell' }), [how, undefined]];
  expect((await expectSavedAsLive(agent, session, 'destructive-command')).slice(0, -1)).toEqual([
    ...[
      'Tidy up',
      ended('refused'),
      ended('running'),
      'Leave the plan as it is',
      'Wait once more',
      ended('interrupted'),
    ],
    ...['Say something', 'compaction', 'Write the file'],
  ]);
  const afterSummary = await json('rewind', '--session', session, '--to', '9');
  const { sent } = await agent.play('Once more', [], afterSummary);
  expect([sent.includes('MARK_summary'), sent.includes('MARK_late'), box.exists('late.txt')]).toEqual([
    true,
    false,
    false,
  ]);
  const inMidTurn = await json('rewind', '--session', session, '--to', '4');
  expect(inMidTurn.prompt).toContain('Leave the plan as it is');
  expect((await agent.play('Once more', [], inMidTurn)).sent).toMatch(/^(?!.*Leave the plan).*Tidy up.*first/s);
});

test('a hostile prompt is rewritten where the settings ask for it', async () => {
  const { box, model, open, onTerminal } = await watched('Copilot CLI', PLATEAU);
  box.configure({ hostilePrompts: 'rewrite' });
  model.play({ main: [{ text: 'Looking into it.' }] });
  const screen = onTerminal(open('You useless idiot, fix the damn total'));
  await screen.shows('Looking into it.');
  expect(screen.screen()).toContain('stopdigging');
  screen.close();
  expect(model.lastSent()).toMatch(/fix the total/i);
  expect(model.lastSent()).not.toContain('idiot');
});

test.each([[[]], [['--project']]])('init --mcp %j gives the model a way to say that it is blocked', async (scope) => {
  const { box, play, env } = await watched('Copilot CLI', PLATEAU, '--mcp', ...scope);
  const calls = [TEST, ownCall('stopdigging-tried', {}), ownCall('stopdigging-blocked', { reason: 'No currency.' })];
  const { sent, report } = await play('Show prices in euros', calls);
  expect(sent).toContain('Step 2: ran `node --test`');
  expect(report).toMatchObject({ stopped: true, findings: [{ detector: 'missing-prerequisite' }] });
  await box.cli(['uninstall'], { env });
  expect((await box.run('copilot', ['mcp', 'list'], { env })).stdout).not.toContain('stopdigging');
});

test('doctor says when Copilot runs the hooks, and with two sets of them a call counts once', async () => {
  const agent = await watched('Copilot CLI', PLATEAU, '--project');
  const { box, env, run, play } = agent;
  const cli = (command: string) => box.cli([command], { env });
  const config = join(box.home, '.copilot/config.json');
  box.write({ [config]: '{}' });
  expect((await cli('doctor')).stdout).toContain('do not trust this one');
  await run('Unwatched');
  box.write({ [config]: JSON.stringify({ trustedFolders: [box.dir] }) });
  await init(box, agent);
  box.write({ '.claude/settings.json': '{"disableAllHooks":true}' });
  expect(await cli('doctor')).toMatchObject({ code: 2, stdout: expect.stringContaining('sets disableAllHooks') });
  await run('Unwatched');
  expect((await cli('status')).code).toBe(2);

  box.write({ '.claude/settings.json': null });
  expect(await cli('doctor')).toMatchObject({ code: 0, stdout: expect.not.stringContaining('trust') });
  expect((await play('Watched', [shell('echo once')])).report).toMatchObject({ steps: 2, turns: 1 });
});

test('the end of a long output is read from the file that Copilot put it in', async () => {
  const agent = await watched('Copilot CLI', PLATEAU);
  const { report, sent } = await agent.play('Run the tests', [shell('seq 1 9000; node --test')]);
  expect(sent).toContain('Output too large');
  expect(journalOf(agent, report.session).find(({ type }) => type === 'result')).toMatchObject({
    status: 'failed',
    output: expect.stringMatching(/fail 1/),
  });
});
