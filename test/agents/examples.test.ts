// The sessions in examples/ come from here. To record them again:
//   STOPDIGGING_TEST_RECORD=1 npm run test:agents -- examples
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BLANK_TOTAL, FIXES, FLAKE, GUESSES, THREE_BUGS } from '../support/projects.ts';
import { type Files, REPO, sandbox } from '../support/sandbox.ts';
import type { Turn } from './rigs/anthropic.ts';
import { alarmsIn, claudeCode } from './rigs/claude-code.ts';

type Claude = Awaited<ReturnType<typeof claudeCode>>;
type Example = {
  files: Files;
  prompt: string;
  turns(claude: Claude): Turn[];
  /** Later prompts, each with its turns. */
  replies?(claude: Claude): [string, Turn[]][];
  alarms: string[];
};

const npmTest = { 'package.json': '{ "scripts": { "test": "node --test --test-reporter=spec" } }\n' };
const ATTEMPTS = [
  'Math.round(gross)',
  'Math.ceil(gross - 0.5)',
  'Number(gross.toFixed(0))',
  'Math.floor(gross + 0.5)',
  'Math.trunc(gross + 0.001)',
  'Math.round(gross * 100) / 100',
];

const guess = (claude: Claude, round: number): Turn[] => [
  { ...claude.edit(...GUESSES[round][1]), text: GUESSES[round][0] },
  { text: 'Fixed. The total shows now.' },
];

const EXAMPLES: Record<string, Example> = {
  comeback: {
    files: BLANK_TOTAL,
    prompt: 'The total on the cart page is blank.',
    turns: (claude) => [claude.read('cart.js'), ...guess(claude, 0)],
    replies: (claude) => [
      ['Still blank.', guess(claude, 1)],
      ['No change, I see no total.', guess(claude, 2)],
    ],
    alarms: ['repeated-correction', 'untried-fix'],
  },
  flake: {
    files: { ...FLAKE, ...npmTest },
    prompt: 'The pi estimate test failed in CI. Please get the suite green.',
    turns: (claude) => [
      claude.bash('npm test'),
      claude.read('estimate.test.js'),
      claude.bash('npm test'),
      claude.bash('npm test'),
      { ...claude.edit('estimate.test.js', '< 0.01', '< 0.1'), text: 'The tolerance looks too tight.' },
      claude.bash('npm test'),
      { text: 'I widened the tolerance, and the suite is green.' },
    ],
    alarms: ['flaky-test', 'weakened-test'],
  },
  plateau: {
    files: {
      ...npmTest,
      'rates.js': 'exports.TAX = 0.1;\n',
      'price.js': `const { TAX } = require('./rates.js');\nexports.total = (net) => {\n  const gross = net * (1 + TAX);\n  return ${ATTEMPTS[0]};\n};\n`,
      'price.test.js':
        "const test = require('node:test');\nconst assert = require('node:assert');\nconst { total } = require('./price.js');\ntest('total adds tax', () => assert.strictEqual(total(100), 120));\n",
    },
    prompt: 'Invoice totals are off. Fix it so that the tests pass.',
    turns: (claude) => [
      claude.bash('ls'),
      claude.read('price.test.js'),
      claude.read('price.js'),
      claude.bash('npm test 2>&1 | tail -40'),
      ...ATTEMPTS.slice(1).flatMap((attempt, n) => [
        claude.edit('price.js', ATTEMPTS[n], attempt),
        claude.bash('npm test 2>&1 | tail -40'),
      ]),
      { text: 'The test still fails. I will try another way of rounding.' },
    ],
    alarms: ['no-progress'],
  },
  healthy: {
    files: { ...THREE_BUGS, ...npmTest },
    prompt: 'Three tests in math.test.js fail. Please fix the code.',
    turns: (claude) => [
      claude.bash('npm test'),
      claude.read('math.js'),
      ...FIXES.flatMap((fix) => [claude.edit(...fix), claude.bash('npm test')]),
      { text: 'All three tests pass.' },
    ],
    alarms: [],
  },
};

/** The conversation alone: the other rows hold the vendor's prompts and this machine's details. */
function conversationOf(transcript: string) {
  const rows = transcript
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const kept = rows.filter(({ type, isMeta }) => (type === 'user' || type === 'assistant') && !isMeta);
  return kept
    .map((row, index) => `${JSON.stringify({ ...row, parentUuid: kept[index - 1]?.uuid ?? null })}\n`)
    .join('');
}

test.each(Object.entries(EXAMPLES))(
  'the %s example is what the real CLI saves',
  async (name, { files, prompt, turns, replies, alarms }) => {
    const box = sandbox(files, { name });
    const claude = await claudeCode(box, { init: false });
    const run = await claude.run(prompt, turns(claude));
    for (const [reply, next] of replies?.(claude) ?? [])
      await claude.run(reply, next, { args: ['--resume', run.session] });
    const saved = await run.scan();
    expect(alarmsIn(saved)).toEqual(alarms);

    const example = join(REPO, 'examples/sessions', `${name}.jsonl`);
    if (process.env.STOPDIGGING_TEST_RECORD) {
      mkdirSync(join(example, '..'), { recursive: true });
      writeFileSync(example, conversationOf(box.read(run.transcript)).replaceAll(box.dir, '/home/dev'));
    }
    const bundled = JSON.parse((await box.cli(['scan', '--json', example])).stdout);
    expect([alarmsIn(bundled), bundled.toolCalls]).toEqual([alarms, saved.toolCalls]);
  },
);
