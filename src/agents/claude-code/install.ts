import { join } from 'node:path';
import type { JsonObject } from '../../base/text/json.ts';
import type { Installer, Placement, Target } from '../install/installer.ts';
import { checkSwitches } from './install-switches.ts';
import { pluginPlacements } from './plugin.ts';
import { configDir, pluginDir } from './spelling.ts';

const TIMEOUT_SECONDS = 30;
/** Only these can change anything. Reads and searches cost one hook, after their batch. */
const WRITING_TOOLS = 'Bash|PowerShell|Monitor|Edit|MultiEdit|Write|NotebookEdit|mcp__.*';

const MATCHERS: Record<string, string | undefined> = {
  SessionStart: undefined,
  UserPromptSubmit: undefined,
  // A subagent's call must get its step before the subagent's own calls get theirs.
  PreToolUse: `^(${WRITING_TOOLS}|Agent|Task|ExitWorktree)$`,
  PostToolUse: `^(${WRITING_TOOLS})$`,
  PostToolUseFailure: `^(${WRITING_TOOLS})$`,
  PostToolBatch: undefined,
  Stop: undefined,
  SubagentStop: undefined,
  Interrupt: undefined,
  SessionEnd: undefined,
};

function hookPlacements({ host, root, hookCommand }: Target): Placement[] {
  const path = join(root ? join(root, '.claude') : configDir(host), 'settings.json');
  const hooks = [{ type: 'command', command: hookCommand, timeout: TIMEOUT_SECONDS }];
  return Object.entries(MATCHERS).map(([event, matcher]) => ({
    kind: 'item',
    path,
    at: ['hooks', event],
    value: { ...(matcher && { matcher }), hooks },
    label: `${event} hook`,
    since: event === 'Interrupt' ? '2.1.358' : undefined,
  }));
}

function mcpPlacement({ host, root, cliArgv: [command, ...args] }: Target): Placement {
  const path = root ? join(root, '.mcp.json') : join(host.env.CLAUDE_CONFIG_DIR || host.home, '.claude.json');
  return {
    kind: 'key',
    path,
    at: ['mcpServers', 'stopdigging'],
    value: { type: 'stdio', command, args: [...args, 'mcp'] },
    label: 'MCP server',
  };
}

const placements = (target: Target): Placement[] => [
  ...hookPlacements(target),
  // A plugin in a project would be loaded by everyone who clones it, with this machine's paths.
  ...(target.root ? [] : pluginPlacements(pluginDir(target.host), target.cliArgv)),

  ...(target.mcp ? [mcpPlacement(target)] : []),
];

function rehearsal(session: string, cwd: string, command: string): JsonObject[] {
  const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: 'rehearsal' };
  return [
    { hook_event_name: 'UserPromptSubmit', prompt_id: 'prompt', prompt: 'Run the check.' },
    { hook_event_name: 'PreToolUse', ...call },
    { hook_event_name: 'PostToolUse', ...call, tool_response: { stdout: 'done' } },
  ].map((payload) => ({ session_id: session, cwd, ...payload }));
}

export const claudeCodeInstaller: Installer = {
  // The first with PostToolBatch, by which a nudge is given.
  leastVersion: '2.1.118',
  provenVersion: '2.1.119',
  homeDir: configDir,
  placements,
  afterInit: 'Sessions that are open now may need a restart.',
  rehearsal,
  checks: checkSwitches,
};
