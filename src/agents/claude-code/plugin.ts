import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { distPath } from '../../base/system/assets.ts';
import type { Placement } from '../install/installer.ts';

const MODULES_SINCE = '2.1.287';

const COMMANDS = {
  status: ['Show the steps, findings and advice of this session', '[--all]'],
  rewind: ['Take files and conversation back to just before a step', '[step] [--fresh] [correction]'],
  undo: ['Take back the last change that stopdigging made to the files', '[--yes]'],
  allow: ['Say that a finding is intended', '<finding>'],
  calm: ['Say a prompt matter-of-factly, and put it in the prompt box', '<prompt>'],
  plan: ['Find what should come first, and put the next prompt in the prompt box', "[--check 'command'] <task>"],
  prune: [
    'Find the changes that a check or a metric does not need',
    '<check command> [--apply], or the options of prune',
  ],
};

/** The plugin's module answers these itself. A Claude Code that is too old for that sends the text to the model. */
function commandFile(name: string, [description, hint]: string[]): string {
  const front = [`description: ${description}`, `argument-hint: "${hint}"`, 'disable-model-invocation: true'];
  return `---\n${front.join('\n')}\n---\nReply only with this sentence: "In this version of Claude Code, run \`stopdigging ${name}\` in another terminal."\n`;
}

/** The one command that does prompt the model: the plugin's module hands on the prompt as its arguments. */
const MAP_COMMAND = `---
description: Have the agent write the map of an algorithm
argument-hint: "[FILE#SYMBOL, or the algorithm in your words], or check, or review"
disable-model-invocation: true
---
$ARGUMENTS

If no instructions stand above, run \`stopdigging map draft --no-judge\`, with \`--entry FILE#SYMBOL\` for any algorithm named there, and follow the prompt that it prints.
`;

export function pluginPlacements(dir: string, cliArgv: string[]): Placement[] {
  const about = {
    name: 'stopdigging',
    version: '1.0.0',
    description: 'Status, rewind, undo, allow, calm, plan, prune and map, from inside Claude Code.',
  };
  const files = {
    '.claude-plugin/plugin.json': `${JSON.stringify(about, null, 2)}\n`,
    'hooks/hooks.json': '{ "modules": ["./stopdigging.js"] }\n',
    'hooks/stopdigging.js': `const STOPDIGGING = ${JSON.stringify(cliArgv)};\n${readFileSync(distPath('claude-plugin.js'), 'utf8')}`,
    'commands/map.md': MAP_COMMAND,
    ...Object.fromEntries(
      Object.entries(COMMANDS).map(([name, words]) => [`commands/${name}.md`, commandFile(name, words)]),
    ),
  };
  // Claude Code writes type declarations into a plugin that it loads.
  const litter = [join(dir, '.claude-plugin/types'), join(dir, 'tsconfig.json')];
  return Object.entries(files).map(([path, text]) => ({
    kind: 'file',
    path: join(dir, path),
    text,
    litter,
    since: path.startsWith('hooks/') ? MODULES_SINCE : undefined,
    label: 'plugin for /stopdigging:status, :rewind, :undo, :allow, :calm, :plan, :prune, :map and a status line',
  }));
}
