import { join } from 'node:path';
import { WINDOWS } from '../../base/system/platform.ts';
import type { JsonObject } from '../../base/text/json.ts';
import type { Installer, Placement, Target } from '../install/installer.ts';
import { HALTING_TOOL, REFUSE_STAND_IN } from './halt.ts';
import { checks } from './install-checks.ts';
import { homeDir, hookFile, PROJECT_HOOK_VARIABLE } from './places.ts';

const TIMEOUT_SECONDS = 30;

// Reads too have a hook before them: it alone tells which reply made a call.
const EVENTS = [
  'sessionStart',
  'userPromptSubmitted',
  'preToolUse',
  'postToolUse',
  'postToolUseFailure',
  'agentStop',
  'subagentStop',
  'sessionEnd',
];

function placements({ host, root, hookCommand, cliArgv: [command, ...args], mcp }: Target): Placement[] {
  const env = root && { [PROJECT_HOOK_VARIABLE]: '1' };
  const hook = { type: 'command', [WINDOWS ? 'powershell' : 'bash']: hookCommand, env, timeoutSec: TIMEOUT_SECONDS };
  const hooks = {
    ...Object.fromEntries(EVENTS.map((event) => [event, [hook]])),
    permissionRequest: [{ type: 'command', matcher: HALTING_TOOL, bash: REFUSE_STAND_IN, timeoutSec: TIMEOUT_SECONDS }],
  };
  const text = `${JSON.stringify({ version: 1, hooks }, null, 2)}\n`;
  const server: Placement = {
    kind: 'key',
    path: root ? join(root, '.github/mcp.json') : join(homeDir(host), 'mcp-config.json'),
    at: ['mcpServers', 'stopdigging'],
    value: { type: 'local', command, args: [...args, 'mcp'], tools: ['*'] },
    label: 'MCP server',
  };
  return [{ kind: 'file', path: hookFile(host, root), text, label: 'hooks' }, ...(mcp ? [server] : [])];
}

function rehearsal(sessionId: string, cwd: string, command: string): JsonObject[] {
  const call = { toolName: 'bash', toolArgs: { command } };
  const toolResult = { resultType: 'success', textResultForLlm: 'done\n<shellId: 0 completed with exit code 0>' };
  return [{ prompt: 'Run the check.' }, call, { ...call, toolResult }].map((payload) => ({
    sessionId,
    timestamp: Date.now(),
    cwd,
    ...payload,
  }));
}

export const copilotInstaller: Installer = {
  leastVersion: '1.0.65',
  provenVersion: '1.0.78',
  homeDir,
  placements,
  afterInit: "It runs a project's hooks only in folders that you have trusted. Restart sessions that are open now.",
  rehearsal,
  checks,
};
