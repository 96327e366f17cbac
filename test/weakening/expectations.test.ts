import { expect, test } from 'vitest';
import { capWeakenings, changedExpectations } from '../../src/events/weakening.ts';
import { analyseChange } from '../../src/evidence/tests/change.ts';

const each = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

test('every changed expected value is counted, also past the cap', async () => {
  const tests = (offset: number) => each(30, (n) => `def test_${n}():\n    assert price(${n}) == ${n + offset}\n`);
  const snapshots = (changed: number) => each(5, (n) => `exports[\`row ${n} 1\`] = \`${n < changed ? 'b' : 'a'}\`;\n`);
  const { weakenings } = await analyseChange([
    { path: 'test_price.py', before: tests(100), after: tests(200) },
    { path: '__snapshots__/row.test.js.snap', before: snapshots(0), after: snapshots(3) },
  ]);
  const kept = capWeakenings(weakenings, 20);
  expect(kept).toHaveLength(21);
  expect(changedExpectations(kept)).toEqual([
    { path: 'test_price.py', count: 30 },
    { path: '__snapshots__/row.test.js.snap', count: 3 },
  ]);
  expect(changedExpectations(kept.map((one) => ({ ...one, fresh: true })))).toEqual([]);
});
