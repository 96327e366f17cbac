import { appendFileSync, chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { findProject } from '../../src/base/system/project.ts';
import type { Overview, SessionList } from '../../src/fronts/web/model.ts';
import { journalPath } from '../../src/store/journal/journal.ts';
import { claudeHooks } from '../support/claude-hooks.ts';
import { PLATEAU } from '../support/projects.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';
import { EXAMPLES, PATIENCE, plateauAgent, type SavedCall, saveSession, serve } from '../support/web.ts';

const journalOf = (box: Sandbox, session = 'session-1') => journalPath(findProject(box.host), 'claude-code', session);

/** Not with fetch, which would put the Host header and the path right. */
const statusOf = (url: URL, path: string, headers: Record<string, string> = {}, method = 'GET') =>
  new Promise((resolve, reject) => {
    request({ host: url.hostname, port: url.port, path, method, headers }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on('error', reject)
      .end();
  });

describe('who may ask', () => {
  test('it listens on 127.0.0.1 alone, and prints only its address on stdout', async () => {
    // The address is the one that the system reports for the socket.
    const { stop } = await serve(sandbox());
    expect(await stop()).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+\/\?token=\w{48}\n$/),
    });
  });

  test('data and actions need the token of this very start', async () => {
    const box = sandbox();
    const [{ url, authorization }, other] = [await serve(box), await serve(box)];
    for (const headers of [{}, { authorization: 'Bearer ' }, { authorization: other.authorization }]) {
      for (const path of ['/api/sessions', '/api/sessions/a/steps/1', '/api/projects'])
        expect(await statusOf(url, path, headers), path).toBe(401);
      expect(await statusOf(url, '/api/rewinds/a/apply', headers, 'POST')).toBe(401);
    }
    expect(await statusOf(url, '/api/sessions', { authorization })).toBe(200);
    expect(await (await fetch(url.origin)).text()).not.toContain(url.searchParams.get('token'));
  });

  test('another Host or Origin is refused, even with the token', async () => {
    const { url, authorization } = await serve(sandbox());
    const ask = (headers: object, path = '/api/sessions') => statusOf(url, path, { authorization, ...headers });
    for (const host of ['example.test', `example.test:${url.port}`, '127.0.0.1.example.test', 'localhost.example.test'])
      expect([await ask({ host }), await ask({ host }, '/')], host).toEqual([403, 403]);
    for (const origin of ['https://example.test', 'null', 'http://127.0.0.1:1'])
      expect(await ask({ origin }), origin).toBe(403);
    expect(await ask({ origin: url.origin })).toBe(200);
    // As through an SSH tunnel.
    expect(await ask({ host: 'localhost:9000', origin: 'http://localhost:9000' })).toBe(200);
  });

  test('it serves only its own files, which may load nothing from elsewhere', async () => {
    const { url } = await serve(sandbox());
    for (const path of ['/../cli.js', '/..%2fcli.js', '/%2e%2e/%2e%2e/package.json'])
      expect([400, 404], path).toContain(await statusOf(url, path));
    const { headers } = await fetch(url);
    expect(headers.get('content-security-policy')).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    expect(headers.get('cache-control')).toBe('no-store');
  });

  test("the browser's command line holds an address that works once, and not the token", async () => {
    const box = sandbox({ browser: '#!/bin/sh\necho "$1" > opened.tmp && mv opened.tmp opened\n' });
    chmodSync(join(box.root, 'browser'), 0o755);
    const { url } = await serve(box, [], { browser: join(box.root, 'browser') });
    const opened = await vi.waitFor(() => box.read('opened').trim(), PATIENCE);
    expect(opened).not.toContain(url.searchParams.get('token'));
    expect((await fetch(opened)).url).toBe(url.href);
    expect((await fetch(opened)).url).toBe(`${url.origin}/`);
  });
});

describe('bad input', () => {
  test('a taken port is named, and its server goes on', async () => {
    const box = sandbox();
    const { url, api } = await serve(box);
    const { code, stdout, stderr } = await box.cli(['ui', '--no-open', '--port', url.port]);
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toMatch(new RegExp(`Port ${url.port} is already in use.*--port`, 's'));
    expect((await api('/sessions')).status).toBe(200);
  });

  test.each([
    [['--port', '70000'], '0 to 65535'],
    [['--port', 'http'], '0 to 65535'],
    [['missing.jsonl'], 'missing.jsonl'],
    [['notes.txt'], 'notes.txt'],
  ])('ui %j', async (args, said) => {
    const ran = await sandbox({ 'notes.txt': 'no session' }).cli(['ui', '--no-open', ...args]);
    expect(ran).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(said) });
  });

  test('with no browser it says so, and goes on', async () => {
    const box = sandbox();
    const { seen, api } = await serve(box, [], { browser: join(box.root, 'missing') });
    await vi.waitFor(() => expect(seen.stderr).toContain('No browser could be started'), PATIENCE);
    expect((await api('/sessions')).status).toBe(200);
  });

  test('a damaged journal shows the rest and is left as it is; one of a newer version hides no other', async () => {
    const box = sandbox(PLATEAU);
    const agent = await plateauAgent(box);
    appendFileSync(journalOf(box), '{"type":"call","id":\n\0\0\n{"type":"result","id":7}\n');
    await agent.prompt('Go on');
    const header = JSON.parse(readFileSync(journalOf(box), 'utf8').split('\n')[0]);
    writeFileSync(journalOf(box, 'future'), `${JSON.stringify({ ...header, session: 'future', version: 99 })}\n`);
    writeFileSync(journalOf(box, 'noise'), 'not\na journal\n');
    const before = readFileSync(journalOf(box));

    const ui = await serve(box);
    const rows = Object.fromEntries((await ui.list()).rows.map((row) => [row.session, row]));
    expect(rows.future).toMatchObject({ standing: 'unreadable', line: expect.stringContaining('newer stopdigging') });
    expect(await ui.open(rows.noise.key)).toMatchObject({ steps: 0, notices: [expect.stringContaining('2 records')] });
    expect(await ui.open(rows['session-1'].key)).toMatchObject({
      steps: 3,
      notices: [expect.stringContaining('3 records')],
    });
    expect(readFileSync(journalOf(box))).toEqual(before);
  });

  test('a damaged cache is passed over', async () => {
    const box = sandbox();
    const first = await serve(box, [EXAMPLES]);
    const { rows } = await first.list();
    await first.stop();
    const cache = join(box.host.stateDir, 'scan-cache/ui.jsonl');
    writeFileSync(cache, readFileSync(cache, 'utf8').replaceAll('"steps":', '"steps":9'));
    expect((await (await serve(box, [EXAMPLES])).list()).rows).toEqual(rows);
  });

  test('after a restart a long session opens whole at once, and never as it was before it changed', async () => {
    const box = sandbox();
    const path = join(box.root, 'long.jsonl');
    const save = (calls: number) =>
      saveSession(
        path,
        'long',
        'Read it all',
        Array.from({ length: calls }, (_, n): SavedCall => ['Read', { file_path: `/home/dev/shop/${n}.js` }, `${n}`]),
      );
    const screens = () => readdirSync(join(box.host.stateDir, 'scan-cache')).filter((name) => /^screen-/.test(name));
    save(3000);
    const first = await serve(box, ['.']);
    const overview = await first.first();
    const at = `/sessions/${overview.key}`;
    const parts = ['', '/pages/0', '/steps/1', '/steps/3001', '/pages/3'];
    const answers = async ({ api }: typeof first) => {
      const all = [];
      for (const part of parts) all.push(await api(at + part));
      return all;
    };
    const before = await answers(first);
    expect(before.map(({ status }) => status)).toEqual(parts.map(() => 200));
    await first.stop();

    expect(screens()).toHaveLength(1);
    const second = await serve(box, ['.']);
    expect(await answers(second)).toEqual(before);
    await second.stop();

    save(3050);
    const third = await serve(box, ['.']);
    expect((await third.api(at)).body).not.toMatchObject({ steps: 3001, reading: false });
    expect(await third.open(overview.key)).toMatchObject({ steps: 3051 });
    rmSync(path);
    await third.stop();
    expect(screens()).toEqual([]);
  });

  test('a request that makes no sense gets a message and changes nothing', async () => {
    const box = sandbox(PLATEAU);
    await (await plateauAgent(box)).stop('It fails.');
    const ui = await serve(box);
    const at = `/sessions/${(await ui.first()).key}`;
    const before = readFileSync(journalOf(box));
    for (const [status, path, body] of [
      [404, '/sessions/unknown'],
      [404, `${at}/steps/0`],
      [404, '/projects/unknown'],
      [404, `${at}/allow`, { finding: 'unknown' }],
      [400, `${at}/allow`, null],
      [400, `${at}/rewinds`, { step: 1.5, scope: 'files' }],
      [409, `${at}/rewinds`, { step: 99, scope: 'files' }],
      [409, '/rewinds/unknown/apply', { prompt: 'Go on' }],
      [400, '/rewinds/unknown/apply', { prompt: ' ' }],
    ] as [number, string, unknown][])
      expect(await ui.api(path, body), path).toEqual({
        status,
        body: { message: expect.any(String), next: expect.any(String) },
      });
    expect(readFileSync(journalOf(box))).toEqual(before);
  });
});

describe('the list', () => {
  test('puts who needs a person first, and can be searched', async () => {
    const box = sandbox(PLATEAU);
    await (await plateauAgent(box, 'stuck')).dig(6);
    const calm = claudeHooks(box, { session: 'calm' });
    await calm.prompt('Say hello');
    await calm.stop('Hello.');
    const ui = await serve(box, [EXAMPLES]);
    const { rows, waiting } = await ui.list();
    expect(rows.map(({ group }) => group)).toEqual(['needs', 'dug', 'dug', 'dug', 'rest', 'rest']);
    expect([waiting, rows[0]]).toMatchObject([
      1,
      { session: 'stuck', standing: 'stopped', line: expect.stringContaining('?') },
    ]);
    expect((await ui.list('?search=flaky+PI')).rows).toMatchObject([{ project: expect.stringContaining('flake') }]);
    expect(await ui.list('?limit=2')).toMatchObject({ total: 6, rows: [{}, {}] });
    expect((await ui.list('?agent=codex')).rows).toEqual([]);
  });

  test('says when a call is held for an answer', async () => {
    const box = sandbox(PLATEAU);
    const agent = await plateauAgent(box);
    const edit = {
      file_path: join(box.root, 'price.test.js'),
      old_string: "test('total",
      new_string: "test.skip('total",
    };
    const answer = await agent.send('PreToolUse', { tool_name: 'Edit', tool_use_id: 'held', tool_input: edit });
    expect(answer?.hookSpecificOutput.permissionDecision).toBe('ask');
    expect((await (await serve(box)).list()).rows).toMatchObject([{ group: 'needs', standing: 'asking' }]);
  });

  test("shows a session once though it is both watched and saved, and finds the agents' new files", async () => {
    const box = sandbox(PLATEAU);
    await (await plateauAgent(box)).dig(1);
    const ui = await serve(box);
    expect((await ui.list()).rows).toMatchObject([
      { session: 'session-1', standing: expect.not.stringMatching('saved') },
    ]);
    saveSession(
      join(box.home, '.claude/projects/shop/later.jsonl'),
      'later',
      '# Add a discount to every cart total\n\nDetails',
      [],
    );
    const { rows } = await ui.when<SessionList>('/sessions', ({ total }) => total === 2);
    expect(rows.at(-1)).toMatchObject({ standing: 'saved', title: 'Add a discount to every cart total' });
  });
});

describe('a session', () => {
  test('has the findings of scan, and a grid that tells a flake from a plateau', async () => {
    const box = sandbox();
    const ui = await serve(box, [EXAMPLES]);
    const reports = (await box.cli(['scan', '--json', EXAMPLES])).stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const grids: Record<string, Overview['grid']> = {};
    for (const { key, session, project = '' } of (await ui.list()).rows) {
      const { findings, grid } = await ui.open(key);
      const ids = (list: { id: string }[]) => list.map(({ id }) => id).sort();
      expect(ids(findings)).toEqual(ids(reports.find((report) => report.session === session).findings));
      grids[project.split('/').at(-1) ?? ''] = grid;
    }
    expect(grids.flake.tests).toMatchObject([{ pattern: 'flaky', cells: expect.stringMatching(/^fp/) }]);
    expect(grids.flake.runs[1].files).toBe('same');
    expect(grids.plateau.tests).toMatchObject([{ pattern: 'stuck', cells: 'fsssss' }]);
    expect(grids.plateau.runs.slice(1).map(({ files }) => files)).toEqual(Array(5).fill('changed'));
  });

  test('charts a plateau on a plain script, and no other command', async () => {
    const box = sandbox();
    const failure =
      'Exit code 1\nTraceback (most recent call last):\n  File "repro.py", line 3, in <module>\nValueError: bad total';
    const round = (n: number): SavedCall[] => [
      ['Edit', { file_path: '/home/dev/shop/cart.py', old_string: `n = ${n}`, new_string: `n = ${n + 1}` }, 'Updated.'],
      ['Bash', { command: 'cd /home/dev/shop && python repro.py' }, failure, true],
      ['Bash', { command: `ls missing${n}` }, 'Exit code 2\nls: No such file or directory', true],
    ];
    saveSession(join(box.root, 'a.jsonl'), 'a', 'Fix the total', [0, 1, 2, 3, 4, 5].flatMap(round));
    const { grid } = await (await serve(box, ['a.jsonl'])).first();
    expect(grid.tests).toEqual([{ name: 'python repro.py', cells: 'fsssss' }]);
  });

  test("shows a shell command's diff and size from the checkpoints", async () => {
    const box = sandbox({ 'a.txt': 'one\n' });
    const agent = claudeHooks(box);
    await agent.prompt('Count on');
    await agent.bash('printf "two\\nthree\\n" >> a.txt; echo done');
    const ui = await serve(box);
    const { key } = await ui.first();
    expect((await ui.api(`/sessions/${key}/steps/2`)).body).toMatchObject({
      output: expect.stringContaining('done'),
      diffs: [{ path: 'a.txt', added: 2, removed: 0 }],
    });
    await ui.when<Overview>(`/sessions/${key}`, ({ size }) => size.at(-1)?.[1] === 2);
  });
});

describe('a rewind', () => {
  async function previewed() {
    const box = sandbox(PLATEAU);
    const agent = await plateauAgent(box);
    await agent.dig(1);
    await agent.stop('It still fails.');
    const ui = await serve(box);
    const { body } = await ui.api(`/sessions/${(await ui.first()).key}/rewinds`, { step: 2, scope: 'files' });
    expect(body.restored).toEqual(['price.js']);
    return {
      box,
      agent,
      apply: () => ui.api(`/rewinds/${body.id}/apply`, { prompt: 'Try the tax rate' }),
      undo: () => ui.api(`/rewinds/${body.id}/undo`, {}),
    };
  }

  test('is applied once', async () => {
    const { box, apply } = await previewed();
    expect(box.read('price.js')).toContain('ROUNDING = 1');
    expect((await Promise.all([apply(), apply()])).map(({ status }) => status).sort()).toEqual([200, 409]);
    expect(box.read('price.js')).toBe(PLATEAU['price.js']);
  });

  test('takes a whole prompt, and is undone by the id of its preview', async () => {
    const { box, apply, undo } = await previewed();
    expect((await apply()).body).toMatchObject({ step: 2, restored: ['price.js'], prompt: 'Try the tax rate' });
    expect((await undo()).body).toMatchObject({ restored: ['price.js'] });
    expect(box.read('price.js')).toContain('ROUNDING = 1');
  });

  test('keeps what the user saved after the preview', async () => {
    const { box, apply } = await previewed();
    box.write({ 'price.js': 'mine\n' });
    expect((await apply()).status).toBe(409);
    expect(box.read('price.js')).toBe('mine\n');
  });

  test('is refused once the session has gone on', async () => {
    const { box, agent, apply } = await previewed();
    await agent.prompt('One more thing');
    await agent.stop('Yes?');
    expect(await apply()).toMatchObject({ status: 409, body: { message: expect.stringContaining('has gone on') } });
    expect(box.read('price.js')).toContain('ROUNDING = 1');
  });
});
