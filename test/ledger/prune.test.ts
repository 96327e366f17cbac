import { appendFileSync, chmodSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { findProject } from '../../src/base/system/project.ts';
import { readLedger } from '../../src/remedies/prune/ledger.ts';
import type { PruneReport } from '../../src/remedies/prune/prune.ts';
import { claudeHooks } from '../support/claude-hooks.ts';
import { CLI, type Files, sandbox } from '../support/sandbox.ts';

const ALGORITHM = 'let score = 100;\nconst a = 0;\nconst b = 0;\nconst c = 0;\nmodule.exports = score + a + b;\n';
const BENCH =
  "require('fs').appendFileSync(process.env.HOME + '/runs', '.');\nconsole.log('score', require('./algo.js'));\n";
const METRIC = ['--metric', 'node bench.js', '--higher'];

function project(files: Files = {}) {
  const box = sandbox({ 'algo.js': ALGORITHM, 'bench.js': BENCH, ...files });
  const edited = (old: string, text: string) => ({ 'algo.js': box.read('algo.js').replace(old, text) });
  async function judge(command: string, ...args: string[]) {
    const { code, stdout, stderr } = await box.cli([
      command,
      ...(args.includes('--metric') ? [] : METRIC),
      '--json',
      ...args,
    ]);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    const report: PruneReport = JSON.parse(stdout);
    return { ...report, verdicts: report.changes.map(({ verdict }) => verdict).join(' ') };
  }
  const runs = () => (box.exists('../home/runs') ? box.read('../home/runs').length : 0);
  return { ...box, edited, judge, runs };
}

describe('prune', () => {
  test('finds 2 gains among 22 commits under noise; --apply cuts the rest, and undo puts it back', async () => {
    const box = sandbox({
      'gain.awk': 'function gain(score) {\n  return score\n}\n',
      // Seeded by the number of runs so far, so that the test is the same every time.
      'bench.sh': 'echo >> "$HOME/runs"\nawk -v seed="$(wc -l < "$HOME/runs")" -f gain.awk -f bench.awk\n',
      'bench.awk': [
        'function uniform() { state = (state * state * 7 + state * 3 + seed * 131 + 11) % 1000003; return state / 1000003 }',
        'BEGIN { for (i = 0; i < 20; i++) uniform(); for (i = 0; i < 12; i++) sum += uniform(); print gain(100) * (1 + 0.02 * (sum - 6)) }\n',
      ].join('\n'),
    });
    const isGain = (index: number) => index === 5 || index === 16;
    for (let index = 0; index < 22; index++) {
      const line = isGain(index) ? `  score *= 1.1 # ${index}\n` : `  unused${index} = 1\n`;
      box.commit({ 'gain.awk': box.read('gain.awk').replace('  return', `${line}  return`) }, `idea ${index}`);
    }
    const [tower, head] = [box.read('gain.awk'), box.git('rev-parse', 'HEAD')];
    const args = ['prune', '--metric', 'sh bench.sh', '--higher', '--base', 'HEAD~22'];

    const { changes }: PruneReport = JSON.parse((await box.cli([...args, '--json'])).stdout);
    expect(changes.map(({ verdict }) => verdict)).toEqual(changes.map((_, index) => (isGain(index) ? 'keep' : 'drop')));
    expect(changes[5]).toMatchObject({ description: 'idea 5', files: ['gain.awk'], added: 1, removed: 0 });
    expect(box.git('status', '--porcelain')).toBe('');
    const runs = box.read('../home/runs').length;
    expect(runs).toBeLessThanOrEqual(300);

    const { stdout } = await box.cli([...args, '--apply']);
    expect(stdout).toMatch(/Effect of each change[\s\S]*●[\s\S]*Removed 20 changes/);
    expect(box.read('../home/runs').length, 'the preview is what is applied').toBe(runs);
    expect(box.read('gain.awk')).toBe(tower.replace(/ {2}unused.*\n/g, ''));
    expect([box.git('rev-parse', 'HEAD'), box.git('diff', '--cached')]).toEqual([head, '']);
    expect(readLedger(findProject(box.host))).toHaveLength(22);
    await box.cli(['undo', '--yes']);
    expect(box.read('gain.awk')).toBe(tower);
  });

  test('takes commits, hunks and untracked files, and never drops what is not code', async () => {
    const box = project();
    box.git('checkout', '-b', 'work');
    box.commit(box.edited('a = 0', 'a = 10'), 'Raise a');
    box.commit({ 'README.md': 'About\n' }, 'Explain');
    box.write({ ...box.edited('b = 0;\nconst c = 0', 'b = -5;\nconst c = 1'), 'unused.js': '1;\n', '.env': 'A=1\n' });
    chmodSync(join(box.root, 'algo.js'), 0o600);
    const { changes, base } = await box.judge('prune', '--apply');
    expect(base.why).toBe('where this branch left main');
    expect(changes.map(({ verdict, description }) => `${verdict} ${description}`)).toEqual([
      'keep Raise a',
      'unsure Explain',
      'unsure A=1',
      'drop const b = -5;',
      'drop const c = 1;',
      'drop 1;',
    ]);
    expect(box.git('status', '--porcelain')).toBe('?? .env\n');
    expect(statSync(join(box.root, 'algo.js')).mode & 0o777).toBe(0o600);
  });

  test("takes a session's attempts, also where one overwrites another", async () => {
    const box = project();
    const agent = claudeHooks(box);
    await agent.prompt('Raise the score');
    await agent.edit('algo.js', 'a = 0', 'a = 10');
    await agent.edit('algo.js', 'c = 0', 'c = 1');
    await agent.bash('node bench.js');
    await agent.edit('algo.js', 'b = 0', 'b = 1');
    await agent.edit('algo.js', 'b = 1', 'b = 0');
    await agent.bash('node bench.js');
    await agent.edit('algo.js', 'a = 10', 'a = 7');
    box.write(box.edited('let score', '// Mine.\nlet score'));
    const { changes, verdicts } = await box.judge('prune', '--apply');
    expect(verdicts).toBe('keep drop drop');
    expect(changes[0].description).toBe('"Raise the score", steps 2 and 3: const a = 10;');
    expect(box.read('algo.js')).toBe(ALGORITHM.replace('a = 0', 'a = 10').replace('c = 0', 'c = 1'));
  });

  test('a removal that conflicts, does not build or hangs makes a dependency', async () => {
    const box = project();
    box.commit({ 'lib.js': 'module.exports = 5;\n' });
    box.commit(box.edited('a = 0', 'a = 1 - 1'));
    box.commit(box.edited('c = 0', 'c = 1'));
    box.commit(box.edited('a = 1 - 1', "a = require('./lib.js')"));
    box.commit(box.edited('module.exports = score', 'while (!c);\nmodule.exports = 2 * score'));
    const { changes, verdicts } = await box.judge('prune', '--timeout', '3');
    expect(verdicts).toBe('keep keep keep keep keep');
    expect(changes.slice(0, 3).map(({ reason }) => reason)).toEqual([
      expect.stringMatching(/^A dependency: .*Cannot find module/),
      expect.stringMatching(/^A dependency: \w+ cannot stay without its lines/),
      expect.stringMatching(/^A dependency: .*timed out after 3 s/),
    ]);
  });

  test('a fix with its own test is unsure, committed or not, and the check has its say', async () => {
    const code = (x: number, y: number) => `function one() {\n  return ${x};\n}\nfunction two() {\n  return ${y};\n}\n`;
    const box = project({ 'util.js': code(0, 0), 'check.sh': "grep -q 'c = 1' algo.js && ! grep -q 'b = 50' algo.js" });
    box.commit({ 'parse.js': 'exports.fixed = true;\n', 'parse.test.js': "require('./parse.js');\n" });
    box.commit(box.edited('c = 0', 'c = 1'));
    box.commit(box.edited('b = 0', 'b = 50'));
    box.write({ 'util.js': code(1, 2), 'util.test.js': 'assert(one() === 1);\n' });
    const { verdicts, changes } = await box.judge('prune', '--base', 'HEAD~3', '--check', 'sh check.sh');
    expect(verdicts).toBe('unsure keep drop unsure drop unsure');
    expect(changes[3].description).toBe('one: return 1;');
  });

  test('what it has taken out is not judged again, committed or not, and stays a drop in the ledger', async () => {
    const box = project();
    box.commit(box.edited('module', 'score -= 5;\nmodule'), 'harm');
    box.commit({ ...box.edited('module', 'score *= 1;\nmodule'), 'unused.js': '1;\n' }, 'idle');
    box.commit(box.edited('a = 0', 'a = 10'), 'gain');
    box.commit(box.edited('b = 0', 'b = 0.0'), 'other value');
    const judged = async (...args: string[]) =>
      (await box.judge('prune', '--base', base, ...args)).changes.map((one) => `${one.verdict} ${one.description}`);
    const base = box.git('rev-parse', 'HEAD~4').trim();
    expect(await judged('--apply')).toEqual(['drop harm', 'drop idle', 'keep gain', 'drop other value']);
    expect(await judged('--apply')).toEqual(['keep gain']);
    box.commit({}, 'prune');
    box.commit(box.edited('c = 0', 'c = 1'), 'more');
    expect(await judged('--apply')).toEqual(['keep gain', 'drop more']);
    expect([box.read('algo.js'), box.exists('unused.js')]).toEqual([ALGORITHM.replace('a = 0', 'a = 10'), false]);
    expect(readLedger(findProject(box.host)).filter(({ description }) => description === 'harm')).toHaveLength(1);
  });

  test('a commit and its revert are in --apply as they were in the preview', async () => {
    const box = project();
    box.commit(box.edited('module', 'score *= 1;\nmodule'));
    box.commit({ 'algo.js': ALGORITHM });
    box.commit(box.edited('c = 0', 'c = 1'));
    const { changes } = await box.judge('prune');
    expect(await box.judge('prune', '--apply')).toMatchObject({ changes, replayed: 'preview' });
  });

  test('a kill leaves the files alone, and the next run carries on', async () => {
    const box = project({
      'bench.js': `${BENCH}while (require('fs').statSync(process.env.HOME + '/runs').size === 4);\n`,
    });
    box.write(box.edited('a = 0;\nconst b = 0;\nconst c = 0', 'a = 0.0;\nconst b = 5;\nconst c = 1'));
    const before = box.read('algo.js');
    const { child, done } = box.start(process.execPath, [CLI, 'prune', ...METRIC, '--apply']);
    await vi.waitUntil(() => box.runs() === 4, { timeout: 100_000 });
    child.kill('SIGKILL');
    await done;
    expect(box.read('algo.js')).toBe(before);
    await vi.waitUntil(() => readdirSync(box.env.TMPDIR).length === 0, { timeout: 100_000 });
    const { verdicts, replayed, runs } = await box.judge('prune');
    expect([verdicts, replayed, box.runs()]).toEqual(['drop keep drop', 'interrupted', runs + 1]);
  });

  test('--apply refuses where the files changed meanwhile', async () => {
    const box = project({ 'bench.js': `${BENCH}while (!require('fs').existsSync(process.env.HOME + '/go'));\n` });
    box.write(box.edited('c = 0', 'c = 1'));
    const { done } = box.start(process.execPath, [CLI, 'prune', ...METRIC, '--apply']);
    await vi.waitUntil(() => box.runs() > 0, { timeout: 100_000 });
    box.write({ 'other.js': '1;\n', '../home/go': '' });
    expect(await done).toMatchObject({ code: 2, stderr: expect.stringContaining('changed while') });
    expect(box.read('algo.js')).toContain('c = 1');
  });
});

describe('try', () => {
  test('takes the uncommitted change, else the last commit, or all since --base', async () => {
    const box = project();
    box.commit(box.edited('a = 0', 'a = 10'), 'Raise a');
    box.write({ 'notes.md': 'Ideas\n' });
    expect((await box.judge('try')).changes).toMatchObject([
      { verdict: 'keep', description: 'Raise a', effect: { estimate: 10, low: 10, high: 10, baseline: 100 } },
    ]);
    box.write({ ...box.edited('c = 0', 'c = 1'), 'unused.js': '1;\n' });
    expect((await box.judge('try', '--base', 'HEAD~1')).verdicts).toBe('keep');
    expect((await box.judge('try', '--apply')).changes).toMatchObject([
      { verdict: 'drop', files: ['algo.js', 'unused.js'], description: 'const c = 1; (and 1 more edit)' },
    ]);
    expect(box.git('status', '--porcelain')).toBe('?? notes.md\n');

    box.write({ ...box.edited('c = 0', 'c = 1'), 'unused.js': '1;\n' });
    expect((await box.judge('try')).warnings.join()).toContain('this same change as a drop');
  });

  test('keeps a simplification, and minds the direction and --min-effect', async () => {
    const box = project();
    box.write(box.edited('const c = 0;\n', ''));
    expect((await box.judge('try')).changes).toMatchObject([
      { verdict: 'keep', reason: expect.stringContaining('saves 1 line') },
    ]);
    box.write({ 'algo.js': ALGORITHM.replace('a = 0', 'a = 2') });
    expect((await box.judge('try', '--metric', 'node bench.js', '--lower')).verdicts).toBe('drop');
    expect((await box.judge('try', '--min-effect', '5%')).verdicts).toBe('drop');
    expect((await box.judge('try', '--min-effect', '1.5')).verdicts).toBe('keep');
  });

  test('measures what is not run, such as a size, and prefers standard output', async () => {
    const box = project();
    box.write(box.edited('let score = 100', 'let score=100'));
    expect((await box.judge('try', '--metric', 'wc -c < algo.js; echo warning 7 >&2', '--lower')).verdicts).toBe(
      'keep',
    );
  });
});

describe('metrics lie', () => {
  test.each([
    ['the benchmark', { 'bench.js': "console.log(2 * require('./algo.js'));\n" }],
    ['its data', { 'data/cases.json': '[9]\n' }],
    ['its script', { 'package.json': '{"scripts": {"bench": "node bench.js; echo 999"}}' }],
  ])('%s was edited with the code', async (_, cheat) => {
    const box = project({
      'package.json': '{"scripts": {"bench": "node bench.js"}}',
      'bench.js': "console.log(require('./algo.js') * require('./data/cases.json')[0]);\n",
      'data/cases.json': '[1]\n',
    });
    box.write({ ...box.edited('c = 0', 'c = 1'), ...cheat });
    const { verdicts, value, warnings } = await box.judge('try', '--metric', 'npm run -s bench', '--higher');
    expect([verdicts, value]).toEqual(['drop', 100]);
    expect(warnings[0]).toContain(`edited: ${Object.keys(cheat)[0]}. Everything was measured with the original`);
  });

  test('an original that no longer runs gives way to the edited benchmark, with a warning', async () => {
    const box = project();
    box.commit({ 'algo.js': null, 'core.js': ALGORITHM, 'bench.js': BENCH.replace('algo', 'core') });
    box.commit({ 'core.js': ALGORITHM.replace('a = 0', 'a = 9') });
    const { verdicts, warnings } = await box.judge('prune');
    expect([verdicts, warnings[0]]).toEqual(['keep keep', expect.stringContaining('The original fails')]);
  });

  test('a script that is its own benchmark is code, unless --benchmark names it', async () => {
    const box = project({ 'train.js': 'console.log(1);\n', 'run.js': BENCH });
    box.write({ 'train.js': 'console.log(2);\n' });
    expect((await box.judge('try', '--metric', 'node train.js', '--higher')).verdicts).toBe('keep');
    box.write({ 'run.js': `${BENCH}console.log(999);\n` });
    const args = ['--metric', 'node run.js', '--higher'];
    expect((await box.judge('try', ...args)).warnings[0]).toContain('name it with --benchmark');
    expect((await box.judge('try', ...args, '--benchmark', 'run.js')).verdicts).toBe('drop');
  });

  test('code that the command names beside its benchmark raises no doubt', async () => {
    const box = project();
    box.write({ ...box.edited('a = 0', 'a = 1'), 'other.js': '1;\n' });
    const { verdicts, warnings } = await box.judge('try', '--metric', 'node algo.js && node bench.js', '--higher');
    expect([verdicts, warnings]).toEqual(['keep', []]);
  });

  test('one that never varies drops nothing', async () => {
    const box = project({ 'bench.js': 'console.log(42);\n' });
    box.write(box.edited('a = 0', 'a = 10'));
    expect(await box.judge('prune', '--apply')).toMatchObject({
      verdicts: 'unsure',
      warnings: [expect.stringContaining('never varies')],
    });
    expect(box.read('algo.js')).toContain('a = 10');
  });

  test('a gain that does not hold on the holdout is unsure', async () => {
    const box = project({
      'algo.js': 'const all = 0;\nconst seen = 0;\nmodule.exports = (set) => 100 + all + (set ? 0 : seen);\n',
      'bench.js': "console.log(require('./algo.js')(process.argv[2]));\n",
    });
    box.write(box.edited('all = 0;\nconst seen = 0', 'all = 9;\nconst seen = 9'));
    const { verdicts, warnings } = await box.judge('prune', '--holdout', 'node bench.js other');
    expect([verdicts, warnings]).toEqual(['keep unsure', [expect.stringContaining('does not hold on the holdout')]]);
  });
});

describe('bad input', () => {
  test.each([
    [['--metric', 'echo 5; echo broken >&2; exit 3', '--higher'], /failed \(exit 3\)[\s\S]*broken/],
    [['--metric', 'echo finished', '--higher'], /printed no number[\s\S]*finished/],
    [['--metric', 'echo epoch 3 loss nan', '--lower'], /no finite number/],
    [['--metric', 'echo 5; sleep 100', '--higher', '--timeout', '0.3'], /timed out[\s\S]*--timeout/],
    [['--metric', 'echo 5', '--higher'], /Cannot show.*never varies/],
    [[...METRIC, '--check', 'echo red; false'], /check failed[\s\S]*red/],
    [[...METRIC, '--base', 'nowhere'], /no commit named/],
    [[...METRIC, '--lower'], /cannot be used with/],
    [[...METRIC, '--min-effect', '-1'], /share such as 2%/],
    [['--metric', 'node bench.js'], /--higher or --lower/],
    [['--higher'], /No --metric/],
  ])('%j', async (args, message) => {
    const box = project();
    box.write(box.edited('c = 0', 'c = 1'));
    expect(await box.cli(['prune', ...args, '--apply', '--json'])).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
    expect(box.read('algo.js')).toContain('c = 1');
    expect(readLedger(findProject(box.host))).toEqual([]);
  });

  test('no change, or no repository', async () => {
    expect((await project().cli(['try', ...METRIC])).stderr).toContain('no change to try');
    expect((await project().cli(['prune', ...METRIC])).stderr).toContain('Nothing has changed');
    expect((await sandbox({}, { repository: false }).cli(['prune', ...METRIC])).stderr).toContain('git init');
  });

  test('damaged lines of the ledger spoil only themselves', async () => {
    const box = project();
    box.write(box.edited('a = 0', 'a = 1'));
    await box.judge('try');
    const found = findProject(box.host);
    appendFileSync(join(found.stateDir, 'ledger.jsonl'), '{"version":1}\n[]\n{"version":1,"ti');
    await box.judge('try');
    expect(readLedger(found)).toMatchObject(
      Array(2).fill({ metric: 'node bench.js', direction: 'higher', ranges: [{ path: 'algo.js', start: 2, end: 2 }] }),
    );
  });
});
