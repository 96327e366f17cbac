import { chmodSync, existsSync, mkdirSync, readlinkSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { messageOf, UserError } from '../../base/system/errors.ts';
import { readWhole, writeAtomically } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import { realPath } from '../../base/system/project.ts';
import { endResidents } from '../../base/system/resident/control.ts';
import { findProgram } from '../../base/system/spawn.ts';
import { type Decoded, decodeExactly } from '../../base/text/encoding.ts';
import { isOlder } from '../../base/text/version.ts';
import type { Agent } from '../agent.ts';
import { AGENTS, programOf } from '../registry.ts';
import type { Installer, Placement } from './installer.ts';
import { assertManifestIsOurs, type Install, readManifest, writeManifest } from './manifest.ts';
import { type Draft, place, standing, unplace } from './placing.ts';
import { targetOf } from './target.ts';
import { understands, versionOf } from './versions.ts';

/** An agent may keep its history in the file that holds its MCP servers, which can grow to tens of megabytes. */
const MAX_FILE_MEGABYTES = 128;

export type Installable = Agent & Installer;

/** The agents that can be watched live. */
export const INSTALLABLE: readonly Installable[] = (
  await Promise.all(AGENTS.map(async (agent) => (agent.installer ? { ...agent, ...(await agent.installer()) } : [])))
).flat();

/** One file as it is and as it will be, with what goes in or out. */
export type FileEdit = {
  path: string;
  before: string | null;
  after: string | null;
  added: string[];
  removed: string[];
  kept: string[];
  created: string[];
  isUtf16: boolean;
};

export type Plan = { installs: Install[]; edits: FileEdit[] };

export const isPresent = (agent: Installable, host: Host): boolean =>
  existsSync(agent.homeDir(host)) || findProgram(programOf(agent), host.env) !== undefined;

export type Versions = Record<string, string | undefined>;

export async function versionsOf(agents: readonly Agent[], host: Host): Promise<Versions> {
  const asking = agents.map(async (agent) => [agent.name, await versionOf(programOf(agent), host)]);
  return Object.fromEntries(await Promise.all(asking));
}

/** Why the agent cannot be watched, if it is too old. */
export function tooOld({ title, name, leastVersion }: Installable, versions: Versions): string | undefined {
  if (!isOlder(versions[name], leastVersion)) return undefined;
  return `${title} ${versions[name]} is too old to be watched. The least version is ${leastVersion}.`;
}

/** What to know of a version that is watched, though not everything works on it. */
export function unproven({ title, name, provenVersion }: Installable, versions: Versions): string | undefined {
  if (!isOlder(versions[name], provenVersion)) return undefined;
  return `${title} ${versions[name]} is watched, but before ${provenVersion} the guard may miss calls and a rewind may be refused.`;
}

const installerOf = ({ agent }: Install): Installable | undefined => INSTALLABLE.find(({ name }) => name === agent);

export function placementsOf(host: Host, install: Install, target = targetOf(host, install)): Placement[] {
  return installerOf(install)?.placements(target) ?? [];
}

function decodedFile(path: string): Decoded | undefined {
  const bytes = readWhole(path, MAX_FILE_MEGABYTES);
  return bytes && decodeExactly(bytes);
}

/** Whatever the file's encoding, which it keeps when it is written. */
export const readSettingsFile = (path: string): string | null => decodedFile(path)?.text ?? null;

const cannotEdit = (path: string, error: unknown, command: string): UserError =>
  new UserError(
    `${path}: ${messageOf(error)}. Nothing was changed.`,
    `Correct that file, then run: stopdigging ${command}`,
  );

/** Puts in what is `wanted`, and takes the rest out. */
function planEdits(host: Host, placements: Placement[], command: string, wanted: Placement[]): FileEdit[] {
  assertManifestIsOurs(host);
  const { created } = readManifest(host);
  return [...new Set(placements.map(({ path }) => path))].flatMap((path) => {
    try {
      const { text: before = null, isUtf16 = false } = decodedFile(path) ?? {};
      // A file that never names us is none of our business, even if it does not parse.
      if (!before?.includes('stopdigging') && !wanted.some((placement) => placement.path === path)) return [];
      const draft: Draft = { text: before, created: new Set(created[path]) };
      const labels: Pick<FileEdit, 'added' | 'removed' | 'kept'> = { added: [], removed: [], kept: [] };
      for (const placement of placements.filter((other) => other.path === path)) {
        const [was, isWanted] = [draft.text, wanted.includes(placement)];
        if (isWanted) place(draft, placement);
        else unplace(draft, placement, path in created);
        if (draft.text !== was) labels[isWanted ? 'added' : 'removed'].push(placement.label);
        else if (standing(was, placement) === 'taken') labels.kept.push(placement.label);
      }
      return { path, before, after: draft.text, ...labels, created: [...draft.created], isUtf16 };
    } catch (error) {
      throw cannotEdit(path, error, command);
    }
  });
}

/** `versions` are the agents', by name. What one of them does not understand is taken out, if it is there. */
export function planInstall(host: Host, installs: Install[], versions: Versions = {}): Plan {
  const [placements, wanted, watched]: [Placement[], Placement[], Install[]] = [[], [], []];
  for (const install of installs) {
    const [installer, own] = [installerOf(install), placementsOf(host, install)];
    const understood = own.filter(
      (placement) => installer && understands(installer, versions[install.agent], placement),
    );
    placements.push(...own);
    wanted.push(...understood);
    if (understood.length) watched.push(install);
  }
  return { installs: watched, edits: planEdits(host, placements, 'init', wanted) };
}

/** Wherever `init` is recorded to have been, and wherever it might have been unrecorded: the user's settings and here. */
export function knownInstalls(host: Host, root: string): Install[] {
  const likely = INSTALLABLE.flatMap(({ name }): Install[] => [{ agent: name }, { agent: name, root }]);
  const recorded = readManifest(host).installs;
  return [...recorded, ...likely.filter((install) => !recorded.some((other) => sameInstall(install, other)))];
}

export function planUninstall(host: Host, installs: Install[]): Plan {
  const placements = installs.flatMap((install) => placementsOf(host, { ...install, mcp: true }));
  return { installs, edits: planEdits(host, placements.reverse(), 'uninstall', []) };
}

const sameInstall = (a: Install, b: Install): boolean => a.agent === b.agent && a.root === b.root;

export function applyInstall(host: Host, { installs, edits }: Plan): void {
  const manifest = readManifest(host);
  manifest.installs = [
    ...manifest.installs.filter((old) => !installs.some((install) => sameInstall(old, install))),
    ...installs,
  ];
  for (const { path, created, before, after } of edits) {
    if (before !== after) manifest.created[path] = created;
    for (let folder = dirname(path); after !== null && !existsSync(folder); folder = dirname(folder))
      manifest.folders.push(folder);
  }
  manifest.folders = [...new Set(manifest.folders)];
  // First, so that an install that is cut short can still be taken out.
  writeManifest(host, manifest);
  for (const edit of edits) writeEdit(edit);
  // They may belong to the copy whose hooks were just replaced.
  endResidents(host);
}

export function applyUninstall(host: Host, { installs, edits }: Plan): void {
  for (const edit of edits) writeEdit(edit);
  endResidents(host);
  const removed = installs
    .flatMap((install) => placementsOf(host, install))
    .filter(({ path }) => edits.some((edit) => edit.path === path && edit.after === null));
  for (const path of removed.flatMap((placement) => (placement.kind === 'file' && placement.litter) || []))
    rmSync(path, { recursive: true, force: true });
  const manifest = readManifest(host);
  if (manifest.installs.length === 0) return;
  manifest.installs = manifest.installs.filter((old) => !installs.some((install) => sameInstall(old, install)));
  for (const { path } of edits) delete manifest.created[path];
  manifest.folders = manifest.folders.sort((a, b) => b.length - a.length).filter((folder) => !removeIfEmpty(folder));
  writeManifest(host, manifest);
}

function removeIfEmpty(folder: string): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch {
    return !existsSync(folder);
  }
}

/** Through a link, as dotfile managers make them, even one whose file does not exist yet. */
function placeOf(path: string): string {
  try {
    return realPath(resolve(realPath(dirname(path)), readlinkSync(path)));
  } catch {
    return path;
  }
}

function writeEdit({ path, before, after }: FileEdit): void {
  if (before === after) return;
  const now = decodedFile(path);
  if ((now?.text ?? null) !== before)
    throw new UserError(`${path} changed in the meantime, and was left alone.`, 'Run the command again.');
  const file = placeOf(path);
  if (after === null) {
    rmSync(file);
    return;
  }
  const mode = (statSync(file, { throwIfNoEntry: false })?.mode ?? 0o644) & 0o777;
  mkdirSync(dirname(file), { recursive: true });
  writeAtomically(file, now?.encode(after) ?? after, mode);
  if (before !== null) chmodSync(file, mode);
}
