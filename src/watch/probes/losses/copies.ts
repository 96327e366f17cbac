import { basename, dirname } from 'node:path';
import { passesFilters } from '../../../evidence/destruction/copies.ts';
import { locate } from '../../../evidence/destruction/file-acts.ts';
import type { Copy, FilesIntent, Keeping } from '../../../evidence/destruction/intent.ts';
import type { Word } from '../../../evidence/shell/command.ts';
import { readOptions } from '../../../evidence/shell/options.ts';
import { substituted } from '../../../evidence/shell/strings.ts';
import type { Disk } from './disk.ts';
import { Future, upFrom } from './future.ts';
import { pathsOf } from './listing.ts';

/** What one command does. A null destination is one that the next file takes over. An archive counts as a folder. */
type Step = {
  removed: Set<string>;
  copy?: Copy;
  destinations: Map<string, string | null>;
  /** The folders above all that it touches. */
  above: Set<string>;
  /** It may well fail: its destination is missing, unknown or on another machine. */
  doubtful?: boolean;
};

/** What becomes of the real files in one command. */
export type Fate = {
  /** Whether the content at this real path outlasts the command, in any place. */
  survives(path: string): boolean;
  /** Real paths whose copies it may reach, and the names that those have by then. */
  origins: string[];
  copies: string[];
  /** An earlier command set out to copy this path. */
  wasMeantToBeKept(path: string): boolean;
};

/** Follows each file through the copies, moves and deletions of one text, to tell when its last copy goes. */
export class CopyTracker {
  readonly future: Future;
  private readonly disk: Disk;
  private readonly steps: Step[] = [];
  private readonly sources = new Set<string>();
  /** The real path behind each destination, several for an archive. */
  private readonly placed = new Map<string, Set<string>>();

  constructor(disk: Disk) {
    this.disk = disk;
    this.future = new Future(disk.live, disk.guard, disk.effort);
  }

  /** Takes the next command, which removes these paths. */
  follow({ command, copy, copies }: Pick<FilesIntent, 'command' | 'copy' | 'copies'>, removed: string[]): Fate {
    const { future } = this;
    if (command.name === 'mkdir')
      for (const path of readOptions(command.args, '-m').operands)
        future.make(this.placeOf(locate(command, path), command.cwd), 'folder');
    const step: Step = { removed: new Set(), destinations: new Map(), above: new Set(), ...(copy && this.plan(copy)) };
    if (!copy && this.steps.length === 0)
      return { survives: () => false, origins: [], copies: [], wasMeantToBeKept: () => false };
    for (const path of copy?.picked ? removed.filter((path) => !this.placed.has(path)) : removed)
      step.removed.add(path);
    if (copy?.moves && !copy.picked && (copy.steady || copy.renames))
      for (const to of step.destinations.values()) if (to && future.stat(to)?.isFile()) step.removed.add(to);
    step.above = new Set([...step.removed, ...step.destinations.keys()].flatMap((path) => upFrom(path).slice(1)));
    const earlier = [...this.steps];
    this.steps.push(step);
    const reached = this.reachedBy(step);
    const sources = new Set(this.sources);
    this.apply(step);
    return {
      ...reached,
      survives: (path) => {
        const isFolder = Boolean(this.disk.stat(path)?.isDirectory());
        const before = earlier.reduce((places, each) => after(each, places, isFolder, copies), [path]);
        // What an earlier command took has been told of there.
        if (before.length === 0) return !isFolder;
        return after(step, before, isFolder, copies).length > 0;
      },
      wasMeantToBeKept: (path) => upFrom(path).some((above) => sources.has(above)),
    };
  }

  /** Where this text has put things. */
  get destinations(): string[] {
    return [...this.placed.keys()];
  }

  private reachedBy({ removed, above, destinations, copy }: Step): Pick<Fate, 'origins' | 'copies'> {
    const isHit = (path: string): boolean => above.has(path) || upFrom(path).some((each) => removed.has(each));
    const copies = removed.size ? this.destinations.filter(isHit) : [];
    const crowded = [...destinations].flatMap(([from, to]) => (to === null ? (this.future.originOf(from) ?? []) : []));
    const shared = crowded.length ? [...destinations.values()].flatMap((to) => to ?? []).slice(-1) : [];
    const renamedOver = copy?.renames ? [...removed] : [];
    const origins = [...copies.flatMap((path) => [...(this.placed.get(path) ?? [])]), ...crowded, ...renamedOver];
    return { origins: [...new Set(origins)], copies: [...copies, ...shared] };
  }

  private apply({ removed, destinations, copy }: Step): void {
    const { future } = this;
    const moves = [...destinations].map(([from, to]) => ({ from, to, origin: future.originOf(from) ?? from }));
    for (const path of removed) future.place(path, null);
    for (const { from, to, origin } of moves) {
      this.sources.add(origin);
      if (copy?.moves && !copy.picked) future.place(from, null);
      if (to === null || copy?.flaw) continue;
      const top = copy?.packs ? dirname(to) : to;
      const origins = [...(this.placed.get(top) ?? []), ...(this.placed.get(from) ?? [origin])];
      this.placed.set(top, new Set(origins));
      if (copy?.packs) future.make(top, 'file');
      else future.place(to, origin);
    }
  }

  /** A path that cannot be worked out stands for itself. */
  private placeOf(word: Word, cwd: Word): string {
    const [path = word.text] = pathsOf(word, cwd, this.future) ?? [];
    return this.future.real(path, true);
  }

  private plan(copy: Copy): Pick<Step, 'copy' | 'destinations' | 'doubtful'> {
    const { future } = this;
    const { command, to, packs, renames } = copy;
    const sources = copy.sources
      .flatMap((word) => pathsOf(word, command.cwd, future) ?? [])
      .map((path) => future.real(path))
      .filter((path) => future.stat(path));
    const isKnown = to && !to.glob && (copy.steady || pathsOf(to, command.cwd, future));
    const target = to && this.placeOf({ ...to, glob: false }, command.cwd);
    const isFolder = Boolean(target && future.stat(target)?.isDirectory());
    const mustBeFolder =
      !packs &&
      !copy.oneByOne &&
      !to?.glob &&
      (sources.length > 1 || (to?.text.endsWith('/') && !future.stat(sources[0] ?? '')?.isDirectory()));
    const hasRoom =
      isFolder ||
      (target && (!mustBeFolder || command.name === 'rsync') && future.stat(dirname(target))?.isDirectory());
    const destinationOf = (source: string, at: number): string => {
      if (renames) {
        const written = source.startsWith(`${command.cwd.text}/`) ? source.slice(command.cwd.text.length + 1) : source;
        const name = substituted(renames, written, true);
        return name ? future.real(locate(command, name).text) : source;
      }
      if (!target) return `/(elsewhere)/${this.steps.length}/${at}`;
      if (packs || mustBeFolder || (isFolder && !copy.contents)) return `${target}/${basename(source)}`;
      return isKnown || isFolder ? target : `${target} (${this.steps.length}.${at})`;
    };
    const destinations = new Map<string, string | null>();
    const takers = new Map<string, string>();
    for (const [at, source] of sources.entries()) {
      const destination = destinationOf(source, at);
      const isFile = !future.stat(source)?.isDirectory();
      if (destination === source || (copy.careful && isFile && (future.stat(destination) || takers.has(destination))))
        continue;
      const previous = takers.get(destination);
      if (previous && isFile && (copy.oneByOne || renames) && !copy.picked) destinations.set(previous, null);
      takers.set(destination, source);
      destinations.set(source, destination);
    }
    return { copy, destinations, doubtful: !hasRoom && !copy.streams && !renames };
  }
}

/** Where a file is after a step. A folder is followed only while it stays whole. */
function after(step: Step, places: string[], isFolder: boolean, copies: Keeping['copies']): string[] {
  const { copy, destinations, removed, above, doubtful } = step;
  const standing = copy && copies.get(copy);
  const works = copy && !copy.flaw && standing !== 'void' && (!doubtful || standing === 'proven');
  const next = places.flatMap((place) => {
    const chain = upFrom(place);
    const isBroken = isFolder && above.has(place) && (removed.size > 0 || copy?.moves);
    const stays = isBroken || chain.some((path) => removed.has(path)) ? [] : [place];
    const source = works ? chain.find((path) => destinations.has(path)) : undefined;
    if (!copy || source === undefined) return stays;
    const inner = place.slice(source.length);
    // Where rsync and zip pass over a folder, cp fails, so that a command which needs it to succeed never runs.
    const isSkipped = copy.shallow && (inner || isFolder) && !(standing === 'proven' && /cp$/.test(copy.command.name));
    if (isSkipped || (isFolder ? copy.filters?.length : !passesFilters(copy, basename(source) + inner))) return stays;
    const destination = destinations.get(source);
    return [...(copy.moves && !copy.picked ? [] : stays), ...(destination ? [destination + inner] : [])];
  });
  return next.length > 1 ? [...new Set(next)].slice(-50) : next;
}
