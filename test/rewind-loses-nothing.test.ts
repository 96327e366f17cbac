import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { claudeHooks } from './support/claude-hooks.ts';
import { type Agent, hooksInProcess, LINES, rewindFiles, session, treeOf } from './support/rewinds.ts';
import { type Sandbox, sandbox } from './support/sandbox.ts';

const GIT = 'git -c user.name=dev -c user.email=dev@example.com';
const MINE = `${LINES}my own line\n`;
const during = (work: () => unknown) => async () => {
  await work();
  return { output: '' };
};

describe("the user's uncommitted work, put aside and brought back", () => {
  const WAYS = {
    'a stash': [`${GIT} stash -u`, 'git stash pop'],
    'a stash that is applied and then dropped': [`${GIT} stash -u`, 'git stash apply', 'git stash drop'],
    'a patch': ['git add -N .; git diff > ../p; git reset -q --hard', 'git apply ../p', 'rm ../p'],
  };
  const putAside = (aside: string, back: string[]) =>
    session({ 'a.txt': LINES, 'b.txt': 'b' }, async (agent, box) => {
      box.write({ 'a.txt': MINE, 'notes.txt': 'my notes\n' });
      await agent.bash(aside);
      await agent.write('b.txt', 'agent');
      for (const command of back) await agent.bash(command);
      await agent.edit('a.txt', 'line 1\n', 'agent 1\n');
    });

  test.each(Object.entries(WAYS))('stays when the cut lies between, with %s', async (_, [aside, ...back]) => {
    const { box } = await putAside(aside, back);
    const { kept, cannotUndo } = await rewindFiles(box, 3);
    expect(['a.txt', 'notes.txt', 'b.txt'].map(box.read)).toEqual([MINE, 'my notes\n', 'b']);
    expect(kept).toEqual(['a.txt', 'notes.txt']);
    expect(cannotUndo.join()).toContain('your uncommitted work');
  });

  test.each(Object.entries(WAYS))('is as it was when the cut lies before, with %s', async (_, [aside, ...back]) => {
    const { box } = await putAside(aside, back);
    expect((await rewindFiles(box, 2)).cannotUndo.join()).not.toContain('your uncommitted work');
    expect(['a.txt', 'notes.txt', 'b.txt'].map(box.read)).toEqual([MINE, 'my notes\n', 'b']);
  });

  test('stays where the agent popped a stash of their own', async () => {
    const { box } = await session({ 'a.txt': LINES }, async (agent, box) => {
      box.write({ 'a.txt': MINE });
      box.git('stash');
      await agent.bash(
        './tidy',
        during(() => box.git('stash', 'pop')),
      );
    });
    await rewindFiles(box, 2);
    expect(box.read('a.txt')).toBe(MINE);
  });

  test('goes where the stash still holds it', async () => {
    const { box } = await putAside(`${GIT} stash -u`, ['git stash apply']);
    await rewindFiles(box, 3);
    expect(box.git('status', '--short')).toBe('');
  });
});

describe('what the user saves while an edit is open', () => {
  const call = (box: Sandbox) => ({
    tool_name: 'Edit',
    tool_input: { file_path: join(box.root, 'a.txt'), old_string: 'line 1\n', new_string: 'agent 1\n' },
    tool_use_id: 'open',
  });
  test.each<[string, (agent: Agent, box: Sandbox) => Promise<unknown>]>([
    ['declined', (agent) => agent.send('Interrupt', { reason: 'permission_denied' })],
    [
      'failed',
      (agent, box) => agent.send('PostToolUseFailure', { ...call(box), error: 'The file has been modified.' }),
    ],
    ['abandoned', (agent) => agent.send('SessionStart', { source: 'resume' })],
    [
      'then applied',
      (agent, box) => {
        box.write({ 'a.txt': MINE.replace('line 1\n', 'agent 1\n') });
        return agent.send('PostToolUse', { ...call(box), tool_response: {} });
      },
    ],
  ])('stays where the edit is %s', async (_, end) => {
    const { box } = await session({ 'a.txt': LINES }, async (agent, box) => {
      await agent.send('PreToolUse', call(box));
      box.write({ 'a.txt': MINE });
      await end(agent, box);
    });
    expect(await rewindFiles(box, 2)).toMatchObject({ restored: [], kept: ['a.txt'] });
    expect(box.read('a.txt')).toContain('my own line');
  });

  test('is not what a formatter does to the edit', async () => {
    const { box, start } = await session({ 'a.txt': LINES }, async (agent, box) => {
      await agent.send('PreToolUse', call(box));
      box.write({ 'a.txt': LINES.replace('line 1\n', 'agent 1\n').replaceAll('\n', ';\r\n') });
      await agent.send('PostToolUse', { ...call(box), tool_response: {} });
    });
    await rewindFiles(box, 2);
    expect(treeOf(box.root)).toEqual(start);
  });
});

test('source that is saved during a test run stays, and what the tests wrote goes', async () => {
  const { box } = await session({ 'a.js': 'one();\n' }, (agent, box) =>
    agent.bash(
      'npm test',
      during(() => box.write({ 'a.js': 'one();\ntwo();\n', 'report.xml': '<ok/>' })),
    ),
  );
  expect(await rewindFiles(box, 2)).toMatchObject({ restored: ['report.xml'], kept: ['a.js'] });
});

describe('what came from a file that no checkpoint holds', () => {
  const project = async (commands: string[]) => {
    const box = sandbox({
      '.gitignore': 'data/\nlocal.cfg\n',
      'a.txt': 'a\n',
      'pack.sh': 'gzip -c data/d.csv > d.csv.gz; rm data/d.csv',
    });
    box.configure({ checkpoints: { maxFileMegabytes: 0.01 } });
    box.write({
      'data/d.csv': 'rows\n',
      'local.cfg': 'rows\n',
      'big.csv': 'rows\n'.repeat(9000),
      '../away.csv': 'rows\n',
    });
    const agent = claudeHooks(box, { approve: true });
    await agent.prompt('Do the work');
    for (const command of commands) await agent.bash(command);
    return box;
  };

  test.each([
    ['big.csv.gz', 'gzip big.csv'],
    ['big.tgz', 'tar czf big.tgz big.csv', 'rm big.csv'],
    ['data.tgz', 'tar czf data.tgz data && rm -r data'],
    ['local.cfg', ': > .gitignore; perl -pi -e s/r/R/ local.cfg'],
    ['d.csv', 'mv data/*.csv . && perl -pi -e s/r/R/ d.csv'],
    ['away.csv', 'mv ../away.csv . && perl -pi -e s/r/R/ away.csv'],
    ['a.txt', 'cat data/d.csv >> a.txt', 'rm data/d.csv'],
    ['d.json', `node -e "fs.writeFileSync('d.json', fs.readFileSync('data/d.csv')); fs.rmSync('data/d.csv')"`],
    ['d.csv.gz', 'sh pack.sh'],
  ])('%s stays after: %s', async (copy, ...commands) => {
    const box = await project(commands);
    const before = treeOf(box.root)[copy];
    expect((await rewindFiles(box, 2)).restored).not.toContain(copy);
    expect([before, treeOf(box.root)[copy]]).toEqual([expect.any(String), before]);
  });

  test.each([
    ['copy.csv', 'cp data/d.csv copy.csv'],
    ['big.csv.gz', 'gzip -k big.csv'],
    ['a.txt.gz', 'gzip a.txt'],
    ['a.txt', 'rm -r data; echo b >> a.txt'],
    ['a.txt', 'echo "echo b >> a.txt" > ../own.sh', 'sh ../own.sh', 'rm ../own.sh'],
  ])('%s goes back after: %s', async (path, ...commands) => {
    expect((await rewindFiles(await project(commands), 2)).restored).toContain(path);
  });
});

describe('another session', () => {
  test('in a nested worktree keeps its work', async () => {
    const { box } = await session({ 'a.txt': 'a' }, async (agent, box) => {
      box.git('worktree', 'add', '-q', 'trees/f', '-b', 'f');
      const root = join(box.root, 'trees/f');
      const other = claudeHooks({ ...box, root }, { session: 'other' });
      await agent.bash(
        './job',
        during(async () => {
          await other.bash(
            './theirs',
            during(() => box.write({ 'trees/f/a.txt': 'other' })),
          );
          box.write({ 'a.txt': 'agent' });
        }),
      );
    });
    expect(await rewindFiles(box, 2)).toMatchObject({ restored: ['a.txt'], kept: ['trees/f/a.txt'] });
  });

  test.each([
    ['a script', './generate &', ['b/named.txt']],
    ['a server', 'npm run dev &', ['a.txt', 'b/named.txt']],
  ])('with %s in the background leaves these to go back: %s', async (_, command, restored) => {
    const { box } = await session({ 'a.txt': 'a', 'b/named.txt': 'b' }, async (agent, box) => {
      const other = claudeHooks(box, { session: 'other' });
      await other.bash(command, () => ({ output: '' }));
      await other.send('SessionEnd');
      await agent.bash(
        './job; perl -pi -e s/b/c/ b/*.txt',
        during(() => box.write({ 'a.txt': 'who', 'b/named.txt': 'c' })),
      );
    });
    expect((await rewindFiles(box, 2, '--session', 'session-1')).restored).toEqual(restored);
  });
});

test.each(['git checkout src', 'git checkout README', 'git checkout -f main', 'git switch -f other'])(
  'edits that %s discarded come back',
  async (command) => {
    const { box } = await session({ 'src/a.txt': 'a', README: 'hi' }, async (agent, box) => {
      box.git('branch', 'other');
      box.write({ 'src/a.txt': 'staged' });
      box.git('add', 'src');
      box.write({ 'src/a.txt': 'mine', README: 'mine' });
      await agent.bash(command);
    });
    await rewindFiles(box, 2);
    expect(['src/a.txt', 'README'].map(box.read)).toEqual(['mine', 'mine']);
  },
);

test('a step whose checkpoint was missed goes back by the times of its files', async () => {
  const { box } = await session({ 'a.txt': 'a', 'b.txt': 'b', 'gone.txt': 'x' }, async (agent, box) => {
    const busy = () =>
      join(
        box.host.stateDir,
        'projects',
        readdirSync(join(box.host.stateDir, 'projects'))[0],
        'checkpoints/catching-up',
      );
    await agent.bash(
      './big',
      during(() => {
        box.write({ 'a.txt': 'agent', 'new.txt': 'agent', [busy()]: String(process.pid) });
        rmSync(join(box.root, 'gone.txt'));
      }),
    );
    rmSync(busy());
    box.write({ 'b.txt': 'mine' });
  });
  expect(await rewindFiles(box, 2)).toMatchObject({
    restored: ['a.txt', 'gone.txt', 'new.txt'],
    kept: ['b.txt'],
    cannotUndo: [],
  });
});

test("whatever the agent does with git and files, a rewind leaves each of the user's lines in the tree or in git", {
  timeout: 900_000,
}, async () => {
  const COMMANDS = [
    `${GIT} stash`,
    `${GIT} stash -u`,
    'git stash pop',
    'git stash apply && git stash drop',
    `${GIT} commit -qam work`,
    'git checkout .',
    'git checkout -q other',
    'git diff > ../patch; git checkout .',
    'git apply ../patch && rm ../patch',
    'perl -0pi -e "s/^/agent\\n/" a.txt',
    'echo agent > made.txt',
    'gzip big.txt',
    'mv data/d.txt d.txt && perl -0pi -e "s/^/agent\\n/" d.txt',
    ': > .gitignore; perl -0pi -e "s/^/agent\\n/" data/d.txt',
    'mv notes.txt ../',
    'mv ../notes.txt .',
  ];
  const USER = ['saves', 'stashes', 'saves during a declined edit', 'has another session write'];
  const move = fc.oneof({ weight: 3, arbitrary: fc.constantFrom(...COMMANDS) }, fc.constantFrom(...USER));

  function usersLines(box: Sandbox) {
    const inTree = Object.keys(treeOf(box.root)).map((path) => {
      const bytes = readFileSync(join(box.root, path));
      return path.endsWith('.gz') ? gunzipSync(bytes) : bytes;
    });
    const stashes = box.git('stash', 'list', '--format=%H').split('\n').filter(Boolean);
    const inGit = box.git('log', '-p', '-m', '--all', ...stashes);
    return new Set([...inTree, inGit].join('\n').match(/user \d+/g));
  }

  const property = fc.asyncProperty(fc.array(move, { minLength: 4, maxLength: 9 }), fc.nat(), async (moves, pick) => {
    const box = sandbox({ '.gitignore': 'data/\n', 'a.txt': LINES });
    box.git('branch', 'other');
    box.write({
      'a.txt': `${LINES}user 100\n`,
      'notes.txt': 'user 101\n',
      'data/d.txt': 'user 102\n',
      'big.txt': `user 103\n${' '.repeat(20_000)}`,
    });
    box.configure({ checkpoints: { maxFileMegabytes: 0.01 } });
    const hook = hooksInProcess(box);
    let steps = 1;
    async function call(send: typeof hook, tool: object, work: () => unknown, ending = 'PostToolUse') {
      const fields = { ...tool, tool_use_id: `${send === hook ? ++steps : -steps}` };
      await send({ hook_event_name: 'PreToolUse', ...fields });
      await work();
      await send({ hook_event_name: ending, ...fields, tool_response: {}, reason: 'permission_denied' });
    }
    await hook({ hook_event_name: 'UserPromptSubmit', prompt: 'Work' });
    for (const [index, next] of moves.entries()) {
      const save = () => appendFileSync(join(box.root, 'a.txt'), `user ${index}\n`);
      const bash = (command: string) => ({ tool_name: 'Bash', tool_input: { command } });
      const edit = { tool_name: 'Edit', tool_input: { file_path: 'a.txt', old_string: 'line 1', new_string: 'x' } };
      if (next === USER[0]) save();
      else if (next === USER[1]) await box.run('sh', ['-c', `${GIT} stash`]);
      else if (next === USER[2]) await call(hook, edit, save, 'Interrupt');
      else if (next === USER[3])
        await call(hook, bash('./job'), () => call(hooksInProcess(box, 'other'), bash('./theirs'), save));
      else await call(hook, bash(next), () => box.run('sh', ['-c', next]));
    }
    const [had, end] = [usersLines(box), treeOf(box.root)];
    await rewindFiles(box, 1 + (pick % steps), '--session', 's');
    const has = usersLines(box);
    expect([...had].filter((line) => !has.has(line))).toEqual([]);
    await box.cli(['undo', '--yes']);
    expect(treeOf(box.root)).toEqual(end);
  });
  await fc.assert(property, { numRuns: Math.ceil((fc.readConfigureGlobal().numRuns ?? 100) / 5) });
});
