import { expect, test } from 'vitest';
import { findProject } from '../../src/base/system/project.ts';
import { PURPOSE_GAP } from '../../src/remedies/map/render.ts';
import type { Review } from '../../src/remedies/map/review.ts';
import { appendToLedger, type LedgerEntry } from '../../src/remedies/prune/ledger.ts';
import { scriptedJudge } from '../support/judge.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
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
    { title: 'load', functions: 2, lines: 5, growth: 0, measured: [{ id: 'faster parse', verdict: 'keep' }] },
    { title: 'improve', functions: 2, lines: 5, growth: 2, measured: [{ id: 'annealing', verdict: 'drop' }] },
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
  expect(stages.filter((stage) => stage.measured.length).map(({ title }) => title)).toEqual(['improve']);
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
    { kind: 'stage', what: 'the stage "report"', lines: 2, why: 'the judge says: It only prints.' },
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

test("with no judge, the writer's line says which stages do not fit", async () => {
  const box = await mapped();
  change(box, MAP, '- Code: `solve.py#load`', '- Fits: partly. It saves\n  typing.\n$&');
  change(box, MAP, '- Code: `solve.py#report`', '- **Fits:** no. Nobody reads it.\n$&');
  const { misfits, cuts } = await review(box);
  expect(misfits).toEqual([
    { title: 'report', why: 'the map says: Nobody reads it.', isCut: true },
    { title: 'load', why: 'the map says that it fits partly: It saves typing.', isCut: false },
  ]);
  expect(cuts).toMatchObject([{ what: 'the stage "report"' }]);
});

test('a stage that prune found idle does not fit, and each verdict stays with its stage when lines move', async () => {
  const program = (...steps: [string, string][]) =>
    `${steps.map(([name, body]) => `def ${name}(n):\n    return ${body}\n\n`).join('')}def main():\n    n = 1\n${steps.map(([name]) => `    n = ${name}(n)\n    n += 0\n`).join('')}    print(n)\n\nmain()\n`;
  const box = sandbox({ 'a.py': program(['start', 'n']) });
  box.commit({ 'a.py': program(['start', 'n'], ['double', 'n * 2']) }, 'Double');
  box.commit({ 'a.py': program(['shine', 'n * 1'], ['start', 'n'], ['double', 'n * 2']) }, 'Shine');
  await box.cli(['prune', '--base', 'HEAD~2', '--metric', 'python3 a.py', '--higher']);
  change(box, 'a.py', /^/, '# Moved\n# down\n# a bit.\n');
  await draft(box, 'a.py#main');
  const { stages, misfits, cuts } = await review(box);
  expect(stages.slice(1).map(({ title, bought, isMeasuredWhole }) => [title, bought, isMeasuredWhole])).toEqual([
    ['shine', 'nothing', true],
    ['start', 'unmeasured', false],
    ['double', 'gain', true],
  ]);
  expect(misfits).toMatchObject([{ title: 'shine', isCut: true }]);
  expect(cuts).toMatchObject([{ kind: 'stage', what: 'the stage "shine"' }]);
  expect((await box.cli(['map', 'review'])).stdout).toMatch(
    /It bought a gain:\n +keep \+\S+ on `python3 a.py`: Double/,
  );
});

test('a check that passes without a stage is said to show only that, and proposes no cut', async () => {
  const box = await mapped();
  const byCheck = { checkOnly: true, metric: 'pytest', effect: undefined };
  appendToLedger(findProject(box.host), [
    { ...measured('print', 'drop', 15, 2), ...byCheck, functions: { 'solve.py#report': 2 } },
    { ...measured('sort', 'keep', 11, 1), ...byCheck },
  ]);
  const { stages, misfits, cuts } = await review(box);
  expect(stages.slice(2).map(({ bought }) => bought)).toEqual(['needed', 'not-needed']);
  expect([misfits, cuts]).toMatchObject([[{ title: 'report', isCut: false }], []]);
  expect((await box.cli(['map', 'review'])).stdout).toMatch(
    /needed by `pytest`: sort[\s\S]*not needed by `pytest`: print/,
  );
});

test('the parts of a change stand in for it, unless another metric kept it whole', async () => {
  const box = await mapped();
  const part = (id: string, verdict: LedgerEntry['verdict'], line: number) => ({
    ...measured(id, verdict, line, 1),
    partOf: 'stack',
    time: 2,
  });
  const add = (...entries: LedgerEntry[]) => appendToLedger(findProject(box.host), entries);
  add(measured('stack', 'keep', 7, 2), part('idle', 'drop', 7), part('good', 'keep', 11));
  const { stages, cuts } = await review(box);
  expect(stages.slice(1, 3).map(({ bought }) => bought)).toEqual(['nothing', 'gain']);
  expect(cuts).toMatchObject([{ what: 'the part "idle" in solve.py' }]);
  add({ ...measured('stack', 'keep', 7, 2), metric: 'speed', time: 3 });
  expect((await review(box)).cuts).toEqual([]);
});
