import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { readIfExists } from '../../../base/system/files.ts';
import type { Host } from '../../../base/system/host.ts';
import { asNumber, asObject, asText, isObject, type JsonObject, parseJson } from '../../../base/text/json.ts';
import { converse, failureOf } from './process.ts';
import type { Provider, Reply } from './provider.ts';

/** An agent works in an empty folder, where it finds no project's settings, instructions or files. */
async function inEmptyFolder(use: (folder: string) => Promise<Reply>): Promise<Reply> {
  const folder = mkdtempSync(join(tmpdir(), 'stopdigging-judge-'));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const sumOf = (usage: unknown, ...names: string[]): number | undefined =>
  names.reduce((sum, name) => sum + (asNumber(asObject(usage)[name]) ?? 0), 0) || undefined;

const jsonLines = (text: string): JsonObject[] => text.split('\n').flatMap(parseJson).filter(isObject);

export const askCommand: Provider = async ({ host, judge: { command = [] }, system, prompt, signal }) => {
  const ended = await converse(command, { input: `${system}\n\n${prompt}\n`, cwd: host.cwd, env: host.env, signal });
  if (ended.code !== 0) throw failureOf(command[0] ?? '', ended);
  return { text: ended.stdout };
};

export const askClaudeCode: Provider = ({ host, model, system, prompt, schema, signal }) =>
  inEmptyFolder(async (cwd) => {
    // --safe-mode turns off hooks, plugins and CLAUDE.md, and unlike --bare it keeps a subscription's login.
    const argv = [
      ...['claude', '-p', '--safe-mode', '--strict-mcp-config', '--tools', '', '--no-session-persistence'],
      ...['--output-format', 'json', '--system-prompt', system],
      ...(model ? ['--model', model] : []),
      ...(schema ? ['--json-schema', JSON.stringify(schema)] : []),
    ];
    const ended = await converse(argv, { input: prompt, cwd, env: host.env, signal });
    const result = jsonLines(ended.stdout).findLast(({ type }) => type === 'result');
    if (!result || result.is_error || ended.code !== 0) throw failureOf('claude', ended, asText(result?.result));
    return {
      text: isObject(result.structured_output) ? JSON.stringify(result.structured_output) : asText(result.result),
      tokens: sumOf(
        result.usage,
        'input_tokens',
        'cache_creation_input_tokens',
        'cache_read_input_tokens',
        'output_tokens',
      ),
    };
  });

/** Codex sends a schema in strict mode, where some models refuse these keywords. */
const withoutLengths = (key: string, value: unknown): unknown =>
  /^max(?:Length|Items)$/.test(key) ? undefined : value;

/** The user's MCP servers work outside Codex's sandbox, and a judge reads text that anyone may have written. */
function withoutMcpServers({ env, home }: Host): string[] {
  try {
    const config = parseToml(readIfExists(join(env.CODEX_HOME || join(home, '.codex'), 'config.toml')) ?? '');
    return Object.keys(asObject(config.mcp_servers)).map((name) => `mcp_servers.${name}.enabled=false`);
  } catch {
    // Codex will say what is wrong with its file.
    return [];
  }
}

export const askCodex: Provider = ({ host, model, system, prompt, schema, signal }) =>
  inEmptyFolder(async (cwd) => {
    const [instructions, schemaFile] = [join(cwd, 'instructions.md'), join(cwd, 'schema.json')];
    writeFileSync(instructions, system);
    if (schema) writeFileSync(schemaFile, JSON.stringify(schema, withoutLengths));
    const overrides = [
      'approval_policy="never"',
      'web_search="disabled"',
      'notify=[]',
      // Unlike --disable, this form lets a release pass over a feature that it does not have.
      ...['hooks', 'shell_tool', 'view_image', 'plugins', 'apps'].map((feature) => `features.${feature}=false`),
      ...withoutMcpServers(host),
      'project_doc_max_bytes=0',
      'skills.include_instructions=false',
      `model_instructions_file=${JSON.stringify(instructions)}`,
    ];
    // Some tools stay on offer whatever is disabled, hence the read-only sandbox.
    const argv = [
      ...['codex', 'exec', '--json', '--ephemeral', '--skip-git-repo-check', '--sandbox', 'read-only'],
      ...overrides.flatMap((override) => ['-c', override]),
      ...(model ? ['--model', model] : []),
      ...(schema ? ['--output-schema', schemaFile] : []),
      '-',
    ];
    const ended = await converse(argv, { input: prompt, cwd, env: host.env, signal });
    const events = jsonLines(ended.stdout);
    const last = (wanted: string): JsonObject => asObject(events.findLast(({ type }) => type === wanted));
    const message = events.map(({ item }) => asObject(item)).findLast(({ type }) => type === 'agent_message');
    if (!message || ended.code !== 0)
      throw failureOf('codex', ended, asText(asObject(last('turn.failed').error).message));
    return { text: asText(message.text), tokens: sumOf(last('turn.completed').usage, 'input_tokens', 'output_tokens') };
  });
