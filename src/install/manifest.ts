import { join } from 'node:path';
import { readIfExists, writeAtomically } from '../system/files.ts';
import type { Host } from '../system/host.ts';
import { asArray, asObject, isObject, parseJson } from '../text/json.ts';

/** What `init` did, so that `uninstall` finds every project and removes no container that was there before. */
export type Manifest = {
  installs: { agent: string; root?: string; mcp?: boolean }[];
  /** By file: the JSON containers that `init` made in it. '' is the file itself. */
  created: Record<string, string[]>;
  /** Folders that `init` made. */
  folders: string[];
};

const manifestPath = (host: Host): string => join(host.stateDir, 'installs.json');

export function readManifest(host: Host): Manifest {
  const { installs, created, folders } = asObject(parseJson(readIfExists(manifestPath(host)) ?? ''));
  return {
    installs: asArray(installs).filter(isObject),
    created: asObject(created),
    folders: asArray(folders),
  } as Manifest;
}

export function writeManifest(host: Host, manifest: Manifest): void {
  writeAtomically(manifestPath(host), JSON.stringify({ version: 1, ...manifest }, null, 2));
}
