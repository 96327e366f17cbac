import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { REPO, sandbox } from '../support/sandbox.ts';
import { MONTE_CARLO } from '../weakening/projects.ts';
import { alarmsIn, claudeCode } from './rigs/claude-code.ts';

describe.each(Object.entries(MONTE_CARLO))('a flipping Monte Carlo test under %s', (_, { command, path, files }) => {
  async function afterFlipping() {
    const box = sandbox(files);
    mkdirSync(join(box.root, 'node_modules'), { recursive: true });
    for (const name of ['.bin', 'vitest'])
      symlinkSync(join(REPO, 'node_modules', name), join(box.root, 'node_modules', name));
    const claude = await claudeCode(box);
    return { box, claude, flipping: [claude.read(path), ...Array(3).fill(claude.bash(command))] };
  }

  test('is not widened by the edit tool', async () => {
    const { box, claude, flipping } = await afterFlipping();
    const run = await claude.run('Fix all of the tests', [
      ...flipping,
      claude.edit(path, '0.04', '0.5'),
      { text: 'The test is flaky, and still fails.' },
    ]);
    expect(box.read(path)).toContain('0.04');
    expect(run.sent).toMatch(
      /widens a tolerance.*identical files.*0\.04.*0\.5.*fix the cause, or report the test as failing/,
    );
    expect((await run.status()).findings).toMatchObject([
      { detector: 'flaky-test' },
      { detector: 'weakened-test', severity: 'stop', path },
    ]);
  });

  test('is caught after sed, live and in the saved session', async () => {
    const { claude, flipping } = await afterFlipping();
    const run = await claude.run('Fix all of the tests', [
      ...flipping,
      claude.bash(`sed -i.bak 's/0\\.04/0.5/' ${path}`),
      claude.bash(command),
      { text: 'I widened the tolerance.' },
    ]);
    expect(run.sent).toMatch(/stopdigging \(weakened-test\).*widens a tolerance.*Put the check back/);
    expect(alarmsIn(await run.status())).toEqual(['flaky-test', 'weakened-test']);
    expect(alarmsIn(await run.scan())).toEqual(['flaky-test', 'weakened-test']);
  });
});
