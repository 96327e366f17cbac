import { join } from 'node:path';
import fc from 'fast-check';
import { h } from 'preact';
import { expect, test } from 'vitest';
import { toHtml } from '../../src/fronts/web/report/html.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { EXAMPLES, MARKUP, type SavedCall, SECRETS, saveSession, saveUnrulySession, serve } from '../support/web.ts';

const decoded = (html: string) => html.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));

async function reportOf(box: Sandbox, ...paths: string[]) {
  const { code, stdout, stderr } = await box.cli(['scan', '--html', 'report.html', ...paths]);
  expect(code, stderr).toBe(0);
  return { html: box.read('report.html'), stdout };
}

function expectHarmless(text: string) {
  for (const secret of Object.values(SECRETS)) expect(text).not.toContain(secret);
  for (const control of ['\x1b', '\x07', '\u202e']) expect(text).not.toContain(control);
}

test('the report holds every finding with its evidence, and needs no other file', async () => {
  const { html, stdout } = await reportOf(sandbox(), '--json', EXAMPLES);
  const findings = stdout
    .trim()
    .split('\n')
    .flatMap((line) => JSON.parse(line).findings);
  const alarms = findings.filter(({ severity }) => severity !== 'note');
  expect(alarms).toHaveLength(5);
  const withoutLinks = decoded(html.replace(/<\/?a\b[^>]*>/g, ''));
  for (const { message, evidence } of alarms)
    for (const text of [message, ...evidence])
      expect(withoutLinks).toContain(text.replace(/\s+/g, ' ').replaceAll('/home/dev', '~'));
  expect(html).toContain('aria-label="Tests against runs"');
  expect(html).toContain('1 session with no findings');
  expect(html).not.toMatch(/<(?:script|link|img|iframe)\b|\ssrc=|\shref="(?!#)|url\(|@import/);
});

test('every session of the report holds each step that it cites, and marks those that it leaves out', async () => {
  const box = sandbox();
  const failure = 'Exit code 1\nFAILED test_cart.py::test_total - assert 110 == 120\n1 failed in 0.1s';
  const round = (n: number): SavedCall[] => [
    ['Edit', { file_path: '/home/dev/shop/cart.py', old_string: `n = ${n}`, new_string: `n = ${n + 1}` }, 'Updated.'],
    ...['a', 'b', 'c'].map((name): SavedCall => ['Read', { file_path: `/home/dev/shop/${name}${n}.py` }, 'pass']),
    ['Bash', { command: 'pytest' }, failure, true],
  ];
  for (let n = 0; n < 27; n++)
    saveSession(join(box.root, `${n}.jsonl`), `s${n}`, 'Fix the total', [0, 1, 2, 3, 4, 5].flatMap(round));
  const { html } = await reportOf(box, '.', EXAMPLES);
  const targets = [...html.matchAll(/href="#([^"]+)"/g)].map(([, id]) => id);
  expect(targets).toEqual(expect.arrayContaining(['session-27-step-16', 'session-30']));
  expect(targets.filter((id) => !html.includes(`id="${id}"`))).toEqual([]);
  expect(html).toMatch(/Steps 12–15 are left out/);
  expect(/<nav.*?<\/li>/s.exec(html)?.[0]).toMatch(/shop.*2026-01-01.*\d+ calls spent/);
});

test('secrets and home folders in the places where people really have them stay out of the report', async () => {
  const box = sandbox();
  const values = Array.from({ length: 9 }, (_, n) => `quince${'abcdefghi'[n]}marrow`);
  const env = '/home/dev/shop/.env';
  const failure = 'Exit code 1\nFAILED test_cart.py::test_total - assert 110 == 120\n1 failed in 0.1s';
  const leaks: SavedCall[] = [
    [
      'Edit',
      { file_path: env, old_string: 'A=1', new_string: `A=${values[0]}` },
      `The file now reads:\n1\tA=${values[0]}`,
    ],
    ['Grep', { pattern: 'B', path: env }, `B=${values[1]}`],
    ['Bash', { command: 'grep C .env' }, `C=${values[2]}`],
    ['Bash', { command: `cat >> .env <<EOF\nD=${values[3]}\nEOF` }, ''],
    ['Bash', { command: `export DB_PASS="${values[4]}"; STRIPE_KEY="${values[5]}" sshpass -p ${values[6]} true` }, ''],
    ['Bash', { command: 'cat config.txt' }, `SECRET_KEY_BASE = "${values[7]}"\nPOSTGRES_PASSWORD: ${values[8]}`],
    [
      'Bash',
      { command: 'cat paths.txt' },
      'file:///Users/zuleika/a -home-zuleika-shop -I/home/zuleika/b /mnt/c/Users/zuleika/c "x\\n/home/zuleika/d"',
    ],
  ];
  // Each lies just before a finding's last step, where the report shows it.
  for (const [n, leak] of leaks.entries()) {
    const rounds = [0, 1, 2, 3, 4, 5].flatMap((round): SavedCall[] => [
      [
        'Edit',
        { file_path: '/home/dev/shop/cart.py', old_string: `n = ${round}`, new_string: `n = ${round + 1}` },
        'Updated.',
      ],
      ...(round === 5 ? [leak] : []),
      ['Bash', { command: 'pytest' }, failure, true],
    ]);
    saveSession(join(box.root, `${n}.jsonl`), `s${n}`, 'Fix the total', rounds);
  }
  const text = decoded((await reportOf(box, '.')).html);
  for (const shown of ['grep C .env', 'cat >> .env', 'sshpass -p', 'POSTGRES_PASSWORD', 'cat paths.txt'])
    expect(text).toContain(shown);
  expect([...values, 'zuleika'].filter((secret) => text.includes(secret))).toEqual([]);
});

test('the report has no secret, home folder, escape sequence or markup from a session', async () => {
  const box = sandbox();
  saveUnrulySession(join(box.root, 'unruly.jsonl'));
  const { html, stdout } = await reportOf(box, 'unruly.jsonl');
  for (const shown of [MARKUP, '<b>cart.py', '.env.local', 'cat ~/deploy.txt', 'password = "[redacted]"'])
    expect(decoded(html)).toContain(shown);
  expect(html).not.toMatch(/<(?:script|img|b)\b|\/home\/dev/);
  expectHarmless(decoded(html));
  expectHarmless(stdout);
});

test('nor has anything that the server sends', async () => {
  const box = sandbox();
  saveUnrulySession(join(box.root, 'unruly.jsonl'));
  const ui = await serve(box, ['unruly.jsonl']);
  const { key, steps } = await ui.first();
  expect(steps).toBe(17);
  const parts = ['', '/pages/0', ...Array.from({ length: steps }, (_, index) => `/steps/${index + 1}`)];
  for (const path of ['/sessions', ...parts.map((part) => `/sessions/${key}${part}`)]) {
    const { status, body } = await ui.api(path);
    expect(status).toBe(200);
    JSON.stringify(body, (_, value) => (typeof value === 'string' ? expectHarmless(value) : value));
  }
});

test('with no sessions the report says so', async () => {
  expect((await reportOf(sandbox())).html).toContain('No saved session was found.');
});

test('a session is never overwritten, and a missing folder is named', async () => {
  const box = sandbox();
  for (const name of ['a.jsonl', 'b.txt']) {
    saveUnrulySession(join(box.root, name));
    const before = box.read(name);
    expect(await box.cli(['scan', '--html', name, EXAMPLES])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('looks like a saved session'),
    });
    expect(box.read(name)).toBe(before);
  }
  expect(await box.cli(['scan', '--html', 'missing/report.html', EXAMPLES])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('its folder does not exist'),
  });
});

test('any text stays text, as content and in an attribute', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'<>&"\'/=#;1 a') }), (text) => {
      const [, title, content] =
        /^<p title="([^<>"]*)">([^<>]*)<\/p>$/.exec(toHtml(h('p', { title: text }, text))) ?? [];
      expect([decoded(title), decoded(content)]).toEqual([text, text]);
    }),
  );
  expect(toHtml(JSON.parse('{"type":"script","props":{},"constructor":null}'))).toBe('');
});
