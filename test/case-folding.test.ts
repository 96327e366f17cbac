// These matter where the file system takes `a` and `A` for one name, as on macOS. Elsewhere, point
// STOPDIGGING_TEST_FOLDING_DIR at a folder on such a file system, for example exFAT.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readLines } from '../src/base/system/lines.ts';
import { findProject, realPath } from '../src/base/system/project.ts';
import type { FileChange } from '../src/events/event.ts';
import { journalPath } from '../src/store/journal/journal.ts';
import { claudeHooks } from './support/claude-hooks.ts';
import { type Agent, LINES, rewindFiles, treeOf } from './support/rewinds.ts';
import { type Sandbox, sandbox } from './support/sandbox.ts';

const FILES = { 'notes.md': LINES, 'src/a.js': 'a\n', 'src/b.js': 'b\n' };

async function session(work: (agent: Agent, box: Sandbox) => Promise<unknown>) {
  const place = realPath(mkdtempSync(join(process.env.STOPDIGGING_TEST_FOLDING_DIR ?? tmpdir(), 'stopdigging-')));
  onTestFinished(() => rmSync(place, { recursive: true, force: true }));
  const box = sandbox(FILES, { name: join('..', relative(realPath(tmpdir()), place), 'app') });
  const agent = claudeHooks(box, { approve: true, resident: false });
  await agent.prompt('Do the work');
  const start = treeOf(box.root);
  await work(agent, box);
  await agent.stop('I have stopped.');
  return { box, start };
}

describe('a rename of case alone', () => {
  test.each([
    'mv notes.md t && mv t NOTES.md',
    'git mv notes.md Notes.md',
    'mv notes.md t && mv t NOTES.md && echo more >> NOTES.md',
    'rm notes.md && echo other > NOTES.md',
    'mv src t && mv t Src',
    // The times of files on exFAT are too coarse to show sooner that one is new.
    'sleep 2 && cp notes.md t && rm notes.md && mv t "$(echo notes | tr a-z A-Z).md"',
    'mv src t && mv t Src && rm Src/a.js && sleep 2 && echo c > Src/c.js',
  ])('is rewound and undone exactly: %s', async (command) => {
    const { box, start } = await session((agent) => agent.bash(command));
    const end = treeOf(box.root);
    expect(end).not.toEqual(start);
    expect((await rewindFiles(box, 2)).conflicts).toEqual([]);
    expect(treeOf(box.root)).toEqual(start);
    expect((await box.cli(['undo', '--yes'])).code).toBe(0);
    expect(treeOf(box.root)).toEqual(end);
  });

  test('by the user is not written over when the file that the agent deleted comes back', async () => {
    const { box } = await session((agent) => agent.bash('rm notes.md'));
    box.write({ 'NOTES.md': 'my own\n' });
    await rewindFiles(box, 2);
    expect(box.read('NOTES.md')).toBe('my own\n');
  });

  test('that was journalled as a new file alone, as version 0.1.0 did, is not rewound into a deletion', async () => {
    const { box } = await session((agent) => agent.bash('mv notes.md t && mv t NOTES.md'));
    const ignoresCase = box.exists('notes.md');
    const journal = journalPath(findProject(box.host), 'claude-code', 'session-1');
    const records = readLines(journal).records as { changes?: FileChange[] }[];
    const older = records.map((record) => ({ ...record, changes: record.changes?.filter(({ after }) => after) }));
    box.write({ [journal]: older.map((record) => `${JSON.stringify(record)}\n`).join('') });
    await rewindFiles(box, 2);
    expect(box.exists('NOTES.md')).toBe(ignoresCase);
  });

  test('by an edit tool that saves under the name it was given loses nothing', async () => {
    const { box, start } = await session((agent, box) =>
      agent.tool('Write', { file_path: join(box.root, 'NOTES.md'), content: 'new\n' }, async () => {
        if (box.exists('NOTES.md')) box.write({ 'notes.md': null });
        // Through FUSE, the kernel remembers the file under its other name for a second.
        await setTimeout(1500);
        box.write({ 'NOTES.md': 'new\n' });
        return { response: {}, seen: 'Updated.' };
      }),
    );
    await rewindFiles(box, 2);
    expect(treeOf(box.root)).toEqual(start);
  });
});
