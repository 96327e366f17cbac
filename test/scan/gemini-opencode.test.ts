import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { expect, onTestFinished, test } from 'vitest';
import { fixture, fixtureText, jsonl, ofType, scratch, sessionsAt, sessionsIn, story, tokens } from './support.ts';

const statuses = (session) => ofType(session, 'result').map(({ status }) => status);
const OPENING = [
  'prompt: Fix the failing test',
  'message: Running the tests.',
  'shell: node test.js',
  'failed 1: FAIL sum',
];
const BASIC = ['failed', 'ok', 'ok', 'ok', 'rejected', 'rejected'];
const geminiRows = () =>
  fixtureText('gemini-cli/basic.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('Gemini CLI: a message that is written again counts once', async () => {
  const [session] = await sessionsAt(fixture('gemini-cli/basic.jsonl'));
  expect(story(session).slice(0, 4)).toEqual(OPENING);
  expect(statuses(session)).toEqual(BASIC);
  expect(ofType(session, 'result')[2].contents).toEqual([{ path: 'NOTES.md', before: null, after: 'Fixed sum.\n' }]);
  expect(tokens(session)).toBe(840);
});

test('Gemini CLI: the old one-object form reads like the log, on one line or many', async () => {
  const [header, ...rows] = geminiRows();
  const document = {
    ...header,
    messages: [...new Map(rows.filter(({ id }) => id).map((row) => [row.id, row])).values()],
  };
  const [log] = await sessionsAt(fixture('gemini-cli/basic.jsonl'));
  for (const text of [document, JSON.stringify(document)])
    expect(story((await sessionsIn(text))[0])).toEqual(story(log));
});

test("Gemini CLI: rewound messages stay, and the harness's words and frames go", async () => {
  const prompts = async (name) =>
    ofType((await sessionsAt(fixture(`gemini-cli/${name}.jsonl`)))[0], 'prompt').map(({ text }) => text);
  expect(await prompts('resumed-rewound')).toEqual(
    expect.arrayContaining(['MID_1 make it pass', 'AMENDED fix sum.js only']),
  );
  expect(await prompts('loop')).toEqual(['P']);
  const [session] = await sessionsAt(fixture('gemini-cli/hook-outputs.jsonl'));
  expect(story(session).slice(0, 5)).toEqual([
    'prompt: P1',
    'shell: echo t_deny',
    'refused: Tool execution blocked: R_DENY',
    'shell: echo t_ctx',
    'ok 0: t_ctx',
  ]);
});

test('Gemini CLI: the project comes from the store, and a subagent from its folder', async () => {
  const [header, ...rows] = geminiRows();
  const call = { id: 'c', name: 'run_shell_command', args: { command: 'make', dir_path: 'lib' }, status: 'success' };
  const output =
    'Command: make\nDirectory: lib\nOutput: (empty)\nError: (none)\nExit Code: 2\nSignal: (none)\nBackground PIDs: (none)';
  const box = scratch({
    'projects.json': '{"projects": {"/home/dev/app": "app"}}',
    'tmp/app/chats/session.jsonl': jsonl([header, ...rows]),
    [`tmp/app/chats/${header.sessionId}/child.jsonl`]: jsonl([
      { ...header, sessionId: 'child', kind: 'subagent' },
      { id: 'u', type: 'user', content: 'Build it' },
      { id: 'g', type: 'gemini', toolCalls: [{ ...call, result: [{ functionResponse: { response: { output } } }] }] },
    ]),
  });
  const [session] = await sessionsAt(join(box.root, 'tmp/app/chats/session.jsonl'));
  expect(session.project).toBe('/home/dev/app');
  expect(story(session).filter((line) => line.startsWith('>'))).toEqual(['> shell: make', '> failed 2:']);
});

test('OpenCode: an export', async () => {
  const [session] = await sessionsAt(fixture('opencode/export.json'));
  expect(story(session).slice(0, 4)).toEqual(OPENING);
  expect(statuses(session)).toEqual(BASIC);
  expect(tokens(session)).toBe(840);
});

test('OpenCode: the old store of one file for each record reads like an export', async () => {
  const { info, messages } = JSON.parse(fixtureText('opencode/export.json'));
  const files = { [`session/project/${info.id}.json`]: JSON.stringify(info) };
  for (const message of messages) {
    files[`message/${info.id}/${message.info.id}.json`] = JSON.stringify(message.info);
    for (const part of message.parts) files[`part/${message.info.id}/${part.id}.json`] = JSON.stringify(part);
  }
  const [exported] = await sessionsAt(fixture('opencode/export.json'));
  expect((await sessionsAt(scratch(files).root)).map(story)).toEqual([story(exported)]);
});

/** A database that is still open, with everything in its write-ahead log. */
function liveDatabase(box) {
  const folder = join(box.home, '.local/share/opencode');
  mkdirSync(folder, { recursive: true });
  const database = new sqlite.Database(join(folder, 'opencode.db'));
  onTestFinished(() => database.close());
  database.exec(
    `PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF; ${fixtureText('opencode/database.sql')}`,
  );
  const addSession = (id, parent = null) =>
    database.run(
      "INSERT INTO session (id, project_id, parent_id, slug, directory, title, version, time_created, time_updated) VALUES (?, 'p', ?, 's', '/app', 't', '1', 1798176300000, 1)",
      [id, parent],
    );
  return { folder, database, addSession, path: join(folder, 'opencode.db') };
}

test('OpenCode: a database in use is read from a copy, log included, and left as it was', async () => {
  const box = scratch();
  const { folder, path, addSession } = liveDatabase(box);
  const state = () =>
    readdirSync(folder).map((name) => [
      name,
      statSync(join(folder, name)).mtimeMs,
      name.endsWith('.lock') || readFileSync(join(folder, name), 'hex'),
    ]);
  const before = state();
  const [exported] = await sessionsAt(fixture('opencode/export.json'));
  expect((await sessionsAt(path)).map(story)).toEqual([story(exported)]);
  expect(JSON.parse((await box.cli(['scan', '--json'])).stdout)).toMatchObject({ agent: 'opencode', toolCalls: 6 });
  expect(state()).toEqual(before);
  expect(readdirSync(box.env.TMPDIR)).toEqual([]);
  addSession('ses_later');
  expect((await box.cli(['scan', '--json'])).stdout.trim().split('\n')).toHaveLength(2);
});

test("OpenCode: a child session is a lane, and the second engine's messages are read", async () => {
  const { database, path, addSession } = liveDatabase(scratch());
  addSession('ses_child', database.get('SELECT id FROM session').id);
  database.exec('CREATE TABLE session_message (id text, session_id text, type text, time_created integer, data text)');
  const state = {
    status: 'completed',
    input: { command: 'make' },
    structured: { exit: 2 },
    content: [{ text: 'no rule' }, { text: 'Command exited with code 2.' }],
  };
  const reply = { content: [{ type: 'tool', id: 'call_1', name: 'bash', state }] };
  database.run(
    "INSERT INTO session_message VALUES ('m1', 'ses_child', 'user', 1, ?), ('m2', 'ses_child', 'assistant', 2, ?)",
    ['{"text":"Build"}', JSON.stringify(reply)],
  );
  const [session, ...others] = await sessionsAt(path);
  expect(others).toEqual([]);
  expect(story(session).slice(-3)).toEqual(['turn-end: Fixed.', '> shell: make', '> failed 2: no rule']);
});
