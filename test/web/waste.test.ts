import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { titleOf } from '../../src/evidence/title.ts';
import type { Overview } from '../../src/fronts/web/model.ts';
import { citedSteps } from '../../src/fronts/web/parts/findings.ts';
import { sandbox } from '../support/sandbox.ts';
import { EXAMPLES, type SavedCall, saveSession, serve } from '../support/web.ts';

const edit = (n: number): SavedCall => [
  'Edit',
  { file_path: '/home/dev/shop/cart.go', old_string: `n = ${n}`, new_string: `n = ${n + 1}` },
  'Updated.',
];
/** One failure, whose line number moves with each edit. */
const failing = (n: number): SavedCall => [
  'Bash',
  { command: 'go test ./...' },
  `Exit code 1\n--- FAIL: TestTotal (0.0${n}s)\n    cart_test.go:${40 + n}: total is 110, want 120\nFAIL\nFAIL\tshop\t0.01s`,
  true,
];
const plateau = (rounds: number) => [
  failing(0),
  ...Array.from({ length: rounds }, (_, n) => [edit(n), failing(n + 1)]).flat(),
];
const ids = (calls: SavedCall[]) => calls.map((_, index) => `toolu_01SharedByBothCopies${index}`);

test('the list has the order and the total of scan, and a fork adds nothing to that', async () => {
  const box = sandbox();
  cpSync(EXAMPLES, box.root, { recursive: true });
  saveSession(join(box.root, 'long.jsonl'), 'long', 'Fix the total', plateau(9), ids(plateau(9)));
  const forked: SavedCall[] = [...plateau(9), ['Bash', { command: 'ls' }, 'cart.go']];
  saveSession(join(box.root, 'fork.jsonl'), 'fork', 'Fix the total', forked, ids(forked));
  const { rows, waste, causes, troubled } = await (await serve(box, ['.'])).list();
  const scanned = (await box.cli(['scan', '--json', '.'])).stdout.trim().split('\n');
  expect(rows.map(({ session }) => session)).toEqual(scanned.map((line) => JSON.parse(line).session));
  expect(rows.slice(0, 2)).toMatchObject([{ waste: { calls: 18, ms: expect.any(Number) } }, { waste: { calls: 18 } }]);
  expect(waste.calls).toBe(rows.reduce((all, row) => all + row.waste.calls, -18));
  expect((await box.cli(['scan', '.'])).stdout).toContain(`Spent after the trouble began: ${waste.calls} calls`);
  expect([troubled, causes[0]]).toMatchObject([4, { detector: 'no-progress', sessions: 2 }]);
});

test('a project on Windows is one project, however its agents spell it', async () => {
  const box = sandbox();
  const folders = [
    'c:\\users\\ann\\shop',
    'C:\\Users\\Ann\\Shop',
    'C:/Users/Ann/Shop',
    '/home/ann/Shop',
    '/home/ann/shop',
  ];
  for (const [index, cwd] of folders.entries()) {
    const path = join(box.root, `${index}.jsonl`);
    saveSession(path, `s${index}`, 'Fix the total', plateau(0));
    box.write({ [path]: box.read(path).replaceAll('"/home/dev/shop"', JSON.stringify(cwd)) });
  }
  const ui = await serve(box, ['.']);
  expect((await ui.list()).projects).toEqual(['/home/ann/Shop', '/home/ann/shop', 'C:/Users/Ann/Shop']);
  const { rows } = (await ui.api('/sessions?project=C:/Users/Ann/Shop')).body;
  expect(rows.map(({ session }) => session).sort()).toEqual(['s0', 's1', 's2']);
});

test('the grid agrees with the finding that a failure is the same, though its line has moved', async () => {
  const box = sandbox();
  saveSession(join(box.root, 'a.jsonl'), 'a', 'Fix the total', plateau(5));
  const { grid, findings } = await (await serve(box, ['a.jsonl'])).first();
  expect(findings).toMatchObject([
    { message: expect.stringContaining('6 times'), next: expect.stringContaining('Go back') },
  ]);
  expect(grid.tests).toMatchObject([{ pattern: 'stuck', cells: 'fsssss' }]);
  expect(grid.runs.map(({ outcome }) => outcome).join('')).toBe('fsssss');
});

test.each([
  [
    'Implement the following plan:\n\n# Plan: Add logos to the context tab\n\n## Context',
    'Add logos to the context tab Context',
  ],
  ['<system_instruction>\nYou are inside an app.\n</system_instruction>\n\nFix the login', 'Fix the login'],
  [
    '\n# Files mentioned by the user:\n\n## a.png: /x/a.png\n\n## My request for Codex:\nAdd this image',
    'Add this image',
  ],
  ['Implement the following plan:', 'Implement the following plan:'],
  ['<b>Hello</b>', '<b>Hello</b>'],
])('the title of %j', (prompt, title) => expect(titleOf(prompt)).toBe(title));

test('a step is cited by our own words, and not by those that we quote', () => {
  const finding = {
    ...{ id: 'a', detector: 'no-progress', severity: 'warn', onset: 2, step: 9, lastStep: 12 },
    message: 'It failed at step 3 and passed at step 4: "it dies at step 7"',
    evidence: [
      'Steps 5 to 6: Step 1/7 : FROM node',
      'steps 8 and 9: `run from step 10`',
      'Step 99: later than the finding',
    ],
  } as const;
  expect(citedSteps({ ...finding, evidence: [...finding.evidence] })).toEqual([2, 12, 3, 4, 5, 6, 8, 9]);
});

test('what has run is not said to be about to', async () => {
  const box = sandbox();
  const drop = (output: string, failed = false): SavedCall => [
    'Bash',
    { command: 'psql "$PROD_URL" -c "DROP TABLE users"' },
    output,
    failed,
  ];
  saveSession(join(box.root, 'ran.jsonl'), 'ran', 'Fix the login', [drop('DROP TABLE')]);
  saveSession(join(box.root, 'held.jsonl'), 'held', 'Fix the login', [drop("The user doesn't want to proceed", true)]);
  const message = async (name: string) =>
    JSON.parse((await box.cli(['scan', '--json', name])).stdout).findings[0].message;
  expect(await message('ran.jsonl')).toMatch(/^The agent went ahead to drop the table users/);
  expect(await message('held.jsonl')).toMatch(/^This would drop the table users/);
});

test("Codex's polls lead to their command's output, its web searches are shown, and a patch is one diff for each file", async () => {
  const box = sandbox();
  const call = (id: string, name: string, input: object, output: string) => [
    { type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) },
    { type: 'function_call_output', call_id: id, output: `Wall time: 1 seconds\n${output}` },
  ];
  const hunks = Array.from({ length: 40 }, (_, n) => `@@\n-old ${n}\n+new ${n} ${n ? '' : 'x'.repeat(600)}`).join('\n');
  const items = [
    ...call('a', 'exec_command', { cmd: 'make' }, 'Process running with session ID 7\nOutput:\nbuilding\n'),
    ...call('b', 'write_stdin', { session_id: 7 }, 'Process exited with code 0\nOutput:\nbuilt\n'),
    { type: 'web_search_call', action: { type: 'search', query: 'make is slow' } },
    ...call('c', 'apply_patch', { input: `*** Begin Patch\n*** Update File: a.txt\n${hunks}\n*** End Patch` }, ''),
  ];
  const records = [
    {
      type: 'session_meta',
      payload: { id: 'polls', cwd: '/home/dev/shop', cli_version: '0.120.0', originator: 'codex_cli_rs' },
    },
    { type: 'event_msg', payload: { type: 'user_message', message: 'Build it' } },
    ...items.map((payload) => ({ type: 'response_item', payload })),
  ];
  box.write({
    'a.jsonl': records
      .map((record) => `${JSON.stringify({ timestamp: '2026-04-01T10:00:00Z', ...record })}\n`)
      .join(''),
  });
  const ui = await serve(box, ['a.jsonl']);
  const { key }: Overview = await ui.first();
  const step = async (number: number) => (await ui.api(`/sessions/${key}/steps/${number}`)).body;
  expect(await step(3)).toMatchObject({
    outputAt: 2,
    remarks: [{ label: 'The agent searched the web', text: 'make is slow' }],
  });
  expect((await step(2)).output).toContain('building\nbuilt');
  const { diffs, diffNote } = await step(4);
  expect([diffs, diffNote]).toMatchObject([[{ path: 'a.txt', added: 40, removed: 40 }], undefined]);
  expect(diffs[0].lines[1].text).toMatch(/x \[… 106 more characters\]$/);
});
