import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { readIfExists } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import { asObject, asText, type JsonObject } from '../../base/text/json.ts';
import { type CliJudge, sumOf } from '../judge.ts';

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

export const codexJudge: CliJudge = {
  args({ host, folder, system, model, schema }) {
    const [instructions, schemaFile] = [join(folder, 'instructions.md'), join(folder, 'schema.json')];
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
    return [
      ...['exec', '--json', '--ephemeral', '--skip-git-repo-check', '--sandbox', 'read-only'],
      ...overrides.flatMap((override) => ['-c', override]),
      ...(model ? ['--model', model] : []),
      ...(schema ? ['--output-schema', schemaFile] : []),
      '-',
    ];
  },
  read(events) {
    const last = (wanted: string): JsonObject => asObject(events.findLast(({ type }) => type === wanted));
    const message = events.map(({ item }) => asObject(item)).findLast(({ type }) => type === 'agent_message');
    return {
      text: message && asText(message.text),
      tokens: sumOf(last('turn.completed').usage, 'input_tokens', 'output_tokens'),
      failure: asText(asObject(last('turn.failed').error).message),
    };
  },
};
