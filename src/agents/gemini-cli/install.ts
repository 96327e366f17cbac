import { dirname, join } from 'node:path';
import type { Host } from '../../base/system/host.ts';
import { realPath } from '../../base/system/project.ts';
import { asArray, asObject, type JsonObject } from '../../base/text/json.ts';
import type { Check, Installer, Placement, Target } from '../install/installer.ts';
import { settingsIn } from '../install/settings.ts';
import { checkSandbox } from './install-sandbox.ts';

const NAME = 'stopdigging';
const TIMEOUT_MS = 30_000;

const SYSTEM_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
};

const MATCHERS: Record<string, string | undefined> = {
  SessionStart: undefined,
  BeforeAgent: undefined,
  // Only these can change anything or start a subagent. Reads and searches cost one hook, afterwards.
  BeforeTool: '^(run_shell_command|replace|write_file|mcp_.*|invoke_agent)$',
  AfterTool: undefined,
  AfterAgent: undefined,
  SessionEnd: undefined,
};

const homeDir = ({ env, home }: Host): string => join(env.GEMINI_CLI_HOME || home, '.gemini');

function placements({ host, root, hookCommand, cliArgv: [command, ...args], mcp }: Target): Placement[] {
  const path = join(root ? join(root, '.gemini') : homeDir(host), 'settings.json');
  const hooks = [{ name: NAME, type: 'command', command: hookCommand, timeout: TIMEOUT_MS }];
  const items = Object.entries(MATCHERS).map(
    ([event, matcher]): Placement => ({
      kind: 'item',
      path,
      at: ['hooks', event],
      value: { ...(matcher && { matcher }), hooks },
      label: `${event} hook`,
    }),
  );
  const value = { command, args: [...args, 'mcp'] };
  return mcp ? [...items, { kind: 'key', path, at: ['mcpServers', NAME], value, label: 'MCP server' }] : items;
}

function rehearsal(session: string, cwd: string, command: string): JsonObject[] {
  const call = { tool_name: 'run_shell_command', tool_input: { command } };
  const llmContent = '<untrusted_context>\nOutput: done\nProcess Group PGID: 1\n</untrusted_context>';
  return [
    { hook_event_name: 'BeforeAgent', prompt: 'Run the check.' },
    { hook_event_name: 'BeforeTool', ...call },
    { hook_event_name: 'AfterTool', ...call, tool_response: { llmContent, returnDisplay: 'done' } },
  ].map((payload) => ({
    session_id: session,
    transcript_path: '',
    cwd,
    timestamp: new Date().toISOString(),
    ...payload,
  }));
}

/** The longest rule that covers the folder decides. */
function isTrusted(host: Host, root: string): boolean {
  const { GEMINI_CLI_TRUST_WORKSPACE: wish, GEMINI_CLI_TRUSTED_FOLDERS_PATH: rulesPath } = host.env;
  if (wish === 'true' || wish === 'false') return wish === 'true';
  const { security } = settingsIn(join(homeDir(host), 'settings.json'));
  if (asObject(asObject(security).folderTrust).enabled === false) return true;
  const [decider] = Object.entries(settingsIn(rulesPath || join(homeDir(host), 'trustedFolders.json')))
    .filter(([path, level]) =>
      join(root, '/').startsWith(join(realPath(level === 'TRUST_PARENT' ? dirname(path) : path), '/')),
    )
    .sort(([a], [b]) => b.length - a.length);
  return decider !== undefined && decider[1] !== 'DO_NOT_TRUST';
}

/** The strongest first. */
function settingsFiles(host: Host, root: string): string[] {
  const system = SYSTEM_FOLDERS[process.platform] ?? '/etc/gemini-cli';
  return [
    host.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(system, 'settings.json'),
    join(root, '.gemini/settings.json'),
    join(homeDir(host), 'settings.json'),
  ];
}

function checks(host: Host, root: string): Check[] {
  const sandboxes = settingsFiles(host, root).map((path) => asObject(settingsIn(path).tools).sandbox);
  return [
    ...checkSwitches(host, root),
    ...checkSandbox(
      host,
      sandboxes.find((setting) => setting !== undefined),
    ),
  ];
}

function checkSwitches(host: Host, root: string): Check[] {
  const files = settingsFiles(host, root).map((path) => ({ path, config: asObject(settingsIn(path).hooksConfig) }));
  const decider = files.find(({ config }) => 'enabled' in config);
  if (decider?.config.enabled === false)
    return [
      {
        level: 'fail',
        text: `${decider.path} switches all hooks off.`,
        next: 'Remove hooksConfig.enabled from that file.',
      },
    ];
  const disabling = files.find(({ config }) => asArray(config.disabled).includes(NAME));
  if (disabling)
    return [
      {
        level: 'fail',
        text: `${disabling.path} switches our hooks off.`,
        next: `In Gemini CLI, run: /hooks enable ${NAME}`,
      },
    ];
  if (isTrusted(host, root)) return [];
  const text = 'Gemini CLI runs no hook in a folder that you have not trusted, and its settings do not trust this one.';
  return [{ level: 'warn', text, next: 'Start gemini here and trust the folder when it asks, or in /permissions.' }];
}

export const geminiInstaller: Installer = {
  leastVersion: '0.40.1',
  provenVersion: '0.72.0',
  homeDir,
  placements,
  afterInit: 'It runs hooks only in folders that you have trusted. Restart sessions that are open now.',
  rehearsal,
  checks,
};
