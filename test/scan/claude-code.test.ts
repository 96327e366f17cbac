import { expect, test } from 'vitest';
import { fixture, jsonl, ofType, scratch, sessionsAt, sessionsIn, story, tokens, transcript } from './support.ts';

test('a recorded session gives its calls, their statuses and its subagent in time order', async () => {
  const [session, ...others] = await sessionsAt(fixture('claude-code/headless.jsonl'));
  const lines = story(session);
  expect(others).toEqual([]);
  expect(session).toMatchObject({ agent: 'claude-code', project: '/home/dev/app', gaps: { skippedRecords: 0 } });
  expect(lines.slice(0, 4)).toEqual([
    'prompt: Fix the failing test in sum.test.js',
    'message: Running the tests.',
    'shell: node sum.test.js',
    'failed 1: 1 failing\nexpected 3, got -1',
  ]);
  expect(ofType(session, 'prompt').map(({ id }) => id)[0]).toBe('3f1eb12f-757e-461d-8f01-49fe9dbe48ca');
  expect(ofType(session, 'prompt')).toHaveLength(2);
  const results = Object.fromEntries(ofType(session, 'result').map((result) => [result.id, result]));
  expect(results).toMatchObject({
    toolu_badedit: { status: 'rejected' },
    toolu_bg: { status: 'failed', afterwards: true, endLost: true },
    toolu_ok: { output: 'out\nerr' },
    toolu_edit: {
      contents: [{ before: 'exports.sum = (a, b) => a - b;\n', after: 'exports.sum = (a, b) => a + b;\n' }],
    },
    toolu_write: { contents: [{ before: null, after: 'one\n' }] },
  });
  expect(lines.indexOf('> shell: node sum.test.js')).toBeGreaterThan(
    lines.findIndex((line) => line.startsWith('delegate')),
  );
  expect(lines.indexOf('> turn-end: Tests pass.')).toBeLessThan(lines.indexOf('compaction:'));
  expect(tokens(session)).toBe(2280);
});

test('a subagent is a lane when its folder is scanned, and a session when it is named alone', async () => {
  expect(await sessionsAt(fixture('claude-code'))).toHaveLength(2);
  const [alone] = await sessionsAt(fixture('claude-code/headless'));
  expect(story(alone)).toEqual(['> shell: node sum.test.js', '> ok: 1 passing', '> turn-end: Tests pass.']);
});

test("an old release's subagent file, beside its parent's, is joined to it", async () => {
  const child = transcript({ id: 'child', start: '2026-03-10T12:00:00.500Z' })
    .prompt('Look')
    .call('Bash', { command: 'ls' }, 'a');
  const box = scratch({
    'session-1.jsonl': transcript().prompt('Go').text(),
    'agent-a1.jsonl': jsonl(
      child.rows.map((row) => ({ ...row, sessionId: 'session-1', isSidechain: true, agentId: 'a1' })),
    ),
    'agent-b2.jsonl': jsonl(
      child.rows.map((row) => ({ ...row, sessionId: 'other', isSidechain: true, agentId: 'b2' })),
    ),
  });
  expect((await sessionsAt(`${box.root}/session-1.jsonl`)).map(story)).toEqual([
    ['prompt: Go', '> shell: ls', '> ok: a'],
  ]);
});

test('words typed mid-turn are a prompt, and the words of hooks and interrupts are not', async () => {
  const [session] = await sessionsAt(fixture('claude-code/interactive.jsonl'));
  const prompts = ofType(session, 'prompt').map(({ text }) => text);
  expect(prompts).toContain('NO STOP THAT');
  expect(prompts.join()).not.toMatch(/Stop hook|Request interrupted/);
  const statuses = ofType(session, 'result').map(({ status }) => status);
  expect(statuses).toEqual(expect.arrayContaining(['refused', 'interrupted']));
});

test('only what a person typed is a prompt', async () => {
  const refusal =
    "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nuse git mv";
  const saved = transcript()
    .prompt(
      [
        { type: 'text', text: '<ide_opened_file>a.js</ide_opened_file>' },
        { type: 'text', text: 'Rename it' },
      ],
      { promptId: 'p1' },
    )
    .call('Bash', { command: 'mv a b' }, refusal, { is_error: true, promptId: 'p1' })
    .prompt('<command-name>/cost</command-name>')
    .prompt('<task-notification>done</task-notification>')
    .prompt('Caveat', { isMeta: true })
    .prompt('stopdigging (unverified-claim): No test ran.')
    .prompt(
      '<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>cart</command-args>',
      { promptId: 'p1' },
    );
  const prompts = ofType((await sessionsIn(saved.text()))[0], 'prompt');
  expect(prompts.map(({ text }) => text)).toEqual(['Rename it', 'use git mv', '/review cart']);
  expect(prompts.map(({ id }) => id)).toEqual(['p1', saved.rows[2].uuid, saved.rows[7].uuid]);
});

test('words that the user cut short do not end a turn', async () => {
  const [session] = await sessionsIn(
    transcript().prompt('Go').say('All fixed, and').prompt('[Request interrupted by user]').text(),
  );
  expect(story(session)).toEqual(['prompt: Go', 'message: All fixed, and']);
});

test('rows that are written again much later count once', async () => {
  const saved = transcript().prompt('Go').dig(200);
  const [session] = await sessionsIn(saved.text() + jsonl(saved.rows.slice(0, 9)));
  expect(['prompt', 'call', 'result'].map((type) => ofType(session, type).length)).toEqual([1, 400, 400]);
  expect(tokens(session)).toBe(40_000);
});

test("a reply's usage is that of its last row", async () => {
  const row = (output_tokens) => ({
    type: 'assistant',
    message: { id: 'm', content: [], usage: { input_tokens: 5, cache_read_input_tokens: 100, output_tokens } },
  });
  expect(tokens((await sessionsIn(transcript().prompt('Go').add(row(1)).add(row(30)).text()))[0])).toBe(135);
});

test('calls whose ids a publisher replaced stay apart', async () => {
  const [session] = await sessionsIn(
    transcript()
      .dig(2)
      .text()
      .replace(/toolu_[\w-]+/g, 'REDACTED'),
  );
  const ids = ofType(session, 'call').map(({ id }) => id);
  expect(new Set(ids).size).toBe(4);
  expect(ofType(session, 'result').map(({ id }) => id)).toEqual(ids);
});

test('a long row reads like a short one', async () => {
  const before = `${'// é\n'.repeat(3000)}a $& a`;
  const saved = transcript()
    .call('Edit', { file_path: 'a.js', old_string: 'a', new_string: '$&b', replace_all: true }, 'Updated.', {
      toolUseResult: { originalFile: before },
    })
    .call('Bash', { command: 'make' }, '<persisted-output>\nPreview', { toolUseResult: { stdout: before } })
    .call('Read', { file_path: 'a.js' }, 'text\n<system-reminder>\nNote.\n</system-reminder>\n', {
      toolUseResult: { before },
    });
  const [edit, shell, read] = ofType((await sessionsIn(saved.text()))[0], 'result');
  expect(edit.contents).toEqual([{ path: 'a.js', before, after: `${'// é\n'.repeat(3000)}$&b $& $&b` }]);
  expect([shell.output, read.output]).toEqual([before, 'text']);
});
