import { jsonl } from './support.ts';

const START = Date.parse('2026-03-10T12:00:00Z');

/** Writes a session of pi entry by entry, each a child of the one before. Every reply uses 100 tokens. */
export function piLog() {
  const rows: object[] = [
    { type: 'session', version: 3, id: 'pi-1', timestamp: new Date(START).toISOString(), cwd: '/home/dev/shop' },
  ];
  const idAt = (row: number) => (row > 0 ? row.toString(16).padStart(8, '0') : null);
  const now = () => START + rows.length * 1000;
  const log = {
    rows,
    add(type: string, fields: object = {}) {
      const timestamp = new Date(now()).toISOString();
      rows.push({ type, id: idAt(rows.length), parentId: idAt(rows.length - 1), timestamp, ...fields });
      return log;
    },
    message: (role: string, fields: object) => log.add('message', { message: { role, ...fields, timestamp: now() } }),
    prompt: (text: string) => log.message('user', { content: [{ type: 'text', text }] }),
    reply: (content: object[], stopReason: string) =>
      log.message('assistant', {
        content,
        usage: { input: 50, output: 10, cacheRead: 30, cacheWrite: 10 },
        stopReason,
      }),
    say: (text: string) => log.reply([{ type: 'text', text }], 'stop'),
    /** Every call has one id, as with providers that number them afresh in each reply. */
    call: (name: string, input: object, text: string, more: object = {}) =>
      log.reply([{ type: 'toolCall', id: 'call_0', name, arguments: input }], 'toolUse').message('toolResult', {
        toolCallId: 'call_0',
        toolName: name,
        content: [{ type: 'text', text }],
        isError: false,
        ...more,
      }),
    /** A script of code mode that made these calls. */
    script: (...calls: object[]) =>
      log.call('codemode', { code: `// ${rows.length}` }, 'Script completed', {
        nestedCalls: { calls: calls.map((call, n) => ({ id: `call_0/${n + 1}`, status: 'ok', ...call })) },
      }),
    text: () => jsonl(rows),
  };
  return log;
}
