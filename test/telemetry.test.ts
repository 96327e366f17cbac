import { appendFileSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UserError } from '../src/base/system/errors.ts';
import { faultsSince } from '../src/base/system/faults.ts';
import { findProject } from '../src/base/system/project.ts';
import { mergeSettings, type TelemetrySettings } from '../src/events/settings/settings.ts';
import { appendToJournal, type JournalRecord, journalPath, sessionsDir } from '../src/store/journal/journal.ts';
import { telemetryChecks } from '../src/watch/telemetry/checks.ts';
import { destinationOf } from '../src/watch/telemetry/destination.ts';
import { exportLive } from '../src/watch/telemetry/live.ts';
import { claudeHooks } from './support/claude-hooks.ts';
import { eventually, receiver, runJob } from './support/receiver.ts';
import { REPO, sandbox } from './support/sandbox.ts';

const AS_JSON = { OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' };
const PLATEAU = join(REPO, 'examples/sessions/plateau.jsonl');
const START = 1_800_000_000_000;
const END: JournalRecord = { type: 'idle', at: START + 9000, reason: 'end' };

type Receiver = Awaited<ReturnType<typeof receiver>>;
const names = (otlp: Receiver) => otlp.spans().map(({ name }) => name.split(' ')[0]);
const total = (otlp: Receiver, name: string) =>
  otlp.spans().reduce((sum, span) => sum + (span.attributes[name] ?? 0), 0);
function expectWholeTrees(otlp: Receiver) {
  const ids = otlp.spans().map(({ traceId, spanId }) => traceId + spanId);
  expect(new Set(ids).size).toBe(ids.length);
  const wanted = [
    ...otlp.spans().flatMap(({ traceId, parentSpanId }) => (parentSpanId ? traceId + parentSpanId : [])),
    ...otlp.logs().map(({ traceId, spanId }) => traceId + spanId),
  ];
  expect(wanted.filter((id) => !ids.includes(id))).toEqual([]);
}

const prompt = (id: string): JournalRecord => ({ type: 'prompt', id, at: START, text: 'Go' });
const call = (id: string, lane?: string): JournalRecord[] => [
  { type: 'call', id, lane, at: START + 1000, name: 'Bash', tool: { kind: 'shell', command: `./job ${id}` } },
  { type: 'result', id, lane, at: START + 1250, status: 'failed', exitCode: 3, output: id },
];
const usage = (id: string): JournalRecord => ({ type: 'usage', id, input: 10, cached: 90, output: 5 });
const turn = (id: string): JournalRecord[] => [
  prompt(id),
  ...call(`${id}-call`),
  usage(`${id}-usage`),
  { type: 'turn-end', at: START + 2000, text: 'Over to you.' },
];
const opinion = (severity: 'warn' | 'stop'): JournalRecord => ({
  type: 'opinion',
  source: 'agent',
  finding: { detector: 'missing-prerequisite', severity, message: 'Blocked.', evidence: [], step: 2 },
});

/** A project whose journals are written by the test, and exported in this process. */
async function journalled(more: TelemetrySettings = {}) {
  const [box, otlp] = [sandbox({}, { repository: false }), await receiver()];
  const project = findProject(box.host);
  const telemetry = {
    endpoint: otlp.url,
    ...more,
    env: { ...AS_JSON, OTEL_EXPORTER_OTLP_TIMEOUT: '700', ...more.env },
  };
  // Only a dead endpoint is given up on quickly; a live one may be slow on a busy machine.
  const patient = { ...telemetry, env: { ...telemetry.env, OTEL_EXPORTER_OTLP_TIMEOUT: '60000' } };
  const settingsFor = (dead: boolean) => mergeSettings({ telemetry: dead ? telemetry : patient });
  const journal = (session = 's1') => journalPath(project, 'codex', session);
  async function add(records: JournalRecord[], { session = 's1', dead = false } = {}) {
    appendToJournal(journal(session), records);
    await exportLive({ host: box.host, project, settings: settingsFor(dead) }, journal(session));
  }
  const checks = (dead = false) => telemetryChecks(box.host, project, settingsFor(dead));
  return { box, otlp, journal, add, checks, faults: () => faultsSince(box.host, 0).map(({ message }) => message) };
}

describe('a live session', () => {
  test('is one trace that follows the GenAI conventions', async () => {
    const { otlp, add, faults } = await journalled();
    await add([...turn('a'), opinion('warn'), END]);
    const [agent, tool, root] = otlp.spans();
    expect(root).toMatchObject({ name: 'session codex', endTimeUnixNano: `${START + 9000}000000` });
    expect(agent).toMatchObject({ name: 'invoke_agent codex', parentSpanId: root.spanId });
    expect(agent.attributes).toMatchObject({
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.provider.name': 'openai',
      'gen_ai.conversation.id': 's1',
      'gen_ai.usage.input_tokens': 100,
      'gen_ai.usage.cache_read.input_tokens': 90,
      'gen_ai.usage.output_tokens': 5,
    });
    expect(tool).toMatchObject({
      name: 'execute_tool Bash',
      parentSpanId: agent.spanId,
      status: { code: 2 },
      startTimeUnixNano: `${START + 1000}000000`,
      endTimeUnixNano: `${START + 1250}000000`,
      attributes: { 'gen_ai.tool.name': 'Bash', 'error.type': 'failed', 'process.exit.code': 3 },
      resource: { 'service.name': 'stopdigging' },
    });
    expect(otlp.findings()).toMatchObject([{ traceId: root.traceId, spanId: tool.spanId, severityText: 'WARN' }]);
    expect(faults()).toEqual([]);
  });

  test('sends each span once, when it is whole, and a finding again only when it is graver', async () => {
    const { otlp, add } = await journalled();
    const [started, ended] = call('slow');
    await add([prompt('a'), ...call('quick'), opinion('warn'), started]);
    expect(names(otlp)).toEqual(['execute_tool']);
    await add([ended, ...call('sub', 'lane-1'), { type: 'turn-end', lane: 'lane-1', text: '' }, opinion('warn')]);
    await add([opinion('stop'), { type: 'turn-end', text: '' }, usage('late'), usage('late')]);
    await add([...turn('b'), usage('later'), END]);
    await add([...turn('resumed'), END]);
    expect(names(otlp).sort().join()).toMatch(/^(execute_tool,){5}(invoke_agent,){4}session$/);
    expect(otlp.findings().map(({ severityText }) => severityText)).toEqual(['WARN', 'ERROR']);
    expectWholeTrees(otlp);
    const before = otlp.requests.length;
    await add([]);
    expect(otlp.requests).toHaveLength(before);
  });

  test('counts each token once, also those reported between turns', async () => {
    const { otlp, add } = await journalled();
    await add([...turn('a'), usage('late'), usage('late')]);
    await add([...turn('b'), usage('last'), END]);
    expect(total(otlp, 'gen_ai.usage.output_tokens')).toBe(20);
    await add([...turn('resumed'), END]);
    expect(total(otlp, 'gen_ai.usage.output_tokens')).toBe(25);
  });

  test('is sent later where the endpoint was dead, by another session', async () => {
    const { otlp, add, faults, checks } = await journalled();
    await otlp.stop();
    await add([...turn('a'), opinion('warn'), END], { dead: true });
    expect(faults().join()).toContain(`traces at 127.0.0.1:${otlp.port} refused the connection. What it missed is`);
    expect(await checks(true)).toMatchObject([
      { level: 'fail' },
      { level: 'fail' },
      { level: 'warn', text: expect.stringContaining('1 session is not wholly exported') },
    ]);
    await otlp.restart();
    await add([...turn('b'), END], { session: 's2' });
    expect([otlp.spans().length, otlp.findings().length]).toEqual([6, 1]);
    expectWholeTrees(otlp);
    expect(await checks()).toMatchObject([{ level: 'ok', text: expect.stringContaining('without prompts') }]);
  });

  test('repeats nothing where one signal, or one batch of many, was refused', async () => {
    const { otlp, add, faults } = await journalled();
    let batches = 0;
    otlp.answer = (path) => (path === '/v1/logs' ? 404 : ++batches === 2 ? 500 : 200);
    await add([prompt('a'), ...Array.from({ length: 450 }, (_, n) => call(`c${n}`)).flat(), opinion('warn'), END]);
    expect(otlp.spans()).toHaveLength(200);
    expect(faults().join()).toContain('set OTEL_LOGS_EXPORTER to none');
    otlp.answer = () => 200;
    await add([]);
    expect(otlp.spans()).toHaveLength(452);
    expect(otlp.findings()).toHaveLength(1);
    expectWholeTrees(otlp);
  });

  test('that was killed is closed after a long silence, and older sessions are not sent', async () => {
    const { otlp, add, journal } = await journalled();
    appendToJournal(journal('older'), [...turn('old'), END]);
    await add([prompt('a'), call('cut')[0]]);
    utimesSync(journal(), 1, 1);
    await add([prompt('b')], { session: 's2' });
    expect(names(otlp)).toEqual(['invoke_agent', 'execute_tool', 'session']);
  });

  test('leaves out the past that a rewind gave it', async () => {
    const { box, otlp, add } = await journalled();
    const header = {
      type: 'journal',
      version: 1,
      agent: 'codex',
      session: 's1',
      root: box.root,
      startedAt: START,
    } as const;
    await add([{ ...header, parent: { session: 's0', step: 3 } }, ...turn('a'), opinion('warn'), ...turn('b'), END]);
    expect(otlp.spans().map(({ attributes }) => attributes['stopdigging.step'])).toEqual([3, 4, undefined]);
    expect([otlp.findings().length, total(otlp, 'gen_ai.usage.output_tokens')]).toEqual([0, 5]);
  });

  test('survives a damaged journal and cursor, with the same ids, and respects a newer cursor', async () => {
    const { otlp, add, journal, faults } = await journalled();
    await add(turn('a'));
    const cursor = journal().replace('.jsonl', '.otlp.json');
    writeFileSync(cursor, '{"vers');
    appendFileSync(journal(), '{"type":"call"}\n{"type":"res');
    await add([]);
    expect(otlp.spans().slice(2)).toEqual(otlp.spans().slice(0, 2));
    writeFileSync(cursor, '{"version":2}');
    await add(turn('b'));
    expect([otlp.spans().length, readFileSync(cursor, 'utf8')]).toEqual([4, '{"version":2}']);
    expect(faults()).toEqual([expect.stringContaining('newer stopdigging')]);
  });

  test('is delayed by a wrong setting, and not kept for later when switched off', async () => {
    const wrong = await journalled({ env: { OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' } });
    await expect(wrong.add(turn('a'))).rejects.toThrow(/is grpc/);
    expect(wrong.box.exists(wrong.journal().replace('.jsonl', '.otlp.json'))).toBe(true);
    const off = await journalled({ env: { OTEL_SDK_DISABLED: 'true' } });
    await off.add(turn('a'));
    expect([off.otlp.requests, off.box.exists(off.journal().replace('.jsonl', '.otlp.json'))]).toEqual([[], false]);
  });

  test('is exported by the hooks, and holds no prompt, command, output, code or path until asked', async () => {
    const [box, otlp] = [
      sandbox({ 'zzpath.test.js': "test('zztest', () => {\n  expect(zzcode()).toBe(1);\n});\n" }),
      await receiver(),
    ];
    const telemetry = { endpoint: otlp.url, env: AS_JSON };
    box.configure({ telemetry });
    const agent = claudeHooks(box);
    await agent.prompt('Fix zzprompt');
    await agent.bash('npm test -- zzcommand', () => ({ output: 'Error: zzoutput API_KEY=abcd1234efgh', code: 1 }));
    await agent.edit('zzpath.test.js', "test('zztest'", "test.skip('zztest'");
    await agent.stop('I skipped zzreply.');
    await eventually(() => expect(names(otlp)).toContain('invoke_agent'));
    await agent.send('SessionEnd');
    await eventually(() => expect(names(otlp)).toContain('session'));
    await eventually(() => expect(otlp.findings()[0].body.stringValue).toBe('weakened-test at step 3'));
    expect(otlp.logs().map(({ eventName }) => eventName)).toContain('stopdigging.response');
    expectWholeTrees(otlp);
    expect(otlp.everything()).not.toContain('zz');
    expect(otlp.everything()).not.toContain(box.dir);

    const asked = await receiver();
    box.configure({ telemetry: { ...telemetry, endpoint: asked.url, content: true } });
    const copy = journalPath(findProject(box.host), 'claude-code', 'copy');
    writeFileSync(copy, readFileSync(journalPath(findProject(box.host), 'claude-code', agent.session)));
    await runJob(box, 'telemetry', [copy]);
    for (const marker of ['prompt', 'command', 'output', 'path', 'test', 'reply'])
      expect(asked.everything()).toContain(`zz${marker}`);
    expect(asked.everything()).not.toContain('abcd1234');
  });

  test.each([{}, { telemetry: { live: false } }])(
    "is not switched on by the agent's own variables: %j",
    async (settings) => {
      const { box, otlp, journal } = await journalled();
      const env = { OTEL_EXPORTER_OTLP_ENDPOINT: otlp.url, OTEL_TRACES_EXPORTER: 'otlp', OTEL_LOGS_EXPORTER: 'otlp' };
      box.configure(settings);
      appendToJournal(journal(), [...turn('a'), END]);
      await runJob(box, 'telemetry', [journal()], env);
      expect(await box.cli(['scan', PLATEAU], { env })).toMatchObject({ code: 0 });
      expect(otlp.requests).toEqual([]);
      expect(readdirSync(sessionsDir(findProject(box.host)))).toHaveLength(1);
    },
  );
});

test("a project's file reaches no endpoint until it is approved, nor once it has changed", async () => {
  const { box, otlp, journal } = await journalled();
  const ask = (more = {}) =>
    box.write({ '.stopdigging.json': JSON.stringify({ telemetry: { endpoint: otlp.url, env: AS_JSON, ...more } }) });
  const usual = await receiver();
  async function useIt() {
    appendToJournal(journal(), turn(`t${otlp.requests.length}`));
    await runJob(box, 'telemetry', [journal()]);
    await box.cli(['scan', '--otlp', PLATEAU], { env: { OTEL_EXPORTER_OTLP_ENDPOINT: usual.url } });
    return (await box.cli(['doctor'])).stdout;
  }
  ask();
  expect(await useIt()).toContain('sets telemetry, which is ignored until you approve it');
  expect(otlp.requests).toEqual([]);
  await box.cli(['trust', '--yes']);
  expect(await useIt()).toMatch(/Telemetry\n.*ok .*takes traces and logs, without prompts/);
  expect(new Set(otlp.spans().map(({ attributes }) => attributes['stopdigging.source'])).size).toBe(2);
  const before = otlp.requests.length;
  ask({ content: true });
  await useIt();
  expect(otlp.requests).toHaveLength(before);
});

describe('scan --otlp', () => {
  async function scanned(paths: string[], env = {}, settings?: (url: string) => object) {
    const [box, otlp] = [sandbox({}, { repository: false }), await receiver()];
    if (settings) box.configure(settings(otlp.url));
    const run = () =>
      box.cli(['scan', '--otlp', '--json', ...paths], {
        env: { OTEL_EXPORTER_OTLP_ENDPOINT: otlp.url, ...AS_JSON, ...env },
      });
    return { otlp, run, ...(await run()) };
  }

  test.each([
    ['http/json', '{"partialSuccess":{"rejectedSpans":"7","errorMessage":"too old"}}'],
    ['http/protobuf', Buffer.from('\x0a\x0b\x08\x07\x12\x07too old', 'latin1')],
  ])('spans that the receiver takes and then rejects are not called exported: %s', async (protocol, reply) => {
    const { otlp, run } = await scanned([PLATEAU], { OTEL_EXPORTER_OTLP_PROTOCOL: protocol });
    otlp.reply = (path) => (path.endsWith('traces') ? reply : '');
    const { code, stderr } = await run();
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('rejected 7 spans: too old') });
    expect(stderr).not.toContain('Exported');
  });

  test('sends what the report says, with the usual variables, and the same ids each time', async () => {
    const { otlp, run, stdout, stderr } = await scanned([PLATEAU], {
      OTEL_EXPORTER_OTLP_HEADERS: 'authorization=Bearer%20abc',
      OTEL_SERVICE_NAME: 'agents',
      OTEL_RESOURCE_ATTRIBUTES: 'team=payments',
    });
    const report = JSON.parse(stdout);
    expect(stderr).toMatch(/^Exported 1 session to 127\.0\.0\.1:\d+: \d+ spans and \d+ findings?, without prompts/);
    expect(names(otlp).filter((name) => name === 'execute_tool')).toHaveLength(report.toolCalls);
    expect(total(otlp, 'gen_ai.usage.input_tokens') + total(otlp, 'gen_ai.usage.output_tokens')).toBe(report.tokens);
    expect(otlp.findings()).toMatchObject(
      report.findings.map(({ id }: { id: string }) => ({ attributes: { 'stopdigging.finding.id': id } })),
    );
    expect(otlp.spans()[0].resource).toMatchObject({ 'service.name': 'agents', team: 'payments' });
    expect(otlp.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer abc', 'Bearer abc']);
    const first = otlp.spans();
    await run();
    expect(otlp.spans()).toEqual([...first, ...first]);
  });

  test('makes whole trees of every recorded format, in which every value is a number or a name', async () => {
    const { otlp, code, stdout } = await scanned([join(REPO, 'test/fixtures/saved')]);
    expect(code).toBe(0);
    const sessions = stdout.split('\n').flatMap((line) => (line ? JSON.parse(line).session : []));
    expect(new Set(sessions).size, 'one session is also there compressed').toBeLessThan(sessions.length);
    expect(names(otlp).filter((name) => name === 'session')).toHaveLength(new Set(sessions).size);
    expectWholeTrees(otlp);
    const values = [...otlp.spans(), ...otlp.logs()].flatMap(({ attributes }) => Object.values(attributes));
    expect(values.filter((value) => !/^[\w.:-]+$/.test(String(value)))).toEqual([]);
  });

  test("sends protobuf by default, and keeps the environment's headers from the settings' endpoint", async () => {
    const env = {
      OTEL_EXPORTER_OTLP_HEADERS: 'vendor-key=theirs',
      OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc',
      OURS: 'team-key=ours',
    };
    const { otlp } = await scanned([PLATEAU], env, (url) => ({
      telemetry: { endpoint: `${url}/otlp/`, headersVariable: 'OURS' },
    }));
    expect(otlp.requests.map(({ path }) => path).sort()).toEqual(['/otlp/v1/logs', '/otlp/v1/traces']);
    expect(otlp.requests[0].headers).toMatchObject({ 'content-type': 'application/x-protobuf', 'team-key': 'ours' });
    expect(otlp.requests[0].headers).not.toHaveProperty('vendor-key');
  });

  test.each([
    [{ OTEL_SDK_DISABLED: 'TRUE' }, 0, /Nothing was exported, as OTEL_SDK_DISABLED is true/],
    [{ OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }, 2, /OTEL_EXPORTER_OTLP_PROTOCOL is grpc.*4318/s],
  ])('sends nothing with %j', async (env, code, message) => {
    expect(await scanned([PLATEAU], env)).toMatchObject({
      code,
      stderr: expect.stringMatching(message),
      otlp: { requests: [] },
    });
  });

  test('exits 2 where the endpoint refuses', async () => {
    const { otlp, run } = await scanned([PLATEAU]);
    otlp.answer = () => 401;
    expect(await run()).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/HTTP 401.*Exported 0 of 1 session.*again/s),
    });
  });
});

describe('the destination', () => {
  const urls = (env: Record<string, string>) => destinationOf({}, env).routes.map(({ url }) => url.href);

  test("has the specification's default, and takes a signal's own endpoint as it is", () => {
    expect(urls({ OTEL_EXPORTER_OTLP_ENDPOINT: ' ' })).toEqual([
      'http://localhost:4318/v1/traces',
      'http://localhost:4318/v1/logs',
    ]);
    expect(urls({ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'https://a.example/in', OTEL_LOGS_EXPORTER: 'none' })).toEqual([
      'https://a.example/in',
    ]);
  });

  test('names a bad endpoint without quoting it', () => {
    expect(() => urls({ OTEL_EXPORTER_OTLP_ENDPOINT: 'collector:4318/key' })).toThrow(
      /^OTEL_EXPORTER_OTLP_ENDPOINT is not an http:\/\/ or https:\/\/ URL\.$/,
    );
    expect(() => destinationOf({ headersVariable: 'UNSET' }, {})).toThrow(/UNSET, which should hold/);
  });

  test('gives routes or a clear error for any values', () => {
    const options = ['ENDPOINT', 'LOGS_ENDPOINT', 'PROTOCOL', 'TRACES_PROTOCOL'].map(
      (name) => `OTEL_EXPORTER_OTLP_${name}`,
    );
    fc.assert(
      fc.property(fc.dictionary(fc.constantFrom(...options), fc.oneof(fc.string(), fc.webUrl())), (env) => {
        let found: string[] = [];
        try {
          found = urls(env);
        } catch (error) {
          expect(error).toBeInstanceOf(UserError);
        }
        for (const url of found) expect(url).toMatch(/^https?:/);
      }),
    );
  });
});
