import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lastQuantity } from '../../src/remedies/prune/scale.ts';
import { Weave } from '../../src/remedies/prune/weave.ts';

const lastNumber = (output: string) => lastQuantity(output)?.value;
const file = (text: string | null, mode = '100644') => (text === null ? null : { bytes: Buffer.from(text), mode });

function woven(base: string | null, ...versions: (string | null)[]) {
  const weave = new Weave(file(base));
  const needs = versions.map((text, index) => weave.advance(file(text), () => index).flatMap((edit) => edit.needs));
  return { weave, needs, without: (...changes: number[]) => weave.without(new Set(changes))?.bytes.toString() };
}

test.each([
  ['neighbouring lines', ['a\nb\nc\n', 'A\nb\nc\n', 'A\nB\nc\n', 'A\nB\nC\n'], 'A\nb\nC\n'],
  ['lines added one after another', ['a\n', 'a\nb\n', 'a\nb\nc\n', 'a\nb\nc\nd\n'], 'a\nb\nd\n'],
  ['no line break at the end', ['a', 'a\nb', 'a\nb\nc', 'a\nb\nc\nd'], 'a\nb\nd'],
  ['CRLF', ['a\r\nb', 'A\r\nb', 'A\r\nb\r\nc', 'A\r\nb\r\nc\r\nd'], 'A\r\nb\r\nd'],
  ['a line put between two replaced ones', ['a\nb\n', 'a\nb\nz\n', 'A\nB\nz\n', 'A\nx\nB\nz\n'], 'a\nx\nb\nz\n'],
  ['a deletion beside an edit', ['a\nb\nc\n', 'A\nb\nc\n', 'A\nc\n', 'A\nC\n'], 'A\nb\nC\n'],
])('the middle change comes out: %s', (_, [base, ...versions], expected) => {
  const { without, needs } = woven(base, ...versions);
  expect(needs[2]).toEqual([]);
  expect(without(1)).toBe(expected);
});

test('a change needs the one whose lines it alters, and the one that made the file', () => {
  expect(woven('a\nb\n', 'a\nB\n', 'A\nB\n', 'A\nBB\n').needs).toEqual([[], [], [0]]);
  expect(woven(null, 'a\n', 'a\nb\n', null).needs.map((needs) => [...new Set(needs)])).toEqual([[], [0], [0, 1]]);
});

test('hunks are separate changes, unless a bracket joins them', () => {
  const parts = (before: string, after: string) => {
    let changes = 0;
    new Weave(file(before)).advance(file(after), () => changes++);
    return changes;
  };
  expect(parts('a = 1\nb = 1\nc = 1\n', 'a = 2\nb = 2\nc = 2\n')).toBe(3);
  expect(parts('x();\ny();\n', 'if (a) {\nx();\n}\ny();\nz();\n')).toBe(2);
});

test('ranges are where the lines are now', () => {
  expect(woven('a\nb\nc\nd\n', 'a\nb\nC\nCC\nd\n', 'x\na\nb\nC\nCC\nd\n', 'x\na\nC\nCC\nd\n').weave.ranges()).toEqual([
    { change: 1, start: 1, end: 1 },
    { change: 2, start: 3, end: 3 },
    { change: 0, start: 3, end: 4 },
  ]);
});

test('without its last changes, a file is byte for byte what it was', () => {
  const text = fc.array(fc.constantFrom('a\n', 'b\n', 'c\r\n', 'k = 1\n', 'k = 2\n', '\n', '{\n', 'é', '\r', '\0'));
  const version = fc.option(
    fc
      .tuple(text, fc.constantFrom('100644', '100644', '100755', '120000'))
      .map(([parts, mode]) => file(parts.join(''), mode)),
  );
  fc.assert(
    fc.property(fc.array(version, { minLength: 2, maxLength: 6 }), (versions) => {
      const weave = new Weave(versions[0]);
      for (const [index, next] of versions.slice(1).entries()) weave.advance(next, () => index);
      for (const [index, expected] of versions.entries())
        expect(weave.without(new Set([...versions.keys()].slice(index)))).toEqual(expected);
    }),
  );
});

test.each([
  ['ran 200 cases\naccuracy: 0.93\n', 0.93],
  ['loss=-1.5e-3', -0.0015],
  ['took 12.5ms (p95)', 12.5],
  ['1,234,567 ops/sec', 1234567],
  ['\x1b[32m87%\x1b[0m', 87],
  ['{"f1": .5}\r\n', 0.5],
  ['runs 10-20', 20],
  ['[1,2,3]', 3],
  ['The score is 7.', 7],
  ['measuring...42', 42],
  ['score_42', undefined],
  ['real\t0m1.250s', 1.25],
  ['epoch 3 loss nan', Number.NaN],
  ['1e999', Number.NaN],
  ['done', undefined],
])('the last number of %j', (output, expected) => expect(lastNumber(output)).toBe(expected));

test('any printed number is read back, after any text', () => {
  fc.assert(
    fc.property(fc.string(), fc.double({ noNaN: true, noDefaultInfinity: true }), (text, value) => {
      expect(lastNumber(`${text}\nscore: ${value}\n`)).toBe(value + 0);
    }),
  );
});
