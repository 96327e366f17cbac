// The commands by which an agent runs this copy of stopdigging.

import { distPath } from '../../base/system/assets.ts';
import type { Host } from '../../base/system/host.ts';
import { WINDOWS } from '../../base/system/platform.ts';
import { realPath } from '../../base/system/project.ts';
import { shellQuote } from '../../base/text/plain.ts';
import type { Target } from './installer.ts';
import type { Install } from './manifest.ts';

const forward = (path: string): string => (WINDOWS ? path.replaceAll('\\', '/') : path);

/** Homebrew and snap keep each version of Node in a folder that goes at an upgrade, and a link to the current one. */
function lastingNode(): string {
  const linked = process.execPath
    .replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/')
    .replace(/^(\/snap\/[^/]+)\/\d+\//, '$1/current/');
  return forward(realPath(linked) === realPath(process.execPath) ? linked : process.execPath);
}

/** Starts Node for every hook. Version 1 of the hooks did so everywhere. */
function nodeHookCommand(agent: string): string {
  const hook = shellQuote(forward(distPath('stopdigging-hook.cjs')));
  // The second try outlives an upgrade that moves Node; the `true`, the removal of stopdigging itself.
  const tries = [forward(process.execPath), 'node'].map((node) => `${shellQuote(node)} ${hook} ${agent} 2>/dev/null`);
  return [...tries, 'true'].join(' || ');
}

/**
 * One line that Git Bash, PowerShell and cmd all read alike, since on Windows an agent may use any of them. They share
 * no way to quote a program's path or to ignore a failure, so Node comes from the PATH, and a script does the rest.
 */
export function portableHookCommand(agent: string, hook: string = forward(distPath('stopdigging-hook.cjs'))): string {
  const escaped = hook.replace(/[^\w :./@-]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  // With -e there is no script among the arguments, so `hook` takes its place.
  return `node -e "try{require('${escaped}')}catch{}" hook ${agent}`;
}

export function targetOf(host: Host, { agent, root, mcp }: Install, node: string = lastingNode()): Target {
  const client = ['/bin/sh', distPath('stopdigging-hook.sh'), agent, node].map(shellQuote).join(' ');
  return {
    host,
    root,
    mcp,
    hookCommand: WINDOWS ? portableHookCommand(agent) : `${client} 2>/dev/null || true`,
    hookArgv: [node, forward(distPath('stopdigging-hook.cjs')), agent],
    cliArgv: [node, forward(distPath('cli.js'))],
  };
}

/** What version 1 installed, which still works. */
export const firstTargetOf = (host: Host, install: Install): Target => ({
  ...targetOf(host, install, forward(process.execPath)),
  hookCommand: nodeHookCommand(install.agent),
});
