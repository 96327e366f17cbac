import { join } from 'node:path';
import { messageOf } from '../../base/system/errors.ts';
import { readIfExists, readWhole, writeAtomically } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import type { Project } from '../../base/system/project.ts';
import { asObject, isObject, type JsonObject, parseJson } from '../../base/text/json.ts';
import { parseJsonFile } from '../../base/text/json-file.ts';
import { mergeSettings, type PartialSettings, type Settings } from '../../events/settings/settings.ts';
import { checkSettings } from './schema.ts';

/** The keys that can run a program or contact a host. A project's file sets them only once the user has approved. */
const NEEDS_APPROVAL = ['judge', 'notify', 'telemetry'];
export const MAX_SETTINGS_MEGABYTES = 1;

/** A project on this machine, with the settings that hold there. */
export type Workspace = { host: Host; project: Project; settings: Settings };

export type LoadedSettings = {
  settings: Settings;
  /** What is wrong in the files. The keys concerned keep their defaults. */
  problems: string[];
  /** What the project's file asks for and the user has not approved. */
  unapproved?: JsonObject;
};

export const userSettingsPath = (host: Host): string => join(host.configDir, 'config.json');
export const projectSettingsPath = (project: Project): string => join(project.root, '.stopdigging.json');
const approvalPath = (project: Project): string => join(project.stateDir, 'approved.json');

export function loadSettings(host: Host, project?: Project): LoadedSettings {
  const problems: string[] = [];
  const user = readLayer(userSettingsPath(host), problems);
  if (!project) return { settings: mergeSettings(user), problems };

  const entries = Object.entries(readLayer(projectSettingsPath(project), problems));
  const harmless = Object.fromEntries(entries.filter(([key]) => !NEEDS_APPROVAL.includes(key)));
  const powerful = Object.fromEntries(entries.filter(([key]) => NEEDS_APPROVAL.includes(key)));
  const settings = mergeSettings(user, harmless);
  if (Object.keys(powerful).length === 0) return { settings, problems };
  const approved = asObject(parseJson(readIfExists(approvalPath(project)) ?? '')).settings;
  if (JSON.stringify(approved) !== JSON.stringify(powerful)) return { settings, problems, unapproved: powerful };
  // Replaced whole: a merge could send the user's key to the project's host.
  return { settings: { ...settings, ...powerful }, problems };
}

/** Approves exactly these values; any change to them needs approving again. */
export function approveSettings(project: Project, settings: JsonObject): void {
  writeAtomically(approvalPath(project), JSON.stringify({ version: 1, settings }));
}

function readLayer(path: string, problems: string[]): PartialSettings {
  try {
    const bytes = readWhole(path, MAX_SETTINGS_MEGABYTES);
    if (!bytes?.length) return {};
    const input = parseJsonFile(bytes) ?? {};
    if (!isObject(input)) throw new Error('it should hold one JSON object');
    // Otherwise a protected path saved as Latin-1 would match nothing, and nobody would know.
    for (const [key, value] of Object.entries(input))
      if (JSON.stringify([key, value]).includes('\ufffd'))
        problems.push(`${path}: "${key}" holds text that is not UTF-8. Save the file as UTF-8`);
    const checked = checkSettings(input);
    problems.push(...checked.problems.map((problem) => `${path}: ${problem}`));
    return checked.settings;
  } catch (error) {
    problems.push(`${path}: ${messageOf(error)}`);
    return {};
  }
}
