// The resident: what it costs an agent that asks it from a plugin, and its memory after a long session.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { PASSING } from './claude-session.mjs';
import { dist, median, ROUNDS, row, scratchProject, sourceFiles } from './support.mjs';

const TEST = (n) => `test('half', () => {\n  expect(half(${n})).toBe(${n / 2});\n});\n`;
const project = scratchProject({ ...sourceFiles(1000), 'half.test.ts': TEST(0) });
project.run(['git', 'init', '-q']);
await sleep(1100);

const { createPlugin } = await import(pathToFileURL(dist('stopdigging-plugin.mjs')));
const plugin = createPlugin(
  {
    client: { session: { get: async () => ({}) }, tui: { showToast: async ({ body }) => console.log(body.message) } },
    directory: project.root,
  },
  { env: project.env, hookArgv: [process.execPath, dist('stopdigging-hook.cjs'), 'opencode'] },
);
const sessionID = 's';
let steps = 0;

const prompt = (text) =>
  plugin['chat.message']({}, { message: { id: `m${++steps}`, sessionID }, parts: [{ type: 'text', text }] });

/** Plays one reply of OpenCode's with one call in it, and returns the time spent in the plugin. */
async function call(tool, args, output, work = () => {}) {
  const info = { id: `m${++steps}`, role: 'assistant', sessionID };
  const [callID, metadata] = [`c${steps}`, { exit: 0 }];
  const state = { status: 'completed', input: args, output, metadata };
  const started = performance.now();
  await plugin.event({ event: { type: 'message.updated', properties: { info } } });
  await plugin['tool.execute.before']({ sessionID, callID, tool }, { args });
  work();
  await plugin['tool.execute.after']({ sessionID, callID, tool, args }, { output, metadata });
  const parts = [{ type: 'tool', messageID: info.id, callID, tool, state }];
  await plugin['experimental.chat.messages.transform']({}, { messages: [{ info, parts }] });
  return performance.now() - started;
}
const grep = () => call('bash', { command: `grep -rn value${steps} src | head` }, `${steps}\n`.repeat(200));

await prompt('Make the parser handle comments.');
await sleep(2000);
const times = [];
for (let round = 0; round < ROUNDS + 2; round++) times.push([await grep(), project.bareNode()]);
const [ours, bare] = [0, 1].map((at) => median(times.slice(2).map((pair) => pair[at])));
row("All hooks of a read-only command, through OpenCode's plugin", ours / bare, 0.3);

for (let round = 0; steps < 5000; round++) {
  await prompt(`Now add case ${round}.`);
  for (let reads = 0; reads < 7; reads++) await grep();
  const [oldString, newString] = [TEST(round), TEST(round + 1)];
  const filePath = join(project.root, 'half.test.ts');
  await call('edit', { filePath, oldString, newString }, 'Done.', () => project.write({ 'half.test.ts': newString }));
  await call('bash', { command: `npm test -- part${round}` }, PASSING);
}
const residents = join(project.home, '.local/state/stopdigging/residents');
const pid = readFileSync(join(residents, readdirSync(residents)[0], 'about'), 'utf8')
  .trim()
  .split('\n')
  .at(-1);
const kilobytes = Number(project.run(['ps', '-o', 'rss=', '-p', pid]).stdout);
row(
  `The resident's memory after ${JSON.parse(project.cli('status', '--json').stdout).steps} steps`,
  kilobytes / 1024,
  150,
  ' MB',
);
