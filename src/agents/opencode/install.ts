import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { faultsSince } from '../../base/system/faults.ts';
import { readIfExists } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import type { JsonObject } from '../../base/text/json.ts';
import { ago } from '../../base/text/plain.ts';
import { importOf, LOADER_HEADING } from '../in-process/loader.ts';
import type { Check, Installer, Placement, Target } from '../install/installer.ts';
import { SECOND_ENGINE } from './live.ts';

const WEEK_MS = 7 * 24 * 3600_000;

const homeDir = ({ env, home }: Host): string =>
  env.OPENCODE_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode');

const loader = (hookArgv: string[]): string => `${LOADER_HEADING}
export const Stopdigging = async (input) => {
  try {
    const { createPlugin } = ${importOf('stopdigging-plugin.mjs')};
    return createPlugin(input, { env: process.env, hookArgv: ${JSON.stringify(hookArgv)} });
  } catch {
    return {};
  }
};
`;

/** The file that has our entry, or else the one that the user keeps. */
function configIn(folder: string): string {
  const [plain, commented] = [join(folder, 'opencode.json'), join(folder, 'opencode.jsonc')];
  // In UTF-16, every other byte of the name is zero.
  const hasOurs = readIfExists(plain)?.replaceAll('\0', '').includes('"stopdigging"');
  return !hasOurs && existsSync(commented) ? commented : plain;
}

function placements({ host, root, hookArgv, cliArgv, mcp }: Target): Placement[] {
  const path = join(root ? join(root, '.opencode') : homeDir(host), 'plugins/stopdigging.js');
  const plugin: Placement = { kind: 'file', path, text: loader(hookArgv), label: 'plugin' };
  if (!mcp) return [plugin];
  const value = { type: 'local', command: [...cliArgv, 'mcp'] };
  return [
    plugin,
    { kind: 'key', path: configIn(root ?? homeDir(host)), at: ['mcp', 'stopdigging'], value, label: 'MCP server' },
  ];
}

function rehearsal(session: string, cwd: string, command: string): JsonObject[] {
  const call = { messageID: 'msg_reply', callID: 'rehearsal', tool: 'bash' };
  const done = { status: 'completed', output: 'done\n', metadata: { exit: 0, output: 'done\n', truncated: false } };
  return [
    { event: 'prompt', message: 'msg_prompt', text: 'Run the check.' },
    { event: 'before-call', part: { ...call, state: { input: { command }, status: 'running' } } },
    { event: 'after-call', part: { ...call, state: { input: { command }, ...done } } },
  ].map((payload) => ({ session, cwd, headless: false, ...payload }));
}

function checks(host: Host, root: string): Check[] {
  const isOn = (name: string): boolean => /^(?:1|true)$/i.test(host.env[name] ?? '');
  const onlyInProject =
    !existsSync(join(homeDir(host), 'plugins/stopdigging.js')) && existsSync(join(root, '.opencode'));
  const switches = ['OPENCODE_PURE', ...(onlyInProject ? ['OPENCODE_DISABLE_PROJECT_CONFIG'] : [])].filter(isOn);
  const found = switches.map(
    (name): Check => ({
      level: 'fail',
      text: `${name} is set, so OpenCode does not load our plugin.`,
      next: `Unset ${name}.`,
    }),
  );
  const unwatched = faultsSince(host, Date.now() - WEEK_MS).findLast(({ message }) => message === SECOND_ENGINE);
  if (!unwatched) return found;
  const text = `A session ${ago(unwatched.at)} ran on OpenCode's second engine, which calls no plugin, and was not watched.`;
  return [
    ...found,
    {
      level: 'warn',
      text,
      next: 'Use the terminal UI, "opencode run" or the /session routes. To audit it, run: stopdigging scan',
    },
  ];
}

export const openCodeInstaller: Installer = {
  leastVersion: '1.2.15',
  provenVersion: '1.18.25',
  homeDir,
  placements,
  afterInit: 'Restart it if it is open now.',
  rehearsal,
  checks,
};
