// The commands by which an agent runs this copy of stopdigging.
import { distPath } from '../../base/system/assets.ts';
import type { Host } from '../../base/system/host.ts';
import { shellQuote } from '../../base/text/plain.ts';
import type { Target } from './installer.ts';
import type { Install } from './manifest.ts';

const forward = (path: string): string => (process.platform === 'win32' ? path.replaceAll('\\', '/') : path);

/** Starts Node for every hook. Version 1 of the hooks did so everywhere. */
export function nodeHookCommand(agent: string): string {
  const hook = shellQuote(forward(distPath('stopdigging-hook.cjs')));
  // The second try outlives an upgrade that moves Node; the `true`, the removal of stopdigging itself.
  const tries = [forward(process.execPath), 'node'].map((node) => `${shellQuote(node)} ${hook} ${agent} 2>/dev/null`);
  return [...tries, 'true'].join(' || ');
}

export function targetOf(host: Host, { agent, root, mcp }: Install): Target {
  const node = forward(process.execPath);
  const client = ['/bin/sh', distPath('stopdigging-hook.sh'), agent, node].map(shellQuote).join(' ');
  return {
    host,
    root,
    mcp,
    hookCommand: process.platform === 'win32' ? nodeHookCommand(agent) : `${client} 2>/dev/null || true`,
    hookArgv: [node, forward(distPath('stopdigging-hook.cjs')), agent],
    cliArgv: [node, forward(distPath('cli.js'))],
  };
}
