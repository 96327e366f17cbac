import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProject } from '../src/base/system/project.ts';
import { findProgram } from '../src/base/system/spawn.ts';
import { Store } from '../src/store/checkpoints/store.ts';
import { journalPath } from '../src/store/journal/journal.ts';
import { claudeHooks, HOOK } from './support/claude-hooks.ts';
import { type Sandbox, sandbox } from './support/sandbox.ts';

async function watched(checkpoints: object = {}, { resident = true } = {}) {
  const box = sandbox({ 'src/a.txt': 'one\n' });
  box.write({ 'src/a.txt': 'mine\n' });
  box.configure({ checkpoints: { deadlineMs: 60_000, ...checkpoints } });
  await box.cli(['init', '--agent', 'claude-code', '--yes']);
  const project = findProject(box.host);
  const agent = claudeHooks(box, { resident });
  const journal = journalPath(project, 'claude-code', agent.session);
  return { box, agent, project, journal, store: new Store(box.host, project) };
}
type Watched = Awaited<ReturnType<typeof watched>>;

/** What the user is told over two turns. */
async function heard({ box, agent }: Watched): Promise<string[]> {
  const answers = [await agent.send('SessionStart')];
  for (const turn of ['one', 'two']) {
    answers.push(await agent.prompt('Carry on'));
    const { before, after } = await agent.bash(`./make ${turn}`, () => {
      box.write({ 'b.txt': turn });
      return { output: '' };
    });
    answers.push(before, after, await agent.stop('Over to you.'));
  }
  return answers.flatMap((answer) => answer?.systemMessage ?? []);
}

function replace(path: string, by: 'file' | 'folder') {
  rmSync(path, { recursive: true, force: true });
  mkdirSync(by === 'file' ? join(path, '..') : path, { recursive: true });
  if (by === 'file') writeFileSync(path, 'in the way');
}

const UNUSABLE: Record<string, (where: Watched) => void> = {
  'a file for the state folder': ({ box }) => replace(box.host.stateDir, 'file'),
  "a file for the project's state": ({ project }) => replace(project.stateDir, 'file'),
  'a folder for the journal': ({ journal }) => replace(journal, 'folder'),
  'a journal from a newer release': ({ box, journal }) =>
    box.write({
      [journal]: `${JSON.stringify({ type: 'journal', version: 99, agent: 'a', session: 's', root: '/', startedAt: 1 })}\n`,
    }),
};

test.each(Object.keys(UNUSABLE))('with %s the guard holds, the user hears once, and doctor fails', async (kind) => {
  const where = await watched();
  UNUSABLE[kind](where);
  expect(await heard(where)).toEqual([expect.stringMatching(/cannot record this session.*stopdigging doctor/)]);
  for (const command of ['git reset --hard', 'psql -h db.example.com -c "DROP DATABASE shop"'])
    expect((await where.agent.bash(command, () => ({ output: '' }))).ran).toBe(false);
  expect((await where.box.cli(['doctor'])).code).toBe(2);
});

test.runIf(process.platform === 'linux')('the guard holds when the disk is full', async () => {
  const where = await watched();
  mkdirSync(join(where.journal, '..'), { recursive: true });
  symlinkSync('/dev/full', where.journal);
  expect(await heard(where)).toEqual([expect.stringMatching(/no space left/)]);
  expect((await where.agent.bash('git reset --hard')).ran).toBe(false);
});

function hideGit(box: Sandbox) {
  const tools = join(box.dir, 'tools');
  symlinkSync(`${findProgram('sh', box.env)}`, join(tools, 'sh'));
  box.env.PATH = tools;
}

test('without git the user hears once, doctor fails, and the guard goes by the text', async () => {
  const where = await watched();
  hideGit(where.box);
  expect(await heard(where)).toEqual([expect.stringMatching(/could not take a checkpoint \(git is not on the PATH\)/)]);
  for (const command of ['git push --force origin main', 'rm -rf .git'])
    expect((await where.agent.bash(command, () => ({ output: '' }))).ran).toBe(false);
  expect((await where.box.cli(['doctor'])).code).toBe(2);
});

test('a project that is too large is told of once, and fails doctor', async () => {
  const where = await watched();
  where.box.write({ [where.store.path('too-large')]: '' });
  expect((await where.box.cli(['doctor'])).code).toBe(0);
  expect(await heard(where)).toEqual([expect.stringMatching(/too large/)]);
  expect(await where.box.cli(['doctor'])).toMatchObject({ code: 2, stderr: expect.stringMatching(/too large/) });
});

test('a step during a background checkpoint is told of once', async () => {
  const where = await watched();
  where.box.write({ [where.store.path('catching-up')]: String(process.pid) });
  expect(await heard(where)).toEqual([expect.stringMatching(/no checkpoint ready in time/)]);
});

test.each([true, false])('nothing is said in a sound project, with checkpoints enabled: %s', async (enabled) => {
  const where = await watched({ enabled });
  expect(await heard(where)).toEqual([]);
  expect((await where.box.cli(['doctor'])).code).toBe(0);
});

test.each([
  ['codex', { hook_event_name: 'UserPromptSubmit', prompt: 'Go on' }, 'systemMessage'],
  ['gemini-cli', { hook_event_name: 'BeforeAgent', prompt: 'Go on' }, 'systemMessage'],
  ['opencode', { event: 'prompt', session: 's', message: 'm', text: 'Go on' }, 'toUser'],
])('%s tells its user too', async (agent, fields, key) => {
  const box = sandbox();
  replace(box.host.stateDir, 'file');
  const input = JSON.stringify({ session_id: 's', cwd: box.root, ...fields });
  const { stdout } = await box.run(process.execPath, [HOOK, agent], { input });
  expect(JSON.parse(stdout)[key]).toMatch(/cannot record/);
});

function editState({ journal }: Watched, change: (engine: Record<string, unknown>) => void) {
  const path = journal.replace('.jsonl', '.state.json');
  const state = JSON.parse(readFileSync(path, 'utf8'));
  change(state.engine);
  writeFileSync(path, JSON.stringify(state));
}

const DAMAGE: Record<string, (where: Watched) => void> = {
  'a state without its cases': (where) => editState(where, (engine) => Object.assign(engine, { cases: null })),
  'a state with nonsense in its lists': (where) =>
    editState(where, (engine) => Object.assign(engine, { open: [1], cases: { list: [{}], allowed: [] } })),
  'a folder for the state': ({ journal }) => replace(journal.replace('.jsonl', '.state.json'), 'folder'),
  'a torn index': ({ store }) => writeFileSync(store.path('index'), 'DIRC'),
  'a folder for the index': ({ store }) => replace(store.path('index'), 'folder'),
  'a file for the store': ({ store }) => replace(store.dir, 'file'),
};

test.each(Object.keys(DAMAGE))('after %s the very next step is guarded and can be rewound', async (kind) => {
  // A resident would not read the state's file.
  const where = await watched({}, { resident: false });
  const { box, agent } = where;
  await agent.bash('echo early > b.txt');
  DAMAGE[kind](where);
  expect((await agent.bash('git reset --hard')).ran).toBe(false);
  await agent.bash('echo later >> src/a.txt');
  await agent.stop('Over to you.');
  await box.cli(['rewind', '--to', '2', '--files-only', '--json']);
  expect(box.read('src/a.txt')).toBe('mine\n');
});

test('doctor finds objects that a power cut emptied, and the next checkpoint saves them again', async () => {
  const { box, agent, store } = await watched();
  await agent.bash('echo early > b.txt');
  const blob = box.git('hash-object', 'src/a.txt').trim();
  replace(store.path('objects', blob.slice(0, 2), blob.slice(2)), 'file');
  expect(await box.cli(['doctor'])).toMatchObject({ code: 2, stderr: expect.stringMatching(/checkpoint is damaged/) });
  expect((await box.cli(['doctor'])).code).toBe(0);
  expect(store.readBlobs([blob]).get(blob)?.toString()).toBe('mine\n');
});
