import { expect, test } from 'vitest';
import { findProject } from '../../src/base/system/project.ts';
import { PURPOSE_GAP } from '../../src/remedies/map/render.ts';
import type { Review } from '../../src/remedies/map/review.ts';
import { appendToLedger, type LedgerEntry } from '../../src/remedies/prune/ledger.ts';
import { scriptedJudge } from '../support/judge.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { change, draft, MAP, mapped, SOLVER, WITH_ANNEAL } from './support.ts';

const review = async (box: Sandbox, ...args: string[]): Promise<Review> =>
  JSON.parse((await box.cli(['map', 'review', '--json', ...args])).stdout);

const measured = (id: string, verdict: LedgerEntry['verdict'], line: number, added: number): LedgerEntry => ({
  time: 1,
  command: 'prune',
  id,
  description: id,
  files: ['solve.py'],
  ranges: [{ path: 'solve.py', start: line, end: line }],
  added,
  removed: 0,
  metric: 'score',
  direction: 'higher',
  verdict,
  reason: '',
  effect: { estimate: 10, low: 8, high: 12, baseline: 100 },
});

test('each stage has its size, growth and measurements, and the cuts come largest first', async () => {
  const box = await mapped();
  box.write({ 'solve.py': `${WITH_ANNEAL}\ndef old():\n${'    pass\n'.repeat(4)}` });
  await draft(box);
  box.commit();
  appendToLedger(findProject(box.host), [
    measured('faster parse', 'keep', 7, 1),
    measured('annealing', 'drop', 16, 3),
    measured('second thoughts', 'drop', 20, 9),
    { ...measured('second thoughts', 'keep', 20, 9), time: 2 },
  ]);
  const { stages, cuts } = await review(box, '--base', 'HEAD~1');
  expect(stages.slice(1, 3)).toMatchObject([
    { title: 'Load', functions: 2, lines: 5, growth: 0, measured: [{ id: 'faster parse', verdict: 'keep' }] },
    { title: 'Improve', functions: 2, lines: 5, growth: 2, measured: [{ id: 'annealing', verdict: 'drop' }] },
  ]);
  expect(cuts).toMatchObject([
    { kind: 'unreached', what: 'solve.py#old', lines: 5 },
    { kind: 'change', what: '"annealing" in solve.py', lines: 3 },
  ]);
  expect((await box.cli(['map', 'review'])).stdout).toMatch(/keep \+10\.0% .*faster parse[\s\S]*nothing was deleted/);
  expect(box.git('status', '--short')).toBe('');
});

test('what try really measured shows under its stage', async () => {
  const box = await mapped({ 'solve.py': SOLVER, 'cities.txt': '1 2\n' });
  change(box, 'solve.py', '    tour = sorted(cities)\n', '    tour = sorted(cities)\n    tour = list(tour)\n');
  await box.cli(['try', '--metric', 'python3 solve.py', '--higher']);
  const { stages } = await review(box);
  expect(stages.filter((stage) => stage.measured.length).map(({ title }) => title)).toEqual(['Improve']);
});

test("the judge's no proposes a stage, unless a gain was measured in it", async () => {
  const box = await mapped();
  change(box, MAP, PURPOSE_GAP, 'Finds a short tour.');
  appendToLedger(findProject(box.host), [measured('sorting', 'keep', 11, 1)]);
  const [yes, no] = ['yes', 'no'].map((serves) => ({ serves, reason: 'It only \x1b[2Jprints.' }));
  const judge = await scriptedJudge(yes, 'no idea', no, no);
  box.configure({ judge: judge.settings });
  const { stages, cuts, judgeProblem } = await review(box);
  expect(judge.sent()).toMatch(/Finds a short tour[\s\S]*def report/);
  expect(stages.map(({ serves }) => serves)).toEqual(['yes', undefined, 'no', 'no']);
  expect(cuts).toEqual([
    { kind: 'stage', what: 'the stage "Report"', lines: 2, why: 'the judge says: It only prints.' },
  ]);
  expect(judgeProblem).toContain('no idea');
});

test('code that may run is never proposed', async () => {
  const box = await mapped({ 'main.py': 'import ops\ngetattr(ops, input())()', 'ops.py': 'def maybe(): pass' });
  expect((await review(box)).cuts).toEqual([]);
});

test('an unknown base exits 2', async () => {
  const box = await mapped();
  expect(await box.cli(['map', 'review', '--base', 'nope'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('nope'),
  });
});
