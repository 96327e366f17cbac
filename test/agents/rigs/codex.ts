import { spawn } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import type { Sandbox } from '../../support/sandbox.ts';
import { type Act, CLIS, type Driver, PLATFORM, pathWith, type Reply, SUBTASK, scriptedModel } from './driver.ts';
import { type Json, serveJson, streamEvents } from './server.ts';

const VENDOR = join(CLIS, `@openai/codex-${PLATFORM}/vendor`);
const vendored = (path: string) => join(VENDOR, readdirSync(VENDOR)[0], path);
export const ripgrep = () => vendored('codex-path/rg');

/** The model decides how Codex offers its tools: as functions, or to a script. */
const MODELS = { direct: 'gpt-5.5', code: 'gpt-6.3-astra' };
const SUBAGENT_TOOLS = { direct: 'multi_agent_v1', code: 'collaboration' };
export type ToolMode = keyof typeof MODELS;

/** A patch replaces whole lines, so the edit is widened to those that it touches. */
function patchOf([path, old, text]: [string, string, string], contents: Map<string, string>, box: Sandbox) {
  const file = contents.get(path) ?? box.read(path);
  const at = file.indexOf(old);
  const end = file.indexOf('\n', at + old.length);
  const before = at < 0 ? old : file.slice(file.lastIndexOf('\n', at) + 1, end < 0 ? undefined : end);
  contents.set(path, file.replace(old, text));
  const marked = (mark: string, lines: string) => lines.replace(/^/gm, mark);
  return `*** Begin Patch\n*** Update File: ${path}\n@@\n${marked('-', before)}\n${marked('+', before.replace(old, text))}\n*** End Patch\n`;
}

function itemsOf({ text, acts = [] }: Reply, mode: ToolMode, box: Sandbox, id: () => string): Json[] {
  const contents = new Map<string, string>();
  const callOf = (act: Act): [string, Json] => {
    if ('edit' in act) return ['apply_patch', patchOf(act.edit, contents, box)];
    if ('delegate' in act)
      return [
        'spawn_agent',
        { message: act.delegate, ...(mode === 'code' && { task_name: 'fix', fork_turns: 'none' }) },
      ];
    return [
      'exec_command',
      'read' in act ? { cmd: `cat ${act.read}` } : { cmd: act.shell, workdir: act.folder, yield_time_ms: 30_000 },
    ];
  };
  const item = (name: string, input: Json, namespace?: string) =>
    typeof input === 'string'
      ? { type: 'custom_tool_call', call_id: id(), name, input }
      : { type: 'function_call', call_id: id(), name, namespace, arguments: JSON.stringify(input) };
  const calls = acts.map(callOf);
  const said = text
    ? [{ type: 'message', role: 'assistant', id: `msg_${id()}`, content: [{ type: 'output_text', text }] }]
    : [];
  if (calls[0]?.[0] === 'spawn_agent') return [item(...calls[0], SUBAGENT_TOOLS[mode])];
  if (mode === 'direct' || calls.length === 0) return [...said, ...calls.map((call) => item(...call))];
  return [
    ...said,
    item('exec', calls.map(([name, input]) => `text(await tools.${name}(${JSON.stringify(input)}));`).join('\n')),
  ];
}

/** A subagent runs beside its parent, so the reply after starting one is to wait for it. */
function waitForSubagent(input: Json[], mode: ToolMode, id: () => string) {
  if (input.findLast(({ type }) => type === 'function_call')?.name !== 'spawn_agent') return undefined;
  const { agent_id } = JSON.parse(input.findLast(({ type }) => type === 'function_call_output').output);
  const args = JSON.stringify({ timeout_ms: 300_000, targets: agent_id && [agent_id] });
  return [
    { type: 'function_call', call_id: id(), name: 'wait_agent', namespace: SUBAGENT_TOOLS[mode], arguments: args },
  ];
}

export async function codex(box: Sandbox, mode: ToolMode = 'direct') {
  const model = scriptedModel();
  let ids = 0;
  const { url } = await serveJson((path, { input, text }, response) => {
    if (path !== '/v1/responses') return void response.writeHead(404).end();
    const isSubagent = input.some(
      (item: Json) => (item.type === 'agent_message' || item.role === 'user') && JSON.stringify(item).includes(SUBTASK),
    );
    const newId = () => `call_${++ids}`;
    // The terminal UI asks for a title, in a format of its own.
    const items =
      waitForSubagent(input, mode, newId) ??
      itemsOf(text?.format ? { text: '{}' } : model.reply(input, isSubagent), mode, box, newId);
    const id = `resp_${++ids}`;
    streamEvents(response, [
      { type: 'response.created', response: { id } },
      ...items.map((item) => ({ type: 'response.output_item.done', item })),
      {
        type: 'response.completed',
        response: { id, usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 } },
      },
    ]);
  });
  const program = vendored('bin/codex');
  const env = { PATH: pathWith(box, { codex: program }), SHELL: '/bin/bash', MOCK_API_KEY: 'dummy' };
  box.write({
    [join(box.home, '.codex/config.toml')]: `model = "${MODELS[mode]}"
model_provider = "mock"
check_for_update_on_startup = false
allow_login_shell = false
[analytics]
enabled = false
[feedback]
enabled = false
[features]
plugins = false
[notice.model_migrations]
"gpt-5.5" = "gpt-6-sol"
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
[projects.${JSON.stringify(box.root)}]
trust_level = "trusted"
`,
    // The terminal UI starts a daemon, which would otherwise look for updates.
    [join(box.home, '.codex/app-server-daemon/settings.json')]: '{"updater":{"autoUpdateEnabled":false}}',
  });
  onTestFinished(async () => void (await box.run(program, ['app-server', 'daemon', 'stop'], { env })));

  /** Records in the scratch settings what a user's approval in /hooks records. */
  async function trustHooks() {
    const child = spawn(program, ['app-server'], {
      cwd: box.root,
      env: { ...box.env, ...env },
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    async function call(method: string, params: object) {
      child.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
      for (;;) {
        const { id, result, error } = JSON.parse((await lines.next()).value);
        if (error) throw new Error(error.message);
        if (id === method) return result;
      }
    }
    try {
      await call('initialize', { clientInfo: { name: 'rig', version: '0' } });
      child.stdin.write('{"method":"initialized"}\n');
      const [{ hooks }] = (await call('hooks/list', { cwds: [box.root] })).data;
      const value = Object.fromEntries(hooks.map(({ key, currentHash }: Json) => [key, { trusted_hash: currentHash }]));
      await call('config/batchWrite', { edits: [{ keyPath: 'hooks.state', value, mergeStrategy: 'upsert' }] });
    } finally {
      await new Promise((closed) => child.on('close', closed).stdin.end());
    }
  }

  return {
    agent: 'codex',
    env,
    model,
    afterInit: trustHooks,
    run: (prompt, session) => box.run(program, ['exec', ...(session ? ['resume', session] : []), prompt], { env }),
    open: (prompt) => ['codex', prompt],
  } satisfies Driver;
}
