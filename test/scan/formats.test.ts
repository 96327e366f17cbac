import { expect, test } from 'vitest';
import { patchEdits } from '../../src/agents/tools/patch.ts';
import { SAMPLES } from './samples.ts';
import { fixture, ofType, sessionsAt, sessionsIn, story, tokens } from './support.ts';

test.each(Object.entries(SAMPLES))('%s is known by its content and read faithfully', async (_, sample) => {
  const sessions = await sessionsIn(sample.file);
  expect(sessions).toMatchObject([{ agent: sample.agent, gaps: { skippedRecords: 0 } }]);
  expect(story(sessions[0])).toEqual(sample.story);
});

test('an Aider history holds several sessions', async () => {
  const { file } = SAMPLES.aider;
  const sessions = await sessionsIn(file + file.replace('12:00:00', '13:00:00'));
  expect(sessions.map(({ session }) => session)).toEqual(['2026-03-10T12:00:00', '2026-03-10T13:00:00']);
  expect(sessions.map(story)).toEqual([SAMPLES.aider.story, SAMPLES.aider.story]);
  expect(tokens(sessions[0])).toBe(3720);
});

test("Copilot CLI: exit codes, refusals, and no prompt for a stop hook's reason", async () => {
  const [session] = await sessionsAt(fixture('copilot-cli/events.jsonl'));
  expect(ofType(session, 'prompt').map(({ text }) => text)).toEqual(['Fix it']);
  expect(story(session)).toEqual(
    expect.arrayContaining([
      'failed 3: boom',
      'rejected: No match found',
      'ok 0: R_CTX',
      'refused: Denied by preToolUse hook: M_deny',
    ]),
  );
  expect(tokens(session)).toBe(1320);
});

test('a patch becomes one edit for each hunk, file and move', () => {
  const patch =
    '*** Begin Patch\n*** Add File: n\n+a\n+\n*** Update File: o\n*** Move to: p\n@@ def f\n a\n--- b\n+c\n\n d\n@@\n-e\n*** End of File\n*** Delete File: q\n*** End Patch\n-x';
  expect(patchEdits(patch)).toEqual([
    { op: 'write', path: 'n', content: 'a\n\n' },
    { op: 'replace', path: 'o', old: 'a\n-- b\n\nd', new: 'a\nc\n\nd' },
    { op: 'replace', path: 'o', old: 'e', new: '' },
    { op: 'move', path: 'o', to: 'p' },
    { op: 'delete', path: 'q' },
  ]);
});
