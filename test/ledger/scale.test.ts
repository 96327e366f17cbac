import { expect, test } from 'vitest';
import type { Quantity } from '../../src/base/text/quantities.ts';
import { effectBeside, type LedgerEntry } from '../../src/remedies/prune/ledger.ts';
import { lastQuantity, ReadAgain, Scale } from '../../src/remedies/prune/scale.ts';
import { sandbox } from '../support/sandbox.ts';

function read(outputs: string[], scale = new Scale('metric')): { values: number[]; doubts: boolean[] } {
  try {
    const values = outputs.map((output) => scale.read(lastQuantity(output) as Quantity));
    return { values, doubts: scale.doubts().map(({ isGrave }) => isGrave) };
  } catch (error) {
    if (error instanceof ReadAgain) return read(outputs, scale);
    throw error;
  }
}

test.each([
  ['20,5 s', '10,9 s', 20.5, 10.9],
  ['2 100 ms', '1 900 ms', 2100, 1900],
  ['1 200', '950', 1200, 950],
  ['2\u202f100,5', '1\u00a0900', 2100.5, 1900],
  ["1'234.5", '1_000', 1234.5, 1000],
  ['1.234.567', '987.654', 1234567, 987654],
  ['1,234', '0,987', 1.234, 0.987],
  ['1,234', '950', 1234, 950],
  ['1,234', '1,100', 1234, 1100],
  ['1.234', '2', 1.234, 2],
  ['1m5.0s', '0m50.0s', 65, 50],
  ['real\t0m1,250s', '1h 2m 3s', 1.25, 3723],
  ['1 minute, 5 seconds', '59 seconds', 65, 59],
  ['1:05.3', '58.2', 65.3, 58.2],
  ['1:02:03', '59:00', 3723, 3540],
  ['1.2 s', '\x1b[1m950\x1b[0m ms\r\n', 1.2, 0.95],
  ['900 µs/op', '1.5ms/op', 900, 1500],
  ['2 MiB', '512 KiB', 2, 0.5],
  ['950 ops/s', '1.2k ops/s', 950, 1200],
  ['950K', '1.2M', 950, 1200],
  ['60 req/min', '2 req/s', 60, 120],
  ['950 MFLOPS', '1.2 GFLOPS', 950, 1200],
  ['−1,5e−3', '1.5×10^3', -0.0015, 1500],
  ['87,5 %', '9%', 87.5, 9],
  ['3 errors', '1 error', 3, 1],
  ['0.9 PASS', '0.7 FAIL', 0.9, 0.7],
  ['0', '12 ms', 0, 12],
  ['epoch 3 100', 'epoch 3 95', 100, 95],
  ['epoch 3:45', 'epoch 3:95', 45, 95],
  ['run,3,100', 'run,3,95', 100, 95],
  ['1,0.93', '[1,2]', 0.93, 2],
])('%j and %j are plain', (first, second, ...values) => {
  expect(read([first, second])).toEqual({ values, doubts: [] });
});

test.each([
  ['1.234', '950', true],
  ['1,234', '2', true],
  ['3 100', '2 900', true],
  ['3 100', '3 200', false],
  ['3,9', '3,10', true],
  ['1010 KB', '1.0 MB', true],
  ['1,2 Sekunden', '950 Millisekunden', true],
])('%j and %j are in doubt', (first, second, isGrave) => expect(read([first, second]).doubts).toEqual([isGrave]));

test.each([
  [['12.3 ± 0.4'], /"12.3 ± 0.4".*spread/],
  [['12 ns/iter (+/- 3)'], /spread/],
  [['passed 5/10'], /"5\/10".*fraction/],
  [['5 out of 10'], /fraction/],
  [['1h30'], /duration/],
  [['built by 1.2.3'], /version/],
  [['1.2 s', '950 MB'], /"1.2 s".*"950 MB".*units/],
  [['2 it/s', '1.5 s/it'], /units/],
  [['85%', '0.9'], /units/],
])('%j is refused', (outputs, cause) => expect(() => read(outputs)).toThrow(cause));

test('effects in the ledger share a scale only where their units are known to', () => {
  const entry = (unit?: string) => ({ unit, effect: { estimate: 2, low: 1, high: 3, baseline: 9 } }) as LedgerEntry;
  expect(effectBeside(entry('s'), entry('ms'))?.estimate).toBe(2000);
  expect(effectBeside(entry(), entry(''))?.estimate).toBe(2);
  expect(effectBeside(entry(), entry('ms'))).toBeUndefined();
});

test.each([
  ['1.2 s', '950 ms', 'keep', 0],
  ['950 ms', '1.2 s', 'drop', 0],
  ['0,987', '1,234', 'drop', 0],
  ['12,5', '1,234', 'keep', 0],
  ['1.234', '950', 'unsure', 1],
])('try --apply from %j to %j: %s', async (before, after, verdict, warnings) => {
  const code = (text: string) => `module.exports = '${text}';\n`;
  const box = sandbox({ 'algo.js': code(before), 'bench.js': "console.log(require('./algo.js'));\n" });
  box.write({ 'algo.js': code(after) });
  const { stdout } = await box.cli(['try', '--metric', 'node bench.js', '--lower', '--apply', '--json']);
  const report = JSON.parse(stdout);
  expect([report.changes[0].verdict, report.warnings.length, report.replayed]).toEqual([verdict, warnings, undefined]);
  expect(box.read('algo.js')).toBe(code(verdict === 'drop' ? before : after));
});
