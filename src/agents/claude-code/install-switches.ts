// The settings by which a user, a project or an administrator keeps hooks from running.
import { join } from 'node:path';
import { listIfExists } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import { asArray } from '../../base/text/json.ts';
import type { Check } from '../install/installer.ts';
import { settingsIn } from '../install/settings.ts';
import { configDir } from './spelling.ts';

const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

/** The strongest first: drop-in files are merged over the main one in the order of their names. */
function managedFiles(folder: string): string[] {
  const dropIns = listIfExists(join(folder, 'managed-settings.d')).filter((name) => /^[^.].*\.json$/.test(name));
  const names = ['managed-settings.json', ...dropIns.sort().map((name) => join('managed-settings.d', name))];
  return names.reverse().map((name) => join(folder, name));
}

export function checkSwitches(
  host: Host,
  root: string,
  folder = MANAGED[process.platform] ?? '/etc/claude-code',
): Check[] {
  const managed = managedFiles(folder);
  const own = [
    join(root, '.claude/settings.local.json'),
    join(root, '.claude/settings.json'),
    join(configDir(host), 'settings.json'),
  ];
  const readFrom = {
    disableAllHooks: [...managed, ...own],
    allowManagedHooksOnly: managed,
    strictPluginOnlyCustomization: managed,
  };
  return Object.entries(readFrom).flatMap(([key, paths]): Check[] => {
    // The first file that sets a key decides it, for the user's hooks too.
    const decider = paths
      .map((path) => ({ path, value: settingsIn(path)[key] }))
      .find(({ value }) => value !== undefined);
    if (!decider || (decider.value !== true && !asArray(decider.value).includes('hooks'))) return [];
    const next = managed.includes(decider.path)
      ? 'Ask your administrator to lift that, or to put our hooks into the managed settings.'
      : `Remove ${key} from that file.`;
    return [{ level: 'fail', text: `${decider.path} sets ${key}, so no hook of ours runs here.`, next }];
  });
}
