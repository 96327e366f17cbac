import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import type { Overview, SessionList } from '../../src/fronts/web/model.ts';
import { claudeHooks } from './claude-hooks.ts';
import { fruitless } from './projects.ts';
import { CLI, REPO, type Sandbox } from './sandbox.ts';

export const EXAMPLES = join(REPO, 'examples/sessions');

/** Generous, because no test measures time: this only ends a hang. */
export const PATIENCE = { timeout: 60_000, interval: 50 };

/** Runs the built `ui` until the test ends. */
export async function serve(box: Sandbox, args: string[] = [], { browser = '' } = {}) {
  const server = box.start(process.execPath, [CLI, 'ui', ...(browser ? [] : ['--no-open']), ...args], {
    env: { BROWSER: browser },
  });
  const stop = () => {
    server.child.kill();
    return server.done;
  };
  onTestFinished(async () => void (await stop()));
  await vi.waitFor(() => expect(server.seen.stdout, server.seen.stderr).toContain('\n'), PATIENCE);
  const url = new URL(server.seen.stdout.trim());
  const authorization = `Bearer ${url.searchParams.get('token')}`;

  /** A POST where there is a body. */
  async function api(path: string, body?: unknown) {
    const sending = body !== undefined && { method: 'POST', body: JSON.stringify(body) };
    const response = await fetch(`${url.origin}/api${path}`, { headers: { authorization }, ...sending });
    return { status: response.status, body: await response.json() };
  }
  /** Asks until the answer is as wanted, as the page does. */
  const when = <Data>(path: string, wanted: (data: Data) => unknown): Promise<Data> =>
    vi.waitFor(async () => {
      const { status, body } = await api(path);
      if (status !== 200 || !wanted(body)) throw new Error(`${path} is still ${status} ${JSON.stringify(body)}`);
      return body;
    }, PATIENCE);
  const list = (query = '') => when<SessionList>(`/sessions${query}`, ({ unread }) => unread === 0);
  const open = (key: string) => when<Overview>(`/sessions/${key}`, ({ reading }) => !reading);
  const first = async () => open((await list()).rows[0].key);
  return { url, authorization, seen: server.seen, stop, api, when, list, open, first };
}

export type SavedCall = [tool: string, input: object, output: string, failed?: boolean];

/** Writes a session as Claude Code saves one. */
export function saveSession(path: string, session: string, prompt: string, calls: SavedCall[], ids: string[] = []) {
  const messages = [
    { role: 'user', content: prompt },
    ...calls.flatMap(([name, input, content, failed], index) => {
      const id = ids[index] ?? `toolu_${session}_${index}`;
      return [
        { role: 'assistant', id: `msg_${id}`, content: [{ type: 'tool_use', id, name, input }] },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content, is_error: failed }] },
      ];
    }),
  ];
  const rows = messages.map((message, index) => ({
    type: message.role,
    uuid: `${session}-${index}`,
    parentUuid: index ? `${session}-${index - 1}` : null,
    sessionId: session,
    cwd: '/home/dev/shop',
    version: '2.1.80',
    timestamp: new Date(Date.UTC(2026, 0, 1, 9, 0, index)).toISOString(),
    message,
  }));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
}

export const MARKUP = `"><img src=x onerror="document.title='ran'"></style><script>document.title='ran'</script>`;

/** Made-up values, put together here so that no scanner takes this file for a leak. */
export const SECRETS = {
  prompt: ['sk', 'ant', 'api03', 'Prompt0123456789abcdefghij'].join('-'),
  command: ['ghp', 'Command0123456789abcdefghijklmnop'].join('_'),
  output: ['AKIA', 'OUTPUT0123456789'].join(''),
  edit: 'Edited-hunter2',
  envFile: 'no telling shape at all',
  keyFile: 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASC',
};

/** A saved plateau with markup, escape sequences and secrets in every text that an agent or a user controls. */
export function saveUnrulySession(path: string) {
  const unruly = `\x1b[31m${MARKUP}\x1b]0;title\x07\u202e`;
  const coloured = `${SECRETS.output.slice(0, 8)}\x1b[1m${SECRETS.output.slice(8)}`;
  const output = `Exit code 1\n${unruly}\nFAILED test_cart.py::test_total - AssertionError: ${coloured} ${MARKUP}\n1 failed in 0.1s`;
  const run: SavedCall = ['Bash', { command: `GH=${SECRETS.command} pytest # ${unruly}` }, output, true];
  const key = ['-----BEGIN PRIVATE', `KEY-----\n${SECRETS.keyFile}\n-----END PRIVATE KEY-----`].join(' ');
  const edit = (n: number): SavedCall => [
    'Edit',
    {
      file_path: '/home/dev/shop/<b>cart.py',
      old_string: `n = ${n}`,
      new_string: `password = "${SECRETS.edit}"\n# ${unruly}\nn = ${n + 1}`,
    },
    'Updated.',
  ];
  saveSession(path, 'unruly', `${SECRETS.prompt} ${unruly}`, [
    run,
    ['Read', { file_path: '/home/dev/shop/.env' }, `PHRASE: ${SECRETS.envFile}`],
    ['Write', { file_path: '/home/dev/shop/.env.local', content: SECRETS.envFile }, 'Created.'],
    ['Bash', { command: 'cat /home/dev/deploy.txt' }, key],
    ...[0, 1, 2, 3, 4, 5].flatMap((n) => [edit(n), run]),
  ]);
}

/** A watched agent in the PLATEAU project, which has been asked and has run the failing test once: two steps. */
export async function plateauAgent(box: Sandbox, session = 'session-1') {
  const agent = claudeHooks(box, { session });
  const prompt = 'Make the price test pass';
  const test: SavedCall = ['Bash', { command: 'node --test' }, ''];
  const calls = [test];
  await agent.prompt(prompt);
  await agent.bash('node --test');
  return {
    ...agent,
    /** Edits that change nothing, each followed by the same failure. The transcript follows, for a rewind to cut. */
    async dig(rounds: number) {
      for (let round = 0; round < rounds; round++) {
        await agent.edit(...fruitless((calls.length - 1) / 2));
        await agent.bash('node --test');
        calls.push(['Edit', {}, ''], test);
      }
      const ids = calls.map((_, index) => `toolu_${session}_main_${index + 2}`);
      saveSession(agent.transcript, session, prompt, calls, ids);
    },
  };
}

/** Gives the project a real ledger, with one change that helps and one that harms, and a drafted map. */
export async function measuredProject(box: Sandbox) {
  const stage = (name: string, body: string) =>
    `function ${name}(input) {\n  return ${body};\n}\nmodule.exports = { ${name} };\n`;
  box.commit({
    'evaluate.js': "console.log(require('./rank.js').rank(50));\n",
    'rank.js': `const { score } = require('./score.js');\nconst { order } = require('./order.js');\n${stage('rank', 'order(score(input))')}`,
    'score.js': stage('score', 'input'),
    'order.js': stage('order', 'input'),
  });
  box.commit({ 'score.js': stage('score', 'input + 10') }, 'Weight titles twice');
  box.commit({ 'order.js': stage('order', 'input - 4') }, 'Boost recent documents');
  for (const args of [
    ['prune', '--metric', 'node evaluate.js', '--higher', '--base', 'HEAD~2'],
    ['map', 'draft', '--entry', 'rank.js'],
  ])
    expect(await box.cli(args)).toMatchObject({ code: 0 });
  return box;
}
