// Generates Claude Code sessions with about the mix of real ones: a call for every 13 kB, a third of them commands.
import { closeSync, mkdirSync, openSync, readdirSync, writeSync } from 'node:fs';
import { join } from 'node:path';

export const sessionFiles = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(folder, name));

let serial = 0;
const uuid = () => `00000000-0000-4000-8000-${String(++serial).padStart(12, '0')}`;
const lines = (amount, line) => Array.from({ length: amount }, (_, index) => line(index)).join('\n');
const source = (seed, amount) =>
  lines(amount, (index) => `  const total${index} = price(cart, "item-${seed}") * ${index};`);
const testRun = (seed, failing) =>
  `${lines(20, (index) => `✔ prices item ${index} (${seed % 9}.${index}ms)`)}\n${
    failing ? `✖ rounds case ${seed} (1ms)\n  AssertionError: ${seed} !== 3\n` : ''
  }ℹ tests 21\nℹ pass ${failing ? 20 : 21}\nℹ fail ${failing ? 1 : 0}`;

/** Each gives a tool's name, its input, the text of its result and the row's details. */
const CALLS = [
  (path, seed) => {
    const content = source(seed, 150);
    return [
      'Read',
      { file_path: path },
      content.replace(/^/gm, '    12→'),
      { type: 'text', file: { filePath: path, content } },
    ];
  },
  (_, seed) => [
    'Grep',
    { pattern: `item-${seed}` },
    lines(12, (index) => `src/cart${index}.js:${seed}`),
    { numFiles: 12 },
  ],
  (path, seed) => {
    const [old, text] = [`${source(seed, 4)}\n`, `${source(seed + 1, 5)}\n`];
    const details = { filePath: path, oldString: old, newString: text, originalFile: source(seed, 200) };
    return [
      'Edit',
      { file_path: path, old_string: old, new_string: text },
      `The file ${path} has been updated.`,
      details,
    ];
  },
  (_, seed) => ['Bash', { command: 'npm test 2>&1 | tail -40' }, testRun(seed, seed % 4 === 0)],
  (_, seed) => [
    'TodoWrite',
    { todos: [{ content: `Price item ${seed}`, status: 'pending' }] },
    'Todos have been modified.',
    {},
  ],
  (_, seed) => [
    'Bash',
    { command: `git status --short && git log --oneline -${seed % 40}` },
    lines(12, (index) => ` M src/cart${index}.js`),
  ],
];

function turnRows(sessionId, turn) {
  const rows = [];
  const add = (row) => {
    const timestamp = new Date(1.77e12 + serial * 1000).toISOString();
    rows.push({
      parentUuid: uuid(),
      isSidechain: false,
      cwd: '/home/dev/shop',
      sessionId,
      version: '2.1.80',
      ...row,
      uuid: uuid(),
      timestamp,
    });
  };
  const reply = (...blocks) => {
    const usage = {
      input_tokens: 9,
      cache_creation_input_tokens: 900,
      cache_read_input_tokens: 60_000,
      output_tokens: 200,
    };
    const id = `msg_${uuid()}`;
    for (const block of blocks)
      add({
        type: 'assistant',
        requestId: `req_${id}`,
        message: { model: 'claude-sonnet-4-5', id, role: 'assistant', content: [block], usage },
      });
  };
  add({ type: 'user', message: { role: 'user', content: `Make the cart round the price of item ${turn}.` } });
  for (let step = 0; step < 12; step++) {
    const path = `/home/dev/shop/src/cart${turn % 9}${step === 8 && turn % 2 ? '.test' : ''}.js`;
    const [name, input, content, toolUseResult = { stdout: content, stderr: '' }] = CALLS[step % CALLS.length](
      path,
      serial,
    );
    const id = `toolu_${uuid()}`;
    const thought =
      step % 2
        ? { type: 'text', text: 'Next I will check how the total is rounded.' }
        : { type: 'thinking', thinking: source(step, 6), signature: 'A'.repeat(900) };
    reply(thought, { type: 'tool_use', id, name, input });
    add({ type: 'progress', data: { type: 'hook_progress', output: source(step, 20) }, toolUseID: id });
    add({
      type: 'user',
      message: { role: 'user', content: [{ tool_use_id: id, type: 'tool_result', content }] },
      toolUseResult,
    });
  }
  reply({ type: 'text', text: `The cart now rounds the price of item ${turn}.` });
  return rows;
}

export function writeSessions(store, megabytes, megabytesEach) {
  const folder = join(store, '-home-dev-shop');
  mkdirSync(folder, { recursive: true });
  for (let written = 0; written < megabytes; written += megabytesEach) {
    const sessionId = uuid();
    const file = openSync(join(folder, `${sessionId}.jsonl`), 'w');
    for (let turn = 0, size = 0; size < megabytesEach * 1e6; turn++) {
      size += writeSync(
        file,
        turnRows(sessionId, turn)
          .map((row) => `${JSON.stringify(row)}\n`)
          .join(''),
      );
    }
    closeSync(file);
  }
}
