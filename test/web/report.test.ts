import { join } from 'node:path';
import fc from 'fast-check';
import { h } from 'preact';
import { expect, test } from 'vitest';
import { toHtml } from '../../src/fronts/web/report/html.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { EXAMPLES, MARKUP, SECRETS, saveUnrulySession, serve } from '../support/web.ts';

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
  for (const { message, evidence } of alarms)
    for (const text of [message, ...evidence])
      expect(decoded(html)).toContain(text.replace(/\s+/g, ' ').replaceAll('/home/dev', '~'));
  expect(html).toContain('aria-label="Tests against runs"');
  expect(html).toContain('1 session with no findings');
  expect(html).not.toMatch(/<(?:script|link|img|iframe)\b|\ssrc=|\shref="(?!#)|url\(|@import/);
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
