import { join } from 'node:path';
import type { Host } from '../../base/system/host.ts';
import type { JsonObject } from '../../base/text/json.ts';
import type { Installer, Placement, Target } from '../install/installer.ts';

/** In seconds. Codex allows no more than 3 for the last two. A change here makes every user trust the hooks again. */
const TIMEOUTS = {
  SessionStart: 30,
  UserPromptSubmit: 30,
  PreToolUse: 30,
  PostToolUse: 30,
  Stop: 30,
  SubagentStop: 30,
  Interrupt: 3,
  SessionEnd: 3,
};

export const codexHome = ({ env, home }: Host): string => env.CODEX_HOME || join(home, '.codex');

function placements({ host, root, hookCommand: command, cliArgv: [program, ...args], mcp }: Target): Placement[] {
  const folder = root ? join(root, '.codex') : codexHome(host);
  const hooks = Object.entries(TIMEOUTS).map(
    ([event, timeout]): Placement => ({
      kind: 'item',
      path: join(folder, 'hooks.json'),
      at: ['hooks', event],
      value: { hooks: [{ type: 'command', command, timeout }] },
      label: `${event} hook`,
    }),
  );
  // JSON's strings and lists are TOML's too.
  const text = [
    '[mcp_servers.stopdigging]',
    `command = ${JSON.stringify(program)}`,
    `args = ${JSON.stringify([...args, 'mcp'])}`,
    // Codex passes a server only the variables that are named, and these say where the journals are.
    'env_vars = ["XDG_CONFIG_HOME", "XDG_STATE_HOME"]',
  ].join('\n');
  return mcp ? [...hooks, { kind: 'block', path: join(folder, 'config.toml'), text, label: 'MCP server' }] : hooks;
}

function rehearsal(session: string, cwd: string, command: string): JsonObject[] {
  const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: 'rehearsal' };
  const common = { session_id: session, turn_id: 'turn', transcript_path: null, cwd, permission_mode: 'default' };
  return [
    { hook_event_name: 'UserPromptSubmit', prompt: 'Run the check.' },
    { hook_event_name: 'PreToolUse', ...call },
    { hook_event_name: 'PostToolUse', ...call, tool_response: 'done\n' },
  ].map((payload) => ({ ...common, ...payload }));
}

export const codexInstaller: Installer = {
  leastVersion: '0.134.0',
  provenVersion: '0.168.0',
  homeDir: codexHome,
  placements,
  afterInit:
    'It runs no hook until you trust it, and does not say so in "codex exec". Start codex and trust the hooks at "Hooks need review", or in /hooks.',
  rehearsal,
  checks: async (host, root) => (await import('./install-trust.ts')).checkTrust(host, root, codexHome(host)),
};
