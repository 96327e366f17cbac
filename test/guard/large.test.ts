// The commands here are text. Nothing runs them.
import { expect, test } from 'vitest';
import { withinTime } from '../../src/base/system/time-limit.ts';
import { LIMITS } from '../../src/evidence/shell/budget.ts';
import { walkShell } from '../../src/evidence/shell/walk.ts';
import { alarmsFor, workshop } from '../support/guard.ts';

const loops = (body: string) => `${'for a in 1 2 3 4 5 6 7 8 9; do '.repeat(3)}${body}${'; done'.repeat(3)}`;
const LARGE = Object.entries({
  'braces that multiply': `touch ${'{a,b}'.repeat(100_000)}`,
  'braces in many words': `touch ${`${'{a,b}'.repeat(8)} `.repeat(1000)}`,
  'a long pipeline': `ls ${'| cat '.repeat(5000)}`,
  'many commands': 'touch a\n'.repeat(5000),
  'a long value, used often': `v='${'a'.repeat(90_000)}'; ${loops(`touch ${'"$v" '.repeat(50)}`)}`,
});

test.each(LARGE)('%s: the work is bounded, and the rest is held only if it may destroy', async (_, text) => {
  const words = walkShell(text).commands.flatMap(({ args }) => args);
  expect(words.length).toBeLessThan(LIMITS.pieces);
  expect(words.reduce((sum, word) => sum + word.length, 0)).toBeLessThan(LIMITS.characters);
  const box = workshop();
  expect(await alarmsFor(box, text)).toEqual([]);
  expect(await alarmsFor(box, `${text}\nrm -rf data`)).toMatchObject([{ severity: 'stop' }]);
});

test('a command with too many questions for git is held as unjudged', async () => {
  const text = Array.from({ length: 200 }, (_, n) => `git checkout -- f${n}.js`).join('\n');
  expect(await alarmsFor(workshop(), text)).toMatchObject([{ variant: 'unjudged' }]);
});

test('work on a long text that never ends is broken off', () => {
  const endless = () => {
    for (;;);
  };
  expect(withinTime('x'.repeat(20_000), 10, endless)).toBeUndefined();
});
