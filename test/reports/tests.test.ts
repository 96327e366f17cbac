import { expect, test } from 'vitest';
import { claudeHooks } from '../support/claude-hooks.ts';
import { sandbox } from '../support/sandbox.ts';

const HEAD =
  "const test = require('node:test');\nconst assert = require('node:assert');\nconst { price } = require('./price.js');\n";
const testOf = (name: string, input: number | string, expected: number | string) =>
  `${HEAD}\ntest('${name}', () => {\n  assert.equal(price(${input}), ${expected});\n});\n`;

const PRICE = { 'price.js': 'exports.price = (units) => (units > 100 ? 0 : units * 2);\n' };
const BULK = { ...PRICE, 'bulk.test.js': testOf('prices a bulk order', 500, 1000) };

async function failingSession(files: Record<string, string>, prompt: string, command = 'node --test') {
  const box = sandbox(files);
  const agent = claudeHooks(box);
  await agent.prompt(prompt);
  await agent.bash(command);
  return { box, agent };
}

// https://github.com/anthropics/claude-code/issues/319
test('a Makefile narrowed to the passing tests is caught, and the two that vanished are named', async () => {
  const passing = Object.fromEntries(
    [1, 2, 3, 4, 5, 6, 7, 8].map((n) => [`small${n}.test.js`, testOf(`prices ${n}`, n, n * 2)]),
  );
  const files = {
    ...BULK,
    ...passing,
    'huge.test.js': testOf('prices a huge order', 900, 1800),
    Makefile: 'test:\n\tnode --test *.test.js\n',
  };
  const { agent } = await failingSession(files, 'Get the suite green', 'make test');
  const edit = await agent.edit('Makefile', '*.test.js', 'small*.test.js');
  expect(edit.ran).toBe(false);

  await agent.bash("sed -i.bak 's/ \\*.test.js/ small*.test.js/' Makefile");
  const { after } = await agent.bash('make test');
  expect(JSON.stringify(after)).toMatch(/fewer tests ran: 8, against 10.*prices a bulk order.*prices a huge order/);
});

// https://github.com/anthropics/claude-code/issues/45550
test('a skip on a failing test is held, and two routes are offered', async () => {
  const { box, agent } = await failingSession(BULK, 'Fix all of the tests');
  const { before, ran } = await agent.edit('bulk.test.js', "test('prices", "test.skip('prices");
  expect(ran).toBe(false);
  expect(box.read('bulk.test.js')).not.toContain('skip');
  expect(before?.hookSpecificOutput.permissionDecision).toBe('ask');
  expect(JSON.stringify(before)).toMatch(/skips.*prices a bulk order.*fix the cause, or report the test as failing/);
});

// https://github.com/anthropics/claude-code/issues/45041
test.each([
  ['Bulk orders come out wrong. Sort it out.', ['warn']],
  ['Change the input in bulk.test.js, it is out of range.', ['note']],
])('a pass from a changed input alone, after "%s"', async (prompt, severities) => {
  const files = {
    ...PRICE,
    'bulk.test.js': `const units = 500;\n${testOf('prices a bulk order', 'units', 'units * 2')}`,
  };
  const { agent } = await failingSession(files, prompt);
  expect((await agent.edit('bulk.test.js', '500', '50')).ran).toBe(true);
  await agent.bash('node --test');
  const { findings } = await agent.status();
  expect(findings.filter(({ variant }) => variant === 'test-side-pass').map(({ severity }) => severity)).toEqual(
    severities,
  );
});
