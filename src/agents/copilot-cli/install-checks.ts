// What keeps Copilot from running hooks that are in place.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Host } from '../../base/system/host.ts';
import { realPath } from '../../base/system/project.ts';
import { asArray, asText } from '../../base/text/json.ts';
import type { Check } from '../install/installer.ts';
import { settingsIn } from '../install/settings.ts';
import { homeDir, hookFile } from './places.ts';

/** Copilot reads Claude Code's too. */
const PROJECT_SETTINGS = [
  '.github/copilot/settings.local.json',
  '.github/copilot/settings.json',
  '.claude/settings.local.json',
  '.claude/settings.json',
];

const POLICY_FOLDER =
  process.platform === 'darwin' ? '/Library/Application Support/GitHubCopilot' : '/etc/github-copilot';

export function policyChecks(path: string): Check[] {
  const settings = settingsIn(path);
  return ['allowManagedHooksOnly', 'strictPluginOnlyCustomization']
    .filter((key) => settings[key] === true || asArray(settings[key]).includes('hooks'))
    .map((key) => ({
      level: 'fail',
      text: `${path} sets ${key}, so no hook of ours runs.`,
      next: 'Ask whoever manages this machine to allow hooks.',
    }));
}

function userChecks(host: Host): Check[] {
  const path = join(homeDir(host), 'settings.json');
  const { disableAllHooks, disabledHooks } = settingsIn(path);
  // The first is documented to cover hook files, and in 1.0.102 does not. The second names hooks by a hash.
  const keys = [disableAllHooks === true && 'disableAllHooks', asArray(disabledHooks).length > 0 && 'disabledHooks'];
  return keys.filter(Boolean).map((key) => ({
    level: 'warn',
    text: `${path} sets ${key}, which may keep our hooks from running.`,
    next: `If no session is recorded, remove ${key} from that file.`,
  }));
}

/** A trusted folder covers those within it. */
function isTrusted(host: Host, root: string): boolean {
  const trusted = asArray(settingsIn(join(homeDir(host), 'config.json')).trustedFolders).map(asText);
  return (
    host.env.COPILOT_ALLOW_ALL === 'true' ||
    trusted.some((folder) => folder && join(root, '/').startsWith(join(realPath(folder), '/')))
  );
}

function projectChecks(host: Host, root: string): Check[] {
  const trusted = isTrusted(host, root);
  const switches = PROJECT_SETTINGS.map((file) => join(root, file))
    .filter((path) => settingsIn(path).disableAllHooks === true)
    .map(
      (path): Check => ({
        level: 'fail',
        text: `${path} sets disableAllHooks, so no hook of ours runs here${trusted ? '' : ' once you trust the folder'}.`,
        next: 'Remove disableAllHooks from that file.',
      }),
    );
  if (trusted || existsSync(hookFile(host))) return switches;
  const text =
    "Copilot CLI runs a project's hooks only in a folder that you have trusted, and its settings do not trust this one.";
  return [
    ...switches,
    { level: 'warn', text, next: 'Start copilot here, and have it remember the folder when it asks.' },
  ];
}

export const checks = (host: Host, root: string): Check[] => [
  ...policyChecks(join(POLICY_FOLDER, 'managed-settings.json')),
  ...userChecks(host),
  ...projectChecks(host, root),
];
