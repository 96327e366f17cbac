import { join } from 'node:path';
import type { JsonObject } from '../../base/text/json.ts';
import { importOf, LOADER_HEADING } from '../in-process/loader.ts';
import type { Installer, Placement, Target } from '../install/installer.ts';
import { configDir, homeDir } from './home.ts';
import { checks, OUR_EXTENSION } from './install-checks.ts';

const loader = (hookArgv: string[]): string => `${LOADER_HEADING}
export default async (pi) => {
  try {
    const { extend } = ${importOf('stopdigging-extension.mjs')};
    extend(pi, { env: process.env, hookArgv: ${JSON.stringify(hookArgv)} });
  } catch {}
};
`;

function placements({ host, root, hookArgv, cliArgv: [command, ...args], mcp }: Target): Placement[] {
  const folder = configDir(host, root);
  const extension: Placement = {
    kind: 'file',
    path: join(folder, OUR_EXTENSION),
    text: loader(hookArgv),
    label: 'extension',
  };
  if (!mcp) return [extension];
  // Otherwise the model could reach our tools only from a script.
  const value = { command, args: [...args, 'mcp'], exposure: 'direct' };
  return [
    extension,
    {
      kind: 'key',
      path: join(folder, 'mcp.json'),
      at: ['mcpServers', 'stopdigging'],
      value,
      label: 'MCP server',
      since: '0.99.0',
    },
  ];
}

function rehearsal(session: string, cwd: string, command: string): JsonObject[] {
  const call = { id: '1/rehearsal', name: 'bash', input: { command } };
  return [
    { event: 'prompt', id: '1', text: 'Run the check.' },
    { event: 'before-call', news: [call] },
    { event: 'after-call', news: [{ ...call, result: { content: 'done\n', isError: false } }] },
  ].map((payload) => ({ session, cwd, headless: false, ...payload }));
}

export const piInstaller: Installer = {
  leastVersion: '0.87.0',
  provenVersion: '0.87.0',
  homeDir,
  placements,
  afterInit:
    "Run /reload in sessions that are open now. It loads a project's extension only once you trust the folder.",
  rehearsal,
  checks,
};
