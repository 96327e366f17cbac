import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findProject } from '../../src/base/system/project.ts';
import { findProgram } from '../../src/base/system/spawn.ts';
import { mergeSettings } from '../../src/events/settings/settings.ts';
import { telemetryChecks } from '../../src/watch/telemetry/checks.ts';
import { fruitless, PLATEAU } from '../support/projects.ts';
import { eventually, receiver } from '../support/receiver.ts';
import { REPO, type Sandbox, sandbox } from '../support/sandbox.ts';
import { claudeCode } from './rigs/claude-code.ts';

/** The real Collector with the manual's configuration. It decodes our protobuf and hands it to `backend` as JSON. */
async function collector(box: Sandbox) {
  const program =
    process.env.STOPDIGGING_TEST_COLLECTOR ||
    findProgram('otelcol', process.env) ||
    findProgram('otelcol-contrib', process.env);
  if (!program) throw new Error('No collector. Run: export STOPDIGGING_TEST_COLLECTOR=$(.ci/install-collector)');
  const [backend, free] = [await receiver(), await receiver()];
  await free.stop();
  const [, yaml] = /```yaml\n(.*?)```/s.exec(readFileSync(join(REPO, 'docs/integrations.md'), 'utf8')) ?? [];
  const config = join(box.dir, 'collector.yaml');
  box.write({ [config]: yaml.replace(':4318', `:${free.port}`) });
  const { child, seen, done } = box.start(program, ['--config', config], { env: { BACKEND: backend.url } });
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await done;
  });
  await eventually(() => expect(child.exitCode !== null || seen.stderr.includes('Everything is ready')).toBe(true));
  expect(child.exitCode, seen.stderr).toBeNull();
  const calls = () => backend.spans().filter(({ name }) => name.startsWith('execute_tool'));
  return { endpoint: free.url, backend, calls };
}

test.each(['http/protobuf', 'http/json'])('the Collector takes a scan as %s, gzipped', async (protocol) => {
  const box = sandbox({}, { repository: false });
  const { endpoint, backend, calls } = await collector(box);
  const telemetry = {
    endpoint,
    content: true,
    env: { OTEL_EXPORTER_OTLP_PROTOCOL: protocol, OTEL_EXPORTER_OTLP_COMPRESSION: 'gzip' },
  };
  box.configure({ telemetry });
  const { code, stdout, stderr } = await box.cli([
    'scan',
    '--otlp',
    '--json',
    join(REPO, 'examples/sessions/plateau.jsonl'),
  ]);
  expect(code, stderr).toBe(0);
  const { toolCalls, findings } = JSON.parse(stdout);
  await eventually(() => expect([calls().length, backend.findings().length]).toEqual([toolCalls, findings.length]));
  const { traceId, spanId, body } = backend.findings()[0];
  expect(body.stringValue).toBe(findings[0].message);
  expect(calls()).toContainEqual(expect.objectContaining({ traceId, spanId }));
  expect(await telemetryChecks(box.host, findProject(box.host), mergeSettings({ telemetry }))).toMatchObject([
    { level: 'ok' },
  ]);
});

test('a real agent that digs is seen through the Collector and announced, and a scan gives the same ids', async () => {
  const box = sandbox(PLATEAU);
  const [{ endpoint, backend, calls }, webhook] = [await collector(box), await receiver()];
  box.configure({
    unattended: false,
    telemetry: { endpoint, headersVariable: 'TEAM_HEADERS' },
    notify: { webhookVariable: 'TEAM_WEBHOOK' },
  });
  const claude = await claudeCode(box);
  Object.assign(claude.env, { TEAM_HEADERS: 'team=payments', TEAM_WEBHOOK: webhook.url });
  const rounds = Array.from({ length: 10 }, (_, n) => [claude.edit(...fruitless(n)), claude.bash('node --test')]);
  const run = await claude.run('Make the tests pass', [
    claude.read('price.js'),
    claude.bash('node --test'),
    ...rounds.flat(),
  ]);

  const { toolCalls } = await run.status();
  await eventually(() => {
    expect(backend.spans().map(({ name }) => name)).toContain('session claude-code');
    expect(calls()).toHaveLength(toolCalls);
    expect(backend.findings()).toMatchObject([
      { severityText: 'ERROR', attributes: { 'stopdigging.finding.detector': 'no-progress' } },
    ]);
    expect(webhook.taken()).toMatchObject([{ text: expect.stringContaining('stopped claude-code in app') }]);
  });
  const turn = backend.spans().find(({ name }) => name === 'invoke_agent claude-code');
  expect(turn.attributes['gen_ai.usage.input_tokens']).toBeGreaterThan(0);
  expect(backend.everything()).not.toMatch(/ROUNDING|price\.|node --test|tests pass|adds tax/);

  const ids = () => calls().map(({ traceId, spanId }) => traceId + spanId);
  const live = ids();
  expect(await box.cli(['scan', '--otlp', run.transcript], { env: claude.env })).toMatchObject({ code: 0 });
  await eventually(() => expect(ids().slice(live.length).sort()).toEqual(live.toSorted()));
});
