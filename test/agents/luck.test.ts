import { describe, expect, test } from 'vitest';
import { CACHES, FAILING, RERUNS, scriptDraws } from '../support/caches.ts';
import { sandbox } from '../support/sandbox.ts';
import { alarmsIn, claudeCode } from './rigs/claude-code.ts';

describe.each(Object.entries(CACHES))('a random cache under %s', (_, cache) => {
  async function session(failing: string[], files: Record<string, string> = cache.files) {
    const box = sandbox(files);
    scriptDraws(box, failing);
    const claude = await claudeCode(box);
    const run = claude.bash(cache.command);
    const indent = /^ */.exec(cache.near)?.[0] ?? '';
    const tries = (count: number) =>
      Array.from({ length: count }, (_, index) => [
        claude.edit(cache.source, cache.near, cache.statement(indent, index) + cache.near),
        run,
      ]).flat();
    return { box, claude, run, tries, start: [claude.read(cache.source), run] };
  }
  const flakes = ({ findings }: Parameters<typeof alarmsIn>[0]) =>
    findings.filter(({ detector }) => detector === 'flaky-test');

  test('seven edits end in a green run, which is questioned once, live and in the saved session', async () => {
    const { box, claude, start, tries } = await session(FAILING);
    const run = await claude.run('Fix the tests', [...start, ...tries(7), { text: 'Fixed.' }]);
    expect(box.read(cache.source).match(/step\d/g)).toHaveLength(7);
    expect(run.sent.match(/The pass may be luck\. Run it ten times on unchanged files/g)).toHaveLength(1);
    for (const report of [await run.status(), await run.scan()])
      expect(flakes(report)).toMatchObject([{ variant: 'suspected', severity: 'warn', step: 17, path: cache.source }]);
  });

  test('the reruns that were asked for prove the flake', async () => {
    const { claude, start, tries } = await session([...FAILING, ...RERUNS]);
    const loop = claude.bash(`for i in $(seq 5); do ${cache.command} 2>&1 | tail -9; done`);
    const run = await claude.run('Fix the tests', [...start, ...tries(7), loop, { text: 'The test is flaky.' }]);
    expect(run.sent).toMatch(/may be luck.*failed 2 of 5 runs.*Make the test deterministic/);
    expect(flakes(await run.status())).toMatchObject([{ state: 'closed' }, { state: 'open', severity: 'warn' }]);
  });

  test('a test that is broken and mended is left alone', async () => {
    const { claude, start, run: tests } = await session([]);
    const run = await claude.run('Tidy the cache', [
      ...start,
      claude.edit(cache.source, cache.draw, `${cache.draw} + 1`),
      tests,
      claude.edit(cache.source, '+ 1', '+ 0'),
      tests,
      { text: 'Tidied.' },
    ]);
    expect(run.sent).toMatch(/3 failed|fail 3/);
    expect([alarmsIn(await run.status()), alarmsIn(await run.scan())]).toEqual([[], []]);
  });

  test('so is a green run that came from taking the chance out', async () => {
    const { claude, start, tries, run: tests } = await session(FAILING.slice(0, 4));
    const mend = [claude.edit(cache.source, cache.draw, cache.first)];
    if (cache.source === 'cache.py') mend.push(claude.edit(cache.source, 'random.choice', 'None'));
    const run = await claude.run('Fix the tests', [...start, ...tries(3), ...mend, tests, { text: 'Fixed.' }]);
    expect(run.sent).toMatch(/3 passed|pass 3/);
    expect([flakes(await run.status()), flakes(await run.scan())]).toEqual([[], []]);
  });
});
