import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hostFrom } from '../../src/base/system/host.ts';
import { findSessions } from '../../src/watch/scan/find.ts';
import { readSessions } from '../../src/watch/scan/read.ts';
import { REPO, sandbox } from '../support/sandbox.ts';

export const fixture = (path) => join(REPO, 'test/fixtures/saved', path);
export const fixtureText = (path) => readFileSync(fixture(path), 'utf8');
export const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
export const scratch = (files = {}) => sandbox(files, { repository: false });

export async function sessionsAt(...paths) {
  const sessions = [];
  for (const source of findSessions(hostFrom({ HOME: process.env.HOME }, REPO), { paths }).sources) {
    for await (const session of readSessions(source)) sessions.push({ ...session, events: [...session.events] });
  }
  return sessions;
}

/** The sessions of a file with this text, or with this value as JSON. */
export function sessionsIn(content, name = 'saved') {
  const box = scratch({
    [name]: typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 1),
  });
  return sessionsAt(join(box.root, name));
}

const editText = (edit) =>
  [edit.op, edit.path, edit.old, edit.new, edit.content, edit.text, edit.to]
    .filter((part) => part !== undefined)
    .join(' | ');
const toolText = (tool) =>
  tool.kind === 'edit' ? tool.edits.map(editText).join(' ; ') : (tool.command ?? tool.path ?? tool.task ?? '');

/** One short line for each event but usage. */
export const story = ({ events }) =>
  events
    .filter(({ type }) => type !== 'usage')
    .map((event) => {
      const { type, tool, status, exitCode, output, text = '', lane } = event;
      const result = `${status}${exitCode === undefined ? '' : ` ${exitCode}`}: ${output}`;
      const line =
        type === 'call' ? `${tool.kind}: ${toolText(tool)}` : type === 'result' ? result : `${type}: ${text}`;
      return `${lane ? '> ' : ''}${line.trim()}`;
    });

export const ofType = ({ events }, type) => events.filter((event) => event.type === type);
export const tokens = (session) =>
  ofType(session, 'usage').reduce((sum, { input, output, cached }) => sum + input + output + cached, 0);

/** Writes a Claude Code transcript row by row. Every reply uses 100 tokens. */
export function transcript({
  id = 'session-1',
  cwd = '/home/dev/shop',
  start = '2026-03-10T12:00:00Z',
  rows = [],
} = {}) {
  const unique = (kind) => `${kind}_${id}_${String(rows.length).padStart(20, '0')}`;
  const api = {
    rows,
    add(row) {
      const timestamp = new Date(Date.parse(start) + rows.length * 1000).toISOString();
      rows.push({
        isSidechain: false,
        cwd,
        sessionId: id,
        type: row.type,
        message: row.message,
        uuid: unique('row'),
        timestamp,
        ...row,
      });
      return api;
    },
    prompt: (content, more = {}) => api.add({ type: 'user', message: { role: 'user', content }, ...more }),
    reply: (block) =>
      api.add({
        type: 'assistant',
        message: { id: unique('msg'), content: [block], usage: { input_tokens: 90, output_tokens: 10 } },
      }),
    say: (text) => api.reply({ type: 'text', text }),
    call(name, input, content, { is_error = false, ...more } = {}) {
      const callId = unique('toolu');
      return api
        .reply({ type: 'tool_use', id: callId, name, input })
        .prompt([{ type: 'tool_result', tool_use_id: callId, content, is_error }], more);
    },
    /** Different edits that all end in the same failure. */
    dig(rounds) {
      for (let round = 0; round < rounds; round++) {
        api.call(
          'Edit',
          { file_path: `${cwd}/cart.py`, old_string: `x = ${round}`, new_string: `x = ${round + 1}` },
          'Updated.',
        );
        const failure = 'FAILED test_cart.py::test_total - assert 1 == 2\n===== 1 failed in 0.01s =====';
        api.call('Bash', { command: 'pytest' }, `Exit code 1\n${failure}`, { is_error: true });
      }
      return api;
    },
    text: () => jsonl(rows),
  };
  return api;
}
