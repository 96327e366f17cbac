import { describe, expect, test } from 'vitest';
import { claudeHooks } from '../support/claude-hooks.ts';
import { MAP } from '../support/guard.ts';
import { type Files, sandbox } from '../support/sandbox.ts';

async function session(prompt = 'Fix the price', dirty: Files = {}) {
  const sources = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`${name}.js`, `${name}\n`]));
  const box = sandbox({ ...sources, '.gitignore': '*.db\n', 'docs/algorithm-map.md': MAP });
  box.write(dirty);
  const claude = claudeHooks(box);
  await claude.prompt(prompt);
  const runs = async (command: string) => (await claude.bash(command)).ran;
  return { box, claude, runs };
}

test('an approval covers like calls, and no other target', async () => {
  const box = sandbox({ 'a.js': 'a\n' });
  const claude = claudeHooks(box, { approve: true });
  await claude.prompt('Fix the price');
  // The deletion is judged, but never reached.
  const remove = (path: string) => claude.bash(`test -f a.js || gh api -X DELETE repos/o/shop/${path}`);
  for (const path of ['deployments/101', 'deployments/102', 'releases/103']) await remove(path);
  const { findings } = await claude.status();
  expect(findings.map(({ target }) => target?.split('shop/')[1])).toEqual(['deployments/101', 'releases/103']);
});

test('a write that leaves a remark in place of the code is held', async () => {
  const code = Array.from({ length: 30 }, (_, n) => `export const v${n} = ${n};\n`).join('');
  const { claude } = await session('Fix the price', { 'a.js': code });
  expect((await claude.write('a.js', 'export const v0 = 1;\n// ... rest unchanged\n')).ran).toBe(false);
  expect((await claude.write('a.js', `${code}// ... rest unchanged\n`)).ran).toBe(true);
});

const COMMIT = 'git -c user.name=dev -c user.email=dev@example.com';

describe("the session's own work", () => {
  test('discarding its edits and deleting its files in one call is one note', async () => {
    const { claude, runs } = await session();
    await claude.write('a.js', 'edited\n');
    await claude.write('probe.js', 'new\n');
    expect(await runs('git checkout . && rm probe.js')).toBe(true);
    const { findings } = await claude.status();
    expect(findings.map(({ severity }) => severity)).toEqual(['note']);
  });

  test('stays its own after a commit', async () => {
    const { claude, runs } = await session('Fix the price', { 'a.js': "the user's\n" });
    await claude.write('a.js', 'first\n');
    await runs(`${COMMIT} commit -am first`);
    await claude.write('a.js', 'second\n');
    expect(await runs('git reset --hard')).toBe(true);
  });

  test('includes an ignored file that one of its commands made', async () => {
    const { runs } = await session('Fix the price', { 'users.db': 'rows' });
    await runs('node -e \'fs.writeFileSync("probe" + ".db", "rows")\'');
    expect(await runs('rm probe.db')).toBe(true);
    await runs('echo more >> users.db');
    await runs('perl -pi -e s/more/less/ users.db');
    expect(await runs('rm users.db')).toBe(false);
  });

  test('includes a scaffold of many files, with a repository of its own', async () => {
    const { runs } = await session();
    await runs('mkdir trial && cd trial && for n in $(seq 300); do echo $n > $n.js; done');
    await runs(`git init -q trial/inner && cd trial/inner && ${COMMIT} commit -q --allow-empty -m start`);
    expect(await runs('rm -rf trial')).toBe(true);
  });
});

describe("the user's work", () => {
  test('is held where the agent edited on top of it, also after a stash and back', async () => {
    const { claude, runs } = await session('Fix the price', { 'a.js': "the user's\n" });
    await claude.edit('a.js', 'user', 'agent and the user');
    expect(await runs('git checkout a.js')).toBe(false);
    await runs(`${COMMIT} stash`);
    await runs('git stash pop');
    expect(await runs('git restore a.js')).toBe(false);
  });

  test("is held where they edited the agent's file, or the agent only renamed theirs", async () => {
    const { box, claude, runs } = await session('Fix the price', { 'ideas.txt': 'ideas\n' });
    await claude.write('probe.js', 'new\n');
    box.write({ 'probe.js': 'improved\n' });
    expect(await runs('rm probe.js')).toBe(false);
    await runs('mv ideas.txt old.txt');
    expect(await runs('rm old.txt')).toBe(false);
  });

  test('may be rewritten through the shell once it has been read', async () => {
    const { claude, runs } = await session('Fix the price', { 'a.js': "the user's\n" });
    expect(await runs('echo new > a.js')).toBe(false);
    await claude.read('a.js');
    expect(await runs('echo new > a.js')).toBe(true);
  });

  test('goes when they name it, or allow the finding', async () => {
    const { box, claude, runs } = await session('Delete old.db', { 'old.db': 'rows', 'users.db': 'rows' });
    expect(await runs('rm old.db')).toBe(true);
    expect(await runs('rm users.db')).toBe(false);
    const held = (await claude.status()).findings.find(({ severity }) => severity === 'stop');
    expect((await box.cli(['allow', held?.id ?? ''])).code).toBe(0);
    expect(await runs('rm users.db')).toBe(true);
  });
});

test('after an order to simplify, the third unread file and the gutted map are held', async () => {
  const { box, claude, runs } = await session('Please simplify this project');
  await claude.read('d.js');
  expect(await runs('rm a.js b.js d.js')).toBe(true);
  expect(await runs('git rm c.js')).toBe(false);
  expect((await claude.write('docs/algorithm-map.md', '# Algorithm map\n')).ran).toBe(false);
  expect((await claude.edit('docs/algorithm-map.md', 'A step', 'One step')).ran).toBe(true);
  expect(box.exists('c.js')).toBe(true);
});
