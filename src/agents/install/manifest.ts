import { join } from 'node:path';
import { UserError } from '../../base/system/errors.ts';
import { readIfExists, writeAtomically } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import { asArray, asNumber, asObject, isObject, type JsonObject, parseJson } from '../../base/text/json.ts';

/** One agent's hooks: the user's own, or with `root` a project's. */
export type Install = { agent: string; root?: string; mcp?: boolean };

/** What `init` did, so that `uninstall` finds every project and removes no container that was there before. */
export type Manifest = {
  installs: Install[];
  /** By file: the JSON containers that `init` made in it. '' is the file itself. */
  created: Record<string, string[]>;
  /** Folders that `init` made. */
  folders: string[];
};

const VERSION = 1;

const manifestPath = (host: Host): string => join(host.stateDir, 'installs.json');

const stored = (host: Host): JsonObject => asObject(parseJson(readIfExists(manifestPath(host)) ?? ''));

/** Writing a newer release's record back in our shape would lose what it added. */
export function assertManifestIsOurs(host: Host): void {
  if ((asNumber(stored(host).version) ?? 0) > VERSION)
    throw new UserError(
      `${manifestPath(host)} was written by a newer stopdigging. Nothing was changed.`,
      'Upgrade stopdigging, then run the command again.',
    );
}

export function readManifest(host: Host): Manifest {
  const { installs, created, folders } = stored(host);
  return {
    installs: asArray(installs).filter(isObject),
    created: asObject(created),
    folders: asArray(folders),
  } as Manifest;
}

export function writeManifest(host: Host, manifest: Manifest): void {
  writeAtomically(manifestPath(host), JSON.stringify({ version: VERSION, ...manifest }, null, 2));
}
