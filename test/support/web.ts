import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import type { Overview, SessionList } from '../../src/web/model.ts';
import { claudeHooks } from './claude-hooks.ts';
import { fruitless } from './projects.ts';
import { CLI, REPO, type Sandbox } from './sandbox.ts';

export const EXAMPLES = join(REPO, 'examples/sessions');

/** Generous, because no test measures time: this only ends a hang. */
export const PATIENCE = { timeout: 60_000, interval: 50 };

/** Runs the built `ui` until the test ends. */
export async function serve(box: Sandbox, args: string[] = []) {
  const server = box.start(process.execPath, [CLI, 'ui', '--no-open', ...args]);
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

type SavedCall = [tool: string, input: object, output: string, failed?: boolean];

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
