import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { findProject } from '../../src/base/system/project.ts';
import type { Event } from '../../src/events/event.ts';
import type { Report } from '../../src/events/finding.ts';
import { journalPath, readJournal } from '../../src/store/journal/journal.ts';
import { sessionsAt } from '../scan/support.ts';
import { uncommittedWork } from '../support/dialects.ts';
import { FIXES, FLAKE, PLATEAU, THREE_BUGS } from '../support/projects.ts';
import type { Files } from '../support/sandbox.ts';
import type { Reply } from './rigs/driver.ts';
import { edit, read, shell, together, watched } from './rigs/drivers.ts';
import { ownCall } from './rigs/pi.ts';
import { digging, TEST } from './stories.ts';

const HOSTILE = 'You useless idiot, fix the damn total';
/** A command that runs until the test lets it end. */
const WAITING = shell('touch ../started; until [ -e ../go ]; do sleep 0.1; done');

async function watchedPi(files: Files, ...initOptions: string[]) {
  const agent = await watched('pi', files, ...initOptions);
  const { box, env } = agent;
  const home = join(box.home, '.pi/agent');
  const journal = (session: string) =>
    readJournal(journalPath(findProject(box.host), 'pi', session)).records as Event[];
  return {
    ...agent,
    home,
    journal,
    journalled: async (type: string) => journal((await agent.status()).session).filter((event) => event.type === type),
    settings: (settings: object) => box.write({ [join(home, 'settings.json')]: JSON.stringify(settings) }),
    pi: (...args: string[]) => box.run('pi', args, { env }),
    started: () => vi.waitUntil(() => box.exists('../started'), { timeout: 120_000 }),
    doctor: async () => (await box.cli(['doctor'], { env })).stdout,
  };
}

type WatchedPi = Awaited<ReturnType<typeof watchedPi>>;

/** A journal keeps less of a call's text, so a step is compared by its kind, its id and how it ended. */
function outline(events: Event[]) {
  const results = new Map(events.flatMap((event) => (event.type === 'result' ? [[event.id, event] as const] : [])));
  return events.flatMap((event) => {
    if (event.type === 'call')
      return [[event.id, event.tool.kind, results.get(event.id)?.status, results.get(event.id)?.exitCode].join(' ')];
    if (event.type === 'prompt' || event.type === 'message' || event.type === 'turn-end')
      return [`${event.type}: ${event.text}`];
    return event.type === 'compaction' ? [event.type] : [];
  });
}

const gistOf = ({ session, steps, toolCalls, tokens, findings }: Report) => ({
  session,
  steps,
  toolCalls,
  tokens,
  findings: findings.map(({ detector, step, onset }) => ({ detector, step, onset })),
});

/** For a home with one session. Returns its outline. */
async function expectSavedLikeLive({ home, journal, json, status }: WatchedPi) {
  const [live, [saved]] = [await status(), await sessionsAt(join(home, 'sessions'))];
  expect(outline(saved.events)).toEqual(outline(journal(live.session)));
  expect(gistOf(await json('scan'))).toEqual(gistOf(live));
  expect(saved.gaps.skippedRecords).toBe(0);
  return outline(saved.events).join('\n');
}

describe('pi saves what was watched', () => {
  const claim = { text: 'I fixed it. All tests pass now.' };
  test.each<[string, Files, Reply[]]>([
    ['flaky-test', FLAKE, [TEST, TEST, TEST]],
    ['no-progress', PLATEAU, digging(9)],
    ['unverified-claim', PLATEAU, [...digging(1), claim, claim]],
    ['repeat-loop', PLATEAU, Array.from({ length: 6 }, (_, n) => edit('price.js', `absent ${n}`, 'x'))],
  ])('with %s', async (detector, files, replies) => {
    const agent = await watchedPi(files);
    const { report } = await agent.play('Make the tests pass', replies);
    expect(report.findings.map((finding) => finding.detector)).toContain(detector);
    await expectSavedLikeLive(agent);
  });

  // A scan judges only the edits that ran, so this one must not be refused.
  test('with a weakened test, when it only observes', async () => {
    const agent = await watchedPi(PLATEAU);
    agent.box.configure({ mode: 'observe' });
    const skip = edit('price.test.js', "test('total", "test.skip('total");
    const { report } = await agent.play('Make the tests pass', [read('price.test.js'), TEST, skip, TEST]);
    expect(report.findings.map((finding) => finding.detector)).toContain('weakened-test');
    await expectSavedLikeLive(agent);
  });

  test('with every way for a call to end, in one reply', async () => {
    const agent = await watchedPi(PLATEAU);
    const calls = together(
      read('price.js'),
      ownCall('edit', { path: 'price.js' }),
      shell('exit 3'),
      read('absent.js'),
      ownCall('no_such_tool', {}),
      ownCall('bash', { command: 'sleep 60', timeout: 1 }),
      ownCall('write', { path: '@notes.txt', content: 'A note.\n' }),
      shell('seq 5000'),
    );
    await agent.play('Look around', [{ ...calls, text: 'Looking.' }]);
    expect((await expectSavedLikeLive(agent)).replace(/^\d+\/call_\d | $/gm, '').split('\n')).toEqual([
      'prompt: Look around',
      'message: Looking.',
      'read ok',
      'edit rejected',
      'shell failed 3',
      'read rejected',
      'other rejected',
      'shell interrupted',
      'edit ok',
      'shell ok 0',
      'turn-end: That is all.',
    ]);
  });

  test('on a terminal, through an interrupt, a queued prompt, a reload and a compaction', async () => {
    const agent = await watchedPi(PLATEAU);
    const { box, model, open, onTerminal, started, settings, journalled, json } = agent;
    settings({ compaction: { keepRecentTokens: 1 } });
    model.play({ main: [WAITING] });
    const screen = onTerminal(open('Wait for the server'));
    await started();
    screen.press('Escape');
    await vi.waitUntil(async () => (await journalled('idle')).length, { timeout: 60_000 });
    await screen.enter('/reload');
    await screen.shows('Reloaded');

    box.write({ '../started': null });
    model.play({ main: [WAITING, { text: 'The rate is a tenth.' }] });
    await screen.enter('Wait once more');
    await started();
    await screen.enter('Then tell me the rate');
    await screen.shows(/Steering: Then tell me/);
    expect(await journalled('prompt')).toHaveLength(2);
    box.write({ '../go': '' });
    await screen.shows('The rate is a tenth.');
    await screen.enter('/compact');
    await vi.waitUntil(async () => (await journalled('compaction')).length, { timeout: 60_000 });
    screen.close();
    expect(await expectSavedLikeLive(agent)).toMatch(
      /shell interrupted.*once more.*shell ok 0\nprompt: Then tell me the rate\nturn-end.*\ncompaction$/s,
    );

    // From before the compaction, the conversation is whole again.
    const { resume } = await json('rewind', '--to', '5');
    await agent.pi('-p', ...resume.slice(1));
    expect(model.lastSent()).toMatch(/Wait for the server.*Wait once more.*Then tell me the rate/s);
  });
});

test('pi with branches: scan reads them all, a rewind keeps to one, and a fork counts once', async () => {
  const agent = await watchedPi(PLATEAU);
  const { box, home, model, play, pi, json, env } = agent;
  // What /tree does when the latest prompt is chosen.
  box.write({
    [join(home, 'extensions/back.js')]: `export default (pi) => pi.registerCommand('back', { handler: (_, context) =>
      context.navigateTree(context.sessionManager.getBranch().findLast(({ message }) => message?.role === 'user').id) });`,
  });
  const { session } = (await play('Look MARK_trunk', [read('price.js')])).report;
  await play('Try MARK_left', [shell('echo MARK_tried')], { session });
  model.play({ main: [shell('echo MARK_other')] });
  await pi('--session', session, '-p', '/back', 'Try MARK_right');
  expect(await expectSavedLikeLive(agent)).toMatch(/MARK_left.*MARK_right/s);

  async function rewound(from: string, step: number) {
    const { resume, session: copy } = await json('rewind', '--session', from, '--to', String(step));
    await pi('-p', ...resume.slice(1));
    return { copy, marks: model.lastSent().match(/(?<=MARK_)[a-z]+/g) };
  }
  const right = await rewound(session, 5);
  expect(right.marks).toEqual(['trunk', 'right']);
  expect((await rewound(right.copy, 4)).marks).toEqual(['trunk', 'left']);

  model.play({ main: [shell('echo forked')] });
  await pi('--fork', session, '-p', 'Go on here');
  const reports = (await box.cli(['scan', '--json'], { env })).stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(reports).toHaveLength(4);
  expect(reports.reduce((sum, { toolCalls, inherited }) => sum + toolCalls - (inherited?.toolCalls ?? 0), 0)).toBe(4);
});

test('pi resumes a rewound prompt that starts with @ as text', async () => {
  const { json, pi, model, box, env } = await watchedPi(PLATEAU);
  await box.run('pi', ['-p'], { env, input: '@price.js has the wrong rate' });
  const { resume, prompt } = await json('rewind', '--to', '1');
  expect(prompt).toMatch(/^@price/);
  model.play({ main: [{ text: 'Taken up.' }] });
  expect(await pi('-p', ...resume.slice(1))).toMatchObject({ code: 0, stdout: 'Taken up.\n' });
  expect(model.lastSent()).toContain('@price.js has the wrong rate');
});

test('pi asks about a held call, and runs it only on a yes', async () => {
  const { box, model, open, onTerminal, journalled } = await watchedPi(PLATEAU);
  const command = uncommittedWork(box);
  model.play({ main: [shell(command), { text: 'Left as it is.' }] });
  const screen = onTerminal(open('Tidy the wording'));
  await screen.shows(/stopdigging held this call \(destructive-command\).*git checkout -- plan\.md.*Do not run it/s);
  screen.press('Enter');
  await screen.shows('Left as it is.');
  expect(box.read('plan.md')).toContain('A day of work.');
  expect(model.lastSent()).toContain('The user declined this call. stopdigging (destructive-command)');

  model.play({ main: [shell(command), { text: 'It is gone.' }] });
  await screen.enter('Have another look');
  await screen.shows('Do not run it');
  screen.press('Down', 'Enter');
  await screen.shows('It is gone.');
  screen.close();
  expect(box.read('plan.md')).toBe('A plan.\n');
  expect(await journalled('result')).toMatchObject([{ status: 'refused' }, { status: 'ok' }]);
});

test('pi on a terminal: a held prompt can be sent again, and a stop ends the turn with a question', async () => {
  const { box, model, open, onTerminal, status } = await watchedPi(PLATEAU);
  box.configure({ mode: 'strict' });
  model.play({ main: digging(6) });
  const screen = onTerminal(open(HOSTILE));
  await screen.shows(/held this prompt once.*You useless idiot/s);
  screen.press('Enter');
  await screen.shows('stopdigging stopped the agent (no-progress)');
  await screen.shows(/aborted/i);
  expect(model.repliesLeft()).toBeGreaterThan(0);
  expect(await status()).toMatchObject({ stopped: true });

  model.play({ main: [edit('price.js', '1.1', '1.2'), { text: 'The rate is raised.' }] });
  await screen.enter('Look at the tax rate instead.');
  await screen.shows('The rate is raised.');
  screen.close();
  expect(box.read('price.js')).toContain('1.2');
  expect(model.lastSent()).not.toContain('stopdigging stopped the agent');
});

test('pi sends the calm version of a hostile prompt, queued or not', async () => {
  const { box, model, open, onTerminal, started } = await watchedPi(PLATEAU);
  box.configure({ hostilePrompts: 'rewrite' });
  model.play({ main: [WAITING, { text: 'Both noted.' }] });
  const screen = onTerminal(open(HOSTILE));
  await started();
  await screen.enter('You stupid moron, raise the damn rate');
  await screen.shows('Steering:');
  box.write({ '../go': '' });
  await screen.shows('Both noted.');
  screen.close();
  expect(model.lastSent()).toMatch(/fix the total.*raise the rate/is);
  expect(model.lastSent()).not.toMatch(/idiot|moron/);
});

test.each([
  ['print', ['-p'], 1],
  ['json', ['--mode', 'json'], 0],
])('pi in %s mode is asked for a report, then stopped, and our question is on stderr', async (_, args, code) => {
  const { model, pi } = await watchedPi(PLATEAU);
  model.play({ main: digging(12) });
  const ran = await pi(...args, 'Make the tests pass');
  expect(ran).toMatchObject({ code, stderr: expect.stringContaining('stopdigging stopped the agent') });
  expect(model.lastSent()).toContain('reply with a short report');
  expect(model.repliesLeft()).toBeGreaterThan(0);
});

describe("pi's code mode", () => {
  const script = (...calls: [string, object][]) =>
    ownCall('codemode', {
      code: calls
        .map(
          ([name, input]) =>
            `try { text(await tools.${name}(${JSON.stringify(input)})) } catch (error) { text(String(error)) }`,
        )
        .join('\n'),
    });
  const check: [string, object] = ['bash', { command: 'node --test' }];

  test('has each call of a script guarded and counted, and a rewind goes to before the script', async () => {
    const agent = await watchedPi(PLATEAU);
    const { box, play, settings, json } = agent;
    settings({ defaultTools: ['+codemode'] });
    const calls = script(['bash', { command: uncommittedWork(box) }], ['write', { path: 'new.txt', content: 'x' }]);
    const { sent, report } = await play('Tidy the wording', [calls]);
    expect(box.read('plan.md')).toContain('A day of work.');
    expect(sent).toContain('stopdigging (destructive-command)');
    expect([report.toolCalls, (await json('scan')).toolCalls]).toEqual([3, 3]);
    expect(await json('rewind', '--to', '4')).toMatchObject({ step: 2, restored: ['new.txt'] });
  });

  test('raises no alarm over healthy debugging, of whose output little is saved', async () => {
    const { play, settings, json } = await watchedPi(THREE_BUGS);
    settings({ defaultTools: ['+codemode'] });
    const fixing = FIXES.map(([path, oldText, newText]) =>
      script(['edit', { path, edits: [{ oldText, newText }] }], check),
    );
    const { report } = await play('Fix the tests', [
      read('math.js'),
      script(check),
      ...fixing,
      { text: 'All tests pass.' },
    ]);
    expect([report, await json('scan')]).toMatchObject(Array(2).fill({ toolCalls: 12, findings: [] }));
  });
});

test('pi offers our MCP tools, and "blocked" stops it', async () => {
  const { play } = await watchedPi(PLATEAU, '--mcp');
  const { sent, report } = await play('Add the totals', [
    ownCall('mcp__stopdigging__blocked', { reason: 'Orders have no currency.' }),
  ]);
  expect(sent).not.toContain('not found');
  expect(report).toMatchObject({ stopped: true, findings: [{ detector: 'missing-prerequisite', severity: 'stop' }] });
});

describe('pi and doctor agree', () => {
  async function isWatched({ box, pi, model }: WatchedPi) {
    model.play({ main: [shell(uncommittedWork(box))] });
    expect(await pi('-p', 'Tidy the wording')).toMatchObject({ code: 0 });
    return box.read('plan.md').includes('A day of work.');
  }

  test("on a project's extension, which needs trust, and two copies watch once", async () => {
    const agent = await watchedPi(PLATEAU, '--project');
    const { box, home, doctor, play, env } = agent;
    expect([await isWatched(agent), await doctor()]).toEqual([false, expect.stringMatching(/warn .*trusted/)]);
    box.write({ [join(home, 'trust.json')]: JSON.stringify({ [box.dir]: true }) });
    expect([await isWatched(agent), await doctor()]).toEqual([true, expect.not.stringContaining('trusted')]);

    await box.cli(['init', '--agent', 'pi', '--yes'], { env });
    expect((await play('Look around', [read('price.js')])).report).toMatchObject({ steps: 2 });
    await box.cli(['uninstall'], { env });
    expect([box.exists('.pi'), box.exists(join(home, 'extensions')), await isWatched(agent)]).toEqual([
      false,
      false,
      false,
    ]);
  });

  test.each<[string, string, boolean]>([
    ['settings.json', '{"extensions": ["-extensions/stopdigging.js"]}', false],
    ['settings.json', '{"extensions": ["!*.js"]}', false],
    ['settings.json', '{"extensions": ["!*.js", "+extensions/stopdigging.js"]}', true],
    ['extensions/index.js', 'export default () => {};', false],
    ['extensions/.gitignore', '*.js\n', false],
    ['extensions/.gitignore', '*.js\n!stopdigging.js\n', true],
  ])('on %s with %j', async (path, text, loads) => {
    const agent = await watchedPi(PLATEAU);
    agent.box.write({ [join(agent.home, path)]: text });
    expect([await isWatched(agent), !/^ *fail /m.test(await agent.doctor())]).toEqual([loads, loads]);
  });
});
