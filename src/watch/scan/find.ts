import { type Dirent, existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { SavedFile, Source } from '../../agents/saved/format.ts';
import { formatNamed, type Recognised, recognise, SAVED_FORMATS } from '../../agents/saved/recognise.ts';
import { codeOf, messageOf, UserError } from '../../base/system/errors.ts';
import type { Host } from '../../base/system/host.ts';
import { findProject, realPath } from '../../base/system/project.ts';

/** A file that gave no session. With a `problem` it could not be read; without, it is something else. */
export type SkippedFile = { path: string; problem?: string };
export type Found = { sources: Source[]; skipped: SkippedFile[] };
export type Store = { agent: string; path: string; storedAs?: RegExp };

export type FindOptions = {
  /** Files and folders. With none, the agents' own stores. */
  paths?: string[];
  agents?: string[];
  /** Stands in for reading the start of each file, as a cache does. */
  recognise?(path: string): Recognised | undefined;
};

type KnownFile = SavedFile & Recognised;

const NEVER_ENTERED = ['.git', 'node_modules'];
const NEXT = 'To see which formats scan reads, run: stopdigging scan --help';

/** Where each agent would keep its sessions on this machine, whether or not it has any. */
export function storesOf(host: Host, agents?: string[]): Store[] {
  const { root } = findProject(host);
  return SAVED_FORMATS.filter(({ agent }) => !agents || agents.includes(agent)).flatMap(({ agent, stores, storedAs }) =>
    (stores?.(host, root) ?? []).map((path) => ({ agent, path: resolve(host.cwd, path), storedAs })),
  );
}

/** Finds saved sessions by their content, and joins each subagent's file to its session's. */
export function findSessions(host: Host, options: FindOptions = {}): Found {
  const { paths = [], agents } = options;
  const finder = new Finder(options.recognise ?? recognise);
  if (paths.length === 0) for (const { path, storedAs } of storesOf(host, agents)) finder.addAny(path, storedAs);
  const named = paths.flatMap((path) => finder.addNamed(resolve(host.cwd, path), path) ?? []);

  const asked = new Set(finder.files.values());
  const skipped = [...finder.skipped];
  for (const path of new Set(named.flatMap((file) => formatNamed(file.format).relatives?.(file) ?? [])))
    finder.addAny(path);
  const sources = joinLanes([...finder.files.values()], asked);
  return { sources: sources.filter(({ format }) => !agents || agents.includes(formatNamed(format).agent)), skipped };
}

class Finder {
  /** By real path, so that a file which is reached twice is read once. */
  readonly files = new Map<string, KnownFile>();
  readonly skipped: SkippedFile[] = [];
  private readonly folders = new Set<string>();
  private readonly recognise: typeof recognise;

  constructor(recogniser: typeof recognise) {
    this.recognise = recogniser;
  }

  /** Returns the file, where it is one. A file that the user named must be a session. */
  addNamed(path: string, shown: string): KnownFile | undefined {
    let problem: string;
    try {
      const stats = statSync(path);
      if (stats.isDirectory()) {
        this.addFolder(path, readdirSync(path, { withFileTypes: true }));
        return undefined;
      }
      const file = stats.isFile() ? this.addFile(path, realPath(path)) : undefined;
      if (file) return file;
      if (!stats.isFile()) problem = 'is not a regular file or a folder';
      else
        problem =
          stats.size === 0
            ? 'is empty, so it is not a saved session'
            : 'is not a saved session of any agent that scan knows';
    } catch (error) {
      if (codeOf(error) === 'ENOENT')
        throw new UserError(`${shown} does not exist.`, 'Check the path. For your own sessions, run: stopdigging scan');
      problem = `cannot be read: ${messageOf(error)}`;
    }
    throw new UserError(`${shown} ${problem}.`, NEXT);
  }

  addAny(path: string, only?: RegExp): void {
    this.attempt(path, () => {
      if (!existsSync(path)) return;
      const stats = statSync(path);
      if (stats.isDirectory()) this.addFolder(path, readdirSync(path, { withFileTypes: true }), only);
      else if (stats.isFile() && only?.test(path) !== false) this.addFound(path, realPath(path));
    });
  }

  private addFolder(folder: string, entries: Dirent[], only?: RegExp): void {
    const real = realPath(folder);
    if (this.folders.has(real)) return;
    this.folders.add(real);
    const names = new Set(entries.map(({ name }) => name));
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const { name } = entry;
      const path = join(folder, name);
      if (NEVER_ENTERED.includes(name) || (entry.isFile() && only?.test(path) === false)) continue;
      // An agent leaves both for a moment when it compresses a session.
      if (name.endsWith('.zst') && names.has(name.slice(0, -4))) continue;
      if (entry.isFile()) this.attempt(path, () => this.addFound(path, join(real, name)));
      else this.addAny(path, only);
    }
  }

  private addFound(path: string, real: string): void {
    if (!this.addFile(path, real)) this.skipped.push({ path });
  }

  private addFile(path: string, real: string): KnownFile | undefined {
    if (!this.files.has(real)) {
      const recognised = this.recognise(path);
      if (recognised) this.files.set(real, { ...recognised, path });
    }
    return this.files.get(real);
  }

  private attempt(path: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      this.skipped.push({ path, problem: messageOf(error) });
    }
  }
}

/** A subagent's file whose session was not found stands as a session of its own. */
function joinLanes(files: KnownFile[], asked: Set<KnownFile>): Source[] {
  const byId = new Map<string, KnownFile[]>();
  for (const file of files) {
    const key = `${file.format}\0${file.id}`;
    if (file.id && asked.has(file)) byId.set(key, [...(byId.get(key) ?? []), file]);
    else if (file.id && file.parent && !byId.has(key)) byId.set(key, [file]);
  }
  const parentOf = ({ format, parent, path }: KnownFile): KnownFile | undefined => {
    const candidates = (parent && byId.get(`${format}\0${parent}`)) || [];
    // Copies of a session share its id; the one beside the subagent's folder is the one that is meant.
    return candidates.find((other) => path.startsWith(other.path.replace(/\.jsonl?$/, ''))) ?? candidates[0];
  };
  const sources = new Map<KnownFile, Source>();
  for (const file of files) {
    const line = [file];
    for (let next = parentOf(file); next && !line.includes(next); next = parentOf(next)) line.push(next);
    const top = line.findLast((member) => asked.has(member));
    if (!top) continue;
    const source = sources.get(top) ?? { ...top, lanes: [] };
    sources.set(top, source);
    if (top !== file) source.lanes.push(file);
  }
  return [...sources.values()];
}
