import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Host } from '../../base/system/host.ts';
import type { Spelling } from '../../events/spelling.ts';

export const configDir = ({ env, home }: Host): string => env.CLAUDE_CONFIG_DIR || join(home, '.claude');

/** Claude Code loads a plugin from its skills folder with no marketplace and no setting. */
export const pluginDir = (host: Host): string => join(configDir(host), 'skills/stopdigging');

/** The plugin's command, where it has one: `init --project` adds no plugin, and an older plugin has fewer commands. */
export const slashCommands =
  (host: Host): Spelling =>
  (command) => {
    const [, name] = command.split(' ');
    if (!existsSync(join(pluginDir(host), `commands/${name}.md`))) return command;
    // The plugin knows its session, and takes a step as a bare number.
    return command
      .replace('stopdigging ', '/stopdigging:')
      .replace(/ --session \S+/, '')
      .replace(' --to ', ' ');
  };
