import { chmodSync, lstatSync, mkdirSync, readdirSync, rmSync, symlinkSync, watch, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findProject } from '../src/base/system/project.ts';
import { formatPatch } from '../src/remedies/rewind/patch.ts';
import { claudeHooks } from './support/claude-hooks.ts';
import { type Agent, hooksInProcess, LINES, rewindFiles, session, treeOf } from './support/rewinds.ts';
import { CLI, sandbox } from './support/sandbox.ts';

describe('cases that reversing the edit strings gets wrong', () => {
  test.each<[string, (agent: Agent) => Promise<unknown>]>([
    ['a new file in a new folder', (agent) => agent.write('new/deep/b.txt', 'b')],
    ['a write over an existing file', (agent) => agent.write('a.txt', 'replaced')],
    [
      'a write that was rejected',
      (agent) =>
        agent.tool('Write', { file_path: 'a.txt', content: 'x' }, () => ({
          error: "The user doesn't want to proceed",
          seen: '',
        })),
    ],
    ['new text that also occurs earlier', (agent) => agent.edit('a.txt', 'second', 'first')],
    ['old text with $$', (agent) => agent.edit('a.txt', 'cost $$ $&', 'free')],
    ['an edit that only deletes', (agent) => agent.edit('a.txt', 'second\r\n', '')],
    ['sed -i (report 25)', (agent) => agent.bash('sed -i.bak s/first/1st/ a.txt && rm a.txt.bak')],
    ['a heredoc (report 25)', (agent) => agent.bash('cat > a.txt <<EOF\nnew\nEOF')],
    ['rm', (agent) => agent.bash('rm a.txt')],
    ['a moved folder', (agent) => agent.bash('mv dot.dir moved')],
  ])('%s', async (_, work) => {
    const { box, start } = await session({ 'a.txt': 'first\r\nsecond\r\ncost $$ $&', 'dot.dir/c': 'c' }, work);
    await rewindFiles(box, 2);
    expect(treeOf(box.root)).toEqual(start);
    expect(readdirSync(box.root).sort()).toEqual(['.git', 'a.txt', 'dot.dir']);
  });
});

test("reports 26 and 27: the user's own edits and files stay, and are listed", async () => {
  const { box } = await session({ 'a.txt': LINES, 'b.txt': 'b' }, async (agent, box) => {
    await agent.edit('a.txt', 'line 1\n', 'agent 1\n');
    box.write({ 'a.txt': box.read('a.txt').replace('line 6', 'user 6'), 'b.txt': 'user', 'other/notes.md': 'mine' });
    await agent.bash('perl -pi -e "s/line 11/agent 11/" a.txt');
  });
  expect(await rewindFiles(box, 2)).toMatchObject({
    restored: ['a.txt'],
    kept: ['a.txt', 'b.txt', 'other/notes.md'],
    conflicts: [],
  });
  expect(['a.txt', 'b.txt', 'other/notes.md'].map(box.read)).toEqual([
    LINES.replace('line 6', 'user 6'),
    'user',
    'mine',
  ]);
});

test('a conflict is shown, and its file is left exactly as it is', async () => {
  const { box } = await session({ 'a.txt': LINES }, async (agent) => {
    await agent.edit('a.txt', 'line 1\n', 'agent 1\n');
    await agent.write('new.txt', 'agent');
  });
  box.write({ 'a.txt': LINES.replace('line 1\n', 'user 1\n'), 'new.txt': 'agent, then user' });
  const before = treeOf(box.root);
  expect((await box.cli(['rewind', '--files-only', '--to', '2', '--dry-run'])).stdout).toMatch(
    /Conflicts[\s\S]*user 1\s+=======\s+line 1/,
  );
  const { conflicts, proposals } = await rewindFiles(box, 2);
  expect(conflicts).toEqual(['a.txt', 'new.txt']);
  expect(treeOf(box.root)).toEqual(before);
  expect(box.read(join(proposals, 'a.txt'))).toContain('<<<<<<< now');
});

test('report 28: the good half of a turn stays, and the abandoned diff applies', async () => {
  const { box } = await session({ 'a.txt': LINES, 'gone.txt': 'x\n' }, async (agent) => {
    await agent.edit('a.txt', 'line 1\n', 'good\n');
    await agent.edit('a.txt', 'line 2\n', 'bad\n');
    await agent.bash('rm gone.txt; printf new > new.txt');
  });
  const end = treeOf(box.root);
  const { diff, prompt } = await rewindFiles(box, 3);
  expect(box.read('a.txt')).toBe(LINES.replace('line 1\n', 'good\n'));
  expect(prompt).toContain(diff);
  box.git('apply', diff);
  expect(treeOf(box.root)).toEqual(end);
});

describe('whose change', () => {
  test("another session's edits are not this one's, even during its shell call", async () => {
    const { box } = await session({ 'mine.txt': 'a', 'theirs.txt': 'a' }, (agent, box) =>
      agent.bash('./job', async () => {
        await claudeHooks(box, { session: 'other' }).write('theirs.txt', 'other');
        box.write({ 'mine.txt': 'agent' });
        return { output: '' };
      }),
    );
    expect(await rewindFiles(box, 2, '--session', 'session-1')).toMatchObject({
      restored: ['mine.txt'],
      kept: ['theirs.txt'],
    });
  });

  test('what appears while two sessions have a shell call open is kept', async () => {
    const { box } = await session({ 'a.txt': 'a' }, async (agent, box) => {
      await agent.bash('./job', async () => {
        await claudeHooks(box, { session: 'other' }).bash("node -e \"fs.writeFileSync('a.txt', 'who')\"");
        return { output: '' };
      });
      await agent.bash("node -e \"fs.writeFileSync('later.txt', 'mine')\"");
    });
    expect(await rewindFiles(box, 2, '--session', 'session-1')).toMatchObject({
      restored: ['later.txt'],
      kept: ['a.txt'],
    });
  });

  test("what came by checkout is nobody's", async () => {
    const { box } = await session({ 'a.txt': 'main' }, async (agent, box) => {
      box.git('checkout', '-b', 'feature');
      box.commit({ 'a.txt': 'feature' });
      box.git('checkout', 'main');
      await agent.bash('git checkout feature');
    });
    expect(await rewindFiles(box, 2)).toMatchObject({ restored: [], kept: ['a.txt'] });
  });

  test('an ignored file that the agent brought into view is not taken for its own', async () => {
    const { box } = await session(
      { '.gitignore': 'data/\n', 'data/rows.csv': 'precious', 'data/more.csv': 'too' },
      (agent) => agent.bash('mv data/more.csv more.csv; : > .gitignore'),
    );
    await rewindFiles(box, 2);
    expect(['.gitignore', 'data/rows.csv', 'more.csv'].map(box.read)).toEqual(['data/\n', 'precious', 'too']);
  });

  test("what a command wrote before the user broke in is the session's", async () => {
    const { box } = await session({ 'a.txt': 'a' }, async (agent, box) => {
      await agent.send('PreToolUse', { tool_name: 'Bash', tool_input: { command: './slow' }, tool_use_id: 'slow' });
      box.write({ 'a.txt': 'half' });
      await agent.send('Interrupt');
    });
    expect(await rewindFiles(box, 2)).toMatchObject({ restored: ['a.txt'] });
  });

  test("what the user saved while a call waited for their no is the user's", async () => {
    const { box } = await session({ 'a.txt': 'a', 'b.txt': 'b' }, async (agent, box) => {
      await agent.write('b.txt', 'agent');
      await agent.send('PreToolUse', { tool_name: 'Bash', tool_input: { command: './risky' }, tool_use_id: 'asked' });
      box.write({ 'a.txt': 'mine' });
      await agent.send('Interrupt', { reason: 'permission_denied' });
    });
    expect(await rewindFiles(box, 2)).toMatchObject({ restored: ['b.txt'] });
    expect(box.read('a.txt')).toBe('mine');
  });
});

test('it lists what it cannot undo', async () => {
  const { box } = await session({ 'a.txt': 'a' }, async (agent, box) => {
    box.configure({ checkpoints: { maxFileMegabytes: 0.01 } });
    await agent.write('.env', 'A=1');
    await agent.bash('head -c 20000 /dev/zero | tee big.bin | wc -c');
    await agent.bash('git -c user.name=dev -c user.email=dev@example.com commit --allow-empty -m work');
    for (const command of ['git push origin main', 'npx prisma migrate deploy'])
      await agent.bash(command, () => ({ output: '' }));
  });
  const { cannotUndo, unprotected } = await rewindFiles(box, 2);
  expect(unprotected).toEqual(['.env', 'big.bin']);
  for (const deed of [/push.*step 5/, /migration.*step 6/, /commits? made since/])
    expect(cannotUndo.join('\n')).toMatch(deed);
  expect(['.env', 'big.bin'].every(box.exists)).toBe(true);
});

test('bad input is a clear error before anything changes', async () => {
  const { box, agent } = await session({ 'a.txt': 'a' }, (agent) => agent.write('a.txt', 'b'));
  const refused = async (cause: string, ...args: string[]) => {
    expect(await box.cli(['rewind', ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
    expect(box.read('a.txt')).toBe('b');
  };
  await refused('There is no step 9', '--yes', '--to', '9');
  await refused('whole number', '--yes', '--to', 'x');
  await refused('No session here is called "nope"', '--yes', '--session', 'nope');
  await refused('no open finding', '--yes');
  await refused('transcript is gone', '--yes', '--to', '2');
  box.write({ [agent.transcript]: '{"format":"of the future"}\n' });
  for (const step of ['1', '2']) await refused('shape that this version does not know', '--yes', '--to', step);
  await refused('--yes', '--files-only', '--to', '2');
  await agent.send('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'sleep 100' }, tool_use_id: 'open' });
  await refused('still at work', '--yes', '--files-only', '--to', '2');
  expect(await box.cli(['undo', '--yes'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('nothing to undo'),
  });
});

test('a command that changed more files than a journal lists goes back whole', async () => {
  const files = Object.fromEntries(Array.from({ length: 230 }, (_, n) => [`many/${n}.txt`, `${n}`]));
  const { box } = await session(files, (agent) => agent.bash('perl -pi -e s/^/x/ many/*'));
  expect((await rewindFiles(box, 2)).restored).toHaveLength(230);
  expect(box.git('status', '--short')).toBe('');
});

test('git applies the abandoned diff, for any two texts', () => {
  const box = sandbox();
  const lines = fc
    .array(fc.constantFrom('a\n', 'b\n', '\n', 'c\r\n', 'd'), { maxLength: 12 })
    .map((parts) => parts.join(''));
  const content = (text: string) => ({ bytes: Buffer.from(text), mode: '100644' });
  fc.assert(
    fc.property(lines, lines, lines, lines, (start, old, next, end) => {
      const [from, to] = [start + old + end, start + next + end];
      fc.pre(from !== to);
      box.write({ 'a.txt': from, '../a.diff': formatPatch([{ path: 'a.txt', from: content(from), to: content(to) }]) });
      box.git('apply', '--whitespace=nowarn', '../a.diff');
      expect(box.read('a.txt')).toBe(to);
    }),
  );
});

test('a rewind whose checkpoints are lost refuses, and changes nothing', async () => {
  const { box } = await session({ 'a.txt': 'a' }, async (agent) => {
    await agent.write('a.txt', 'b');
    await agent.write('new.txt', 'new');
  });
  rmSync(join(findProject(box.host).stateDir, 'checkpoints/objects'), { recursive: true });
  expect(await box.cli(['rewind', '--files-only', '--to', '2', '--yes'])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/checkpoint[\s\S]*--conversation-only/),
  });
  expect([box.read('a.txt'), box.read('new.txt')]).toEqual(['b', 'new']);
});

test('a prompt is cut where an older Claude Code gives its id to the transcript and not to the hook', async () => {
  const box = sandbox();
  const agent = claudeHooks(box);
  const rows = ['Look around', 'Change it'].map((content, n) => ({
    type: 'user',
    uuid: `row-${n}`,
    parentUuid: n ? 'row-0' : null,
    promptId: `prompt-${n}`,
    message: { role: 'user', content },
  }));
  for (const { message } of rows) {
    await agent.send('UserPromptSubmit', { prompt: message.content });
    await agent.send('Stop');
  }
  box.write({ [agent.transcript]: rows.map((row) => `${JSON.stringify(row)}\n`).join('') });
  const { session } = JSON.parse((await box.cli(['rewind', '--to', '2', '--yes', '--json'])).stdout);
  const copy = box.read(join(dirname(agent.transcript), `${session}.jsonl`));
  expect(JSON.parse(copy)).toEqual({ ...rows[0], sessionId: session });
});

test('--fresh merges every instruction into one calm brief', async () => {
  const { box, start } = await session({ 'a.txt': 'a' }, async (agent) => {
    await agent.write('a.txt', 'b');
    for (const prompt of ['Keep the port at 8080.', 'continue']) await agent.prompt(prompt);
  });
  const {
    prompt,
    resume,
    session: id,
  } = JSON.parse((await box.cli(['rewind', '--fresh', '--json', '-m', 'You idiot, use config.yaml.'])).stdout);
  expect(prompt).toMatch(/1\. Do the work\n2\. Keep the port at 8080\.\n\nUse config\.yaml\.\n\nFor reference/);
  expect(resume).toEqual(['claude', '--session-id', id, prompt]);
  expect(treeOf(box.root)).toEqual(start);
});

test('undo keeps edits made since, and goes further back each time', async () => {
  const { box } = await session({ 'a.txt': LINES, 'b.txt': 'b' }, async (agent) => {
    await agent.write('b.txt', 'agent');
    await agent.edit('a.txt', 'line 1\n', 'agent 1\n');
  });
  await rewindFiles(box, 3);
  expect(await rewindFiles(box, 2)).toMatchObject({ restored: ['b.txt'], conflicts: [] });
  box.write({ 'a.txt': LINES.replace('line 9', 'user 9') });
  await box.cli(['undo', '--yes']);
  expect(box.read('b.txt')).toBe('agent');
  await box.cli(['undo', '--yes']);
  expect(box.read('a.txt')).toBe(LINES.replace('line 9', 'user 9').replace('line 1\n', 'agent 1\n'));
});

test('killed halfway, a rewind loses nothing and undo recovers', async () => {
  const files = Object.fromEntries(Array.from({ length: 800 }, (_, n) => [`f${n}.txt`, `${n}\n`]));
  const { box } = await session(files, async (agent, box) => {
    box.configure({ checkpoints: { deadlineMs: 60_000 } });
    await agent.bash('for f in f*.txt; do echo more >> $f; done');
  });
  const end = treeOf(box.root);
  const { child, done } = box.start(process.execPath, [CLI, 'rewind', '--files-only', '--to', '2', '--yes']);
  const watcher = watch(box.root, (_, name) => name?.endsWith('.txt') && child.kill('SIGKILL'));
  await done;
  watcher.close();
  expect(treeOf(box.root)).not.toEqual(end);
  expect(await box.cli(['undo', '--yes'])).toMatchObject({ code: 0 });
  expect(treeOf(box.root)).toEqual(end);
});

test('for random edits by agent and user, rewind restores exactly, and rewind then undo is the identity', {
  timeout: 900_000,
}, async () => {
  const operation = fc.record({
    byUser: fc.nat(3).map((n) => n === 0),
    path: fc.constantFrom('a', 'é b', 'dir', 'dir/c', 'dir/sub/d'),
    kind: fc.constantFrom('write', 'write', 'delete', 'chmod', 'link'),
    bytes: fc.oneof(fc.uint8Array({ maxLength: 20 }), fc.constantFrom('one\r\n', 'two\n', '')),
    mode: fc.constantFrom(0o644, 0o755, 0o600, 0o750),
  });
  function perform(
    root: string,
    { byUser, path, kind, bytes, mode }: typeof operation extends fc.Arbitrary<infer T> ? T : never,
  ) {
    const full = join(root, byUser ? 'user' : 'agent', path);
    for (let folder = dirname(full); folder !== root; folder = dirname(folder)) {
      try {
        if (!lstatSync(folder).isDirectory()) rmSync(folder);
      } catch {}
    }
    mkdirSync(dirname(full), { recursive: true });
    const isFile = lstatSync(full, { throwIfNoEntry: false })?.isFile();
    if (kind === 'chmod' && isFile) return chmodSync(full, mode);
    if (kind !== 'write' || !isFile) rmSync(full, { recursive: true, force: true });
    if (kind === 'link') symlinkSync(`../target ${mode}`, full);
    if (kind === 'write') writeFileSync(full, bytes);
  }
  const part = (tree: Record<string, string>, owner: string) =>
    Object.entries(tree).filter(([path]) => path.startsWith(owner));

  const property = fc.asyncProperty(
    fc.array(operation, { minLength: 6, maxLength: 16 }),
    fc.nat(),
    async (operations, pick) => {
      const box = sandbox({ 'agent/a': 'start', 'agent/dir/c': 'c', 'user/a': 'mine' }, { repository: false });
      const hook = hooksInProcess(box);
      const beforeStep = [treeOf(box.root)];
      await hook({ hook_event_name: 'UserPromptSubmit', prompt: 'Work' });
      for (const [index, next] of operations.entries()) {
        const call = { tool_name: 'Bash', tool_input: { command: `./step ${index}` }, tool_use_id: `${index}` };
        if (!next.byUser) {
          beforeStep.push(treeOf(box.root));
          await hook({ hook_event_name: 'PreToolUse', ...call });
        }
        perform(box.root, next);
        if (!next.byUser) await hook({ hook_event_name: 'PostToolUse', ...call, tool_response: {} });
      }
      const [end, index] = [treeOf(box.root), pick % beforeStep.length];
      expect((await rewindFiles(box, index + 1)).conflicts).toEqual([]);
      expect(part(treeOf(box.root), 'agent')).toEqual(part(beforeStep[index], 'agent'));
      expect(part(treeOf(box.root), 'user')).toEqual(part(end, 'user'));
      await box.cli(['undo', '--yes']);
      expect(treeOf(box.root)).toEqual(end);
    },
  );
  await fc.assert(property, { numRuns: Math.ceil((fc.readConfigureGlobal().numRuns ?? 100) / 5) });
});
