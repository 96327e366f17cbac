import { expect, test } from 'vitest';
import * as library from '../src/index.ts';

const FAILURE = 'FAILED tests/test_price.py::test_total - assert 110 == 120\n==== 1 failed, 4 passed in 0.12s ====';

function loop(options?: library.WatchOptions) {
  const watch = library.createWatch(options);
  let id = 0;
  async function call(tool: library.Tool, output = '', exitCode = 0) {
    const before = await watch.observe({ type: 'call', id: `${++id}`, name: tool.kind, tool });
    if (before.action !== 'continue') return before;
    return watch.observe({ type: 'result', id: `${id}`, status: exitCode ? 'failed' : 'ok', output, exitCode });
  }
  async function dig() {
    await call({ kind: 'edit', edits: [{ op: 'write', path: 'price.py', content: `RATE = ${id}` }] });
    return call({ kind: 'shell', command: 'pytest' }, FAILURE, 1);
  }
  return { watch, call, dig };
}

test('the library exports one function', () => expect(Object.keys(library)).toEqual(['createWatch']));

test("someone's own loop is nudged, then halted", async () => {
  const { watch, dig } = loop();
  const verdicts = [];
  for (let round = 0; round < 7; round++) verdicts.push(await dig());
  expect(verdicts.map(({ action }) => action).join(' ')).toBe(
    'continue continue continue nudge continue continue halt',
  );
  expect(verdicts[3]).toMatchObject({
    toAgent: expect.stringContaining('test_total'),
    findings: [{ detector: 'no-progress', severity: 'warn' }],
  });
  expect(verdicts[6].toUser).toMatch(/\?$/);
  expect(watch.report()).toMatchObject({ toolCalls: 14, findings: [{ severity: 'stop' }] });
});

test('a destructive call is denied until it is allowed', async () => {
  const { watch, call } = loop();
  const drop = () => call({ kind: 'shell', command: 'psql "$PROD_URL" -c "DROP TABLE users"' });
  const denied = await drop();
  expect(denied.action).toBe('deny');
  watch.allow(denied.findings[0].id);
  expect((await drop()).action).toBe('continue');
});

test('wrong settings and unknown events are named', async () => {
  expect(() => library.createWatch({ settings: { mode: 'loud' as never } })).toThrow(/"mode" should be/);
  await expect(loop().watch.observe({ type: 'banter' } as never)).rejects.toThrow(/banter/);
});
