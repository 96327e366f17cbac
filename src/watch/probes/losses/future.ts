import { constants, Stats } from 'node:fs';
import { basename, dirname } from 'node:path';
import { TEMPORARY_NAME } from '../../../evidence/shell/words.ts';
import { Disk } from './disk.ts';

const standIn = (mode: number): Stats => Object.assign(Object.create(Stats.prototype), { mode, size: 1 });

/** A path, then each folder above it. */
export function upFrom(path: string): string[] {
  const paths = [path];
  for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) paths.push(path.slice(0, end));
  return paths;
}

/** The files as they will be once the earlier commands of a text have run. Nothing is changed. */
export class Future extends Disk {
  /** The real path whose content each new name has; null where the name is gone. The latest entry counts. */
  private readonly origins = new Map<string, { origin: string | null; order: number }>();
  private readonly made = new Map<string, Stats>([[this.real(TEMPORARY_NAME), standIn(constants.S_IFDIR)]]);
  private readonly added = new Map<string, Set<string>>();
  private order = 0;

  place(path: string, origin: string | null): void {
    this.origins.set(path, { origin, order: ++this.order });
    this.made.delete(path);
    if (origin !== null) this.enter(path);
  }

  make(path: string, kind: 'file' | 'folder'): void {
    for (const folder of upFrom(path).slice(kind === 'file' ? 1 : 0)) {
      if (this.stat(folder)) break;
      this.made.set(folder, standIn(constants.S_IFDIR));
      this.enter(folder);
    }
    if (kind === 'file') this.made.set(path, standIn(constants.S_IFREG));
    this.enter(path);
  }

  private enter(path: string): void {
    this.added.set(dirname(path), (this.added.get(dirname(path)) ?? new Set<string>()).add(basename(path)));
  }

  originOf(path: string): string | null {
    let latest = { origin: path as string | null, order: 0 };
    for (const above of this.order ? upFrom(path) : []) {
      const entry = this.origins.get(above);
      if (entry && entry.order > latest.order)
        latest = { origin: entry.origin && entry.origin + path.slice(above.length), order: entry.order };
    }
    return latest.origin;
  }

  override stat(path: string): Stats | undefined {
    const origin = this.originOf(path);
    if (origin === null) return this.made.get(path);
    // A folder that is copied onto another adds to it.
    return (
      this.made.get(path) ??
      super.stat(origin) ??
      (origin === path ? undefined : (this.made.get(origin) ?? super.stat(path)))
    );
  }

  override list(given: string): { name: string }[] {
    if (this.order === 0 && this.added.size === 0) return super.list(given);
    const folder = given.replace(/(?<=.)\/$/, '');
    const real = [...new Set([folder, this.originOf(folder) ?? folder])].flatMap((path) => super.list(path));
    const names = new Set([...real.map(({ name }) => name), ...(this.added.get(folder) ?? [])]);
    const isThere = (path: string): boolean => this.made.has(path) || this.originOf(path) !== null;
    return [...names].filter((name) => isThere(`${folder}/${name}`)).map((name) => ({ name }));
  }

  override bytes(path: string, max?: number): Buffer | undefined {
    const origin = this.originOf(path);
    return origin === null ? undefined : super.bytes(origin, max);
  }
}
