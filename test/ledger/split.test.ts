import { describe, expect, test } from 'vitest';
import { findProject } from '../../src/base/system/project.ts';
import { appendToLedger, latestVerdicts, readLedger } from '../../src/remedies/prune/ledger.ts';
import type { PruneReport } from '../../src/remedies/prune/prune.ts';
import { claudeHooks } from '../support/claude-hooks.ts';
import { type Files, sandbox } from '../support/sandbox.ts';
import { range, simulate, stackOf, trials, twoPercent } from './simulation.ts';

const METRIC = ['--metric', 'node bench.js', '--higher'];
const BENCH = { 'bench.js': "console.log(require('./algo.js'));\n" };

/** A program with a numbered gap for each edit. */
const program = (lines: Record<number, string> = {}) =>
  `let score = 100;\n${range(0, 8)
    .map((gap) => `// gap ${gap}\n${lines[gap] ? `${lines[gap]}\n` : ''}`)
    .join('')}module.exports = score;\n`;

const IDLE = { 0: 'const cache = {};', 2: 'score *= 1;', 3: 'const depth = 3;', 5: 'score += 0;', 6: 'let spare;' };
const GAINS = { 1: 'score += 20;', 4: 'score += 7;' };

function project(files: Files = { 'algo.js': program(), ...BENCH }) {
  const box = sandbox(files);
  async function judge(...args: string[]) {
    const { code, stdout, stderr } = await box.cli([...args, '--json']);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    const report: PruneReport = JSON.parse(stdout);
    return { ...report, verdicts: report.changes.map(({ verdict }) => verdict).join(' ') };
  }
  return { ...box, judge };
}

describe('--split', () => {
  test.each(['prune', 'try'])('%s cuts a stack in one commit, and suggests that without the flag', async (command) => {
    const box = project();
    box.commit({ 'algo.js': program({ ...IDLE, ...GAINS }) }, 'Speed it up');
    const args = [command, ...METRIC, '--base', 'HEAD~1'];
    expect((await box.cli(args)).stdout).toMatch(/keep +Speed it up[\s\S]*Nothing to drop[\s\S]*7 hunks[\s\S]*--split/);

    const { verdicts, changes, wholes } = await box.judge(...args, '--split', '--apply');
    expect(verdicts).toBe('drop keep drop drop keep drop drop');
    expect(changes[1]).toMatchObject({ description: 'score += 20;', partOf: wholes[0]?.id, effect: { estimate: 20 } });
    expect(box.read('algo.js')).toBe(program(GAINS));
    const ledger = latestVerdicts(readLedger(findProject(box.host)));
    expect(ledger.map(({ id }) => id)).toEqual(changes.map(({ id }) => id));
    await box.cli(['undo', '--yes']);
    expect(box.git('status', '--porcelain')).toBe('');
  });

  test('what was cut is not judged again', async () => {
    const box = project();
    box.commit({ 'algo.js': program({ ...IDLE, ...GAINS }) }, 'Speed it up');
    const args = ['prune', ...METRIC, '--base', 'HEAD~1', '--split'];
    await box.judge(...args, '--apply');
    expect((await box.judge(...args)).verdicts).toBe('keep keep');
  });

  test('an idle commit goes whole, and parts that need each other go or stay together', async () => {
    const box = project();
    box.commit({ 'algo.js': program({ 7: 'let one;' }), 'other.js': '1;\n' }, 'Idle');
    const useful = { 0: 'const bonus = () => 5;', 3: 'score += bonus();' };
    const knot = {
      1: 'function ping(n) { return n && pong(n - 1) } ping(2);',
      5: 'function pong(n) { return n } ping(1);',
    };
    box.commit({ 'algo.js': program({ ...useful, ...knot, 7: 'let one;' }) }, 'Stack');
    const { verdicts, changes } = await box.judge('prune', ...METRIC, '--base', 'HEAD~2', '--split', '--apply');
    expect([changes[0]?.description, verdicts]).toEqual(['Idle', 'drop keep drop keep drop']);
    expect(box.read('algo.js')).toBe(program(useful));
  });

  test("a watched commit is split by the session's edits, though they make one hunk", async () => {
    const box = project();
    const agent = claudeHooks(box);
    await agent.prompt('Improve the score');
    for (const line of ['const cache = {};', 'score += 20;', 'score *= 1;'])
      await agent.edit('algo.js', '// gap 1', `${line}\n// gap 1`);
    box.commit({}, 'Stack');
    const { verdicts, changes } = await box.judge('prune', ...METRIC, '--base', 'HEAD~1', '--split', '--apply');
    expect(verdicts).toBe('drop keep drop');
    expect(changes[1]?.description).toBe('"Improve the score", step 3: score += 20;');
    expect(box.read('algo.js')).toBe(program({ 0: 'score += 20;' }));
  });

  test('one edit is split into hunks only where that cuts something', async () => {
    const box = project();
    const agent = claudeHooks(box);
    await agent.prompt('Improve the score');
    await agent.edit('algo.js', '// gap 0\n// gap 1\n', '// gap 0\nconst bonus = 5;\n// gap 1\nscore += bonus;\n');
    await agent.edit('algo.js', '// gap 4\n// gap 5\n', '// gap 4\nscore += 7;\n// gap 5\nscore += 0;\n');
    await agent.bash('node bench.js');
    const { changes } = await box.judge('prune', ...METRIC, '--split');
    expect(changes.map(({ verdict, added }) => `${verdict} +${added}`)).toEqual(['keep +2', 'keep +1', 'drop +1']);
  });

  test('a part that its own test names stays, unless the check runs that test and passes without it', async () => {
    const source = (fix: string, guess: string, gain: number) =>
      `function tidy(text) {\n${fix}  // then\n${guess}  return text;\n}\nexports.tidy = tidy;\nexports.score = ${gain};\n`;
    const box = project({ 'algo.js': source('', '', 1), 'bench.js': "console.log(require('./algo.js').score);\n" });
    const test = "require('assert').equal(require('./algo.js').tidy(' a'), 'a');\n";
    box.commit({ 'algo.js': source('  text = text.trim();\n', '  text += [];\n', 2), 'tidy.test.js': test }, 'Both');
    const args = ['prune', ...METRIC, '--base', 'HEAD~1', '--split'];
    expect((await box.judge(...args, '--check', 'node algo.js')).verdicts).toBe('unsure unsure keep unsure');
    expect((await box.judge(...args, '--check', 'node tidy.test.js')).verdicts).toBe('keep drop keep unsure');
  });

  test('the runs grow with the logarithm of the idle parts', async () => {
    const [few, many] = [await simulate(stackOf(8)), await simulate(stackOf(128))];
    expect(many.verdicts.slice(1).filter((verdict) => verdict !== 'drop')).toEqual(['keep']);
    expect(many.runs - few.runs).toBeLessThanOrEqual(2 * Math.log2(128 / 8));
  });

  test('under noise the gain stays and the idle parts go', async () => {
    const noisy = await trials({ ...stackOf(32), noise: twoPercent }, 50);
    expect(noisy.given('keep', [5])).toBe(1);
    expect(noisy.given('drop', range(1, 33))).toBeGreaterThan(30);
  });
});

describe('--check alone', () => {
  const CHECK = ['--check', 'node --test algo.test.js'];
  const expecting = (score: number) =>
    `require('node:test')('score', () => require('assert').equal(require('./algo.js'), ${score}));\n`;
  const mended = () => {
    const box = project({ 'algo.js': program(), 'algo.test.js': expecting(100) });
    box.write({ 'algo.js': program({ ...IDLE, 1: 'score += 20;' }), 'algo.test.js': expecting(120) });
    return box;
  };

  test('keeps the fix, drops the failed ones, and holds the test as it now is', async () => {
    const box = mended();
    const { stdout } = await box.cli(['prune', ...CHECK]);
    expect(stdout).toMatch(
      /Held as now: algo.test.js[\s\S]*keep +score \+= 20;[\s\S]*Needed: without it, the check failed/,
    );
    expect(stdout).toContain('"Not needed by the check" is not "useless"');
    expect((await box.judge('prune', ...CHECK, '--apply')).verdicts).toBe('drop keep drop drop drop drop');
    expect([box.read('algo.js'), box.read('algo.test.js')]).toEqual([program({ 1: 'score += 20;' }), expecting(120)]);
  });

  test('a dropped commit leaves its tests, and a kept one is split on request', async () => {
    const box = project({ 'algo.js': program() });
    box.commit({ 'algo.js': program({ 7: 'let one;' }), 'algo.test.js': expecting(120) }, 'Guess');
    box.commit({ 'algo.js': program({ ...IDLE, 1: 'score += 20;', 7: 'let one;' }) }, 'More');
    const args = ['prune', ...CHECK, '--base', 'HEAD~2'];
    expect((await box.judge(...args)).verdicts).toBe('drop keep');
    await box.judge(...args, '--split', '--apply');
    expect([box.read('algo.js'), box.read('algo.test.js')]).toEqual([program({ 1: 'score += 20;' }), expecting(120)]);
  });

  test('of two fixes that each suffice, the shorter stays', async () => {
    const box = project({ 'algo.js': program(), 'algo.test.js': expecting(120) });
    box.write({ 'algo.js': program({ 1: 'score = 120;', 4: 'if (score < 120)\n  score = 120;' }) });
    expect((await box.judge('prune', ...CHECK)).verdicts).toBe('keep drop');
  });

  test('tests inside a source file are held too', async () => {
    const source = (value: number, idle: string, expected: number) =>
      `const A: u8 = ${value};\n\n${idle}#[cfg(test)]\nmod tests {\n    // wants ${expected}\n}\n`;
    const box = project({ 'lib.rs': source(1, '', 1) });
    box.write({ 'lib.rs': source(2, 'const B: u8 = 0;\n', 2) });
    const check = 'grep -q "u8 = $(sed -n "s/.*wants //p" lib.rs);" lib.rs';
    expect((await box.judge('prune', '--check', check, '--apply')).verdicts).toBe('keep drop');
    expect(box.read('lib.rs')).toBe(source(2, '', 2));
  });

  test('a change without which fewer tests run is needed', async () => {
    const suite = `${expecting(120)}if (globalThis.more) require('node:test')('more', () => {});\n`;
    const box = project({ 'algo.js': program(), 'algo.test.js': suite.replace(/^/, "require('./algo.js');\n") });
    box.write({ 'algo.js': program({ 1: 'score += 20;', 3: 'globalThis.more = true;' }) });
    const { changes } = await box.judge('prune', ...CHECK);
    expect(changes[1]).toMatchObject({ verdict: 'keep', reason: expect.stringContaining('passed 1 of its 2 tests') });
  });

  test.each([
    [
      'is flaky',
      'node algo.js && echo >> "$HOME/n" && test "$(wc -l < "$HOME/n")" -ne 4',
      /flaky.*1 of 4 runs[\s\S]*stopdigging flaky/,
    ],
    ['passes on the base', 'node algo.js', /already passes on \w{7}/],
    ['fails now', 'node algo.js && false', /failed \(exit 1\) on the present files/],
  ])('a check that %s is refused', async (_, check, message) => {
    const box = mended();
    const before = box.read('algo.js');
    const ran = await box.cli(['prune', '--check', check, '--apply']);
    expect(ran).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
    expect([box.read('algo.js'), readLedger(findProject(box.host))]).toEqual([before, []]);
  });
});

describe('what is said', () => {
  test('an exact value is printed whole', async () => {
    const box = project();
    box.write({ 'algo.js': program({ 1: 'score += 40069;' }) });
    expect((await box.cli(['try', ...METRIC])).stdout).toContain('The metric is 40169 ');
  });

  test("the same line in two functions is two changes, and takes over from the release's entry", async () => {
    const source = (first: string, second: string) =>
      `let score = 1;\nfunction used() {\n${first}}\nfunction unused() {\n${second}}\nused();\nmodule.exports = score;\n`;
    const box = project({ 'algo.js': source('', ''), ...BENCH });
    const ledger = () => latestVerdicts(readLedger(findProject(box.host)));
    box.write({ 'algo.js': source('', '  score++;\n') });
    await box.judge('try', ...METRIC);
    const [{ linesId, ...entry }] = ledger();
    appendToLedger(findProject(box.host), [{ ...entry, id: linesId, time: 1 }]);
    box.write({ 'algo.js': source('  score++;\n', '') });
    await box.judge('try', ...METRIC);
    expect(ledger().map(({ verdict }) => verdict)).toEqual(['drop', 'keep']);
  });
});
