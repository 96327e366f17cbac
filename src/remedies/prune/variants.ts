import type { Content } from '../../store/changes/work-tree.ts';
import type { FileVersion, Variant } from '../../store/scratch/tree.ts';
import { type Benchmark, withOriginalScripts } from './benchmark.ts';
import { type History, withParts } from './history.ts';
import { digest } from './repository.ts';
import type { Removal } from './sampler.ts';
import type { Weave } from './weave.ts';

type Rendered = { version: FileVersion | null; hash: string };

/** Which benchmark measures: the first, the last, or as with any other file, the one that the changes leave. */
export type Pinning = 'original' | 'latest' | 'none';

/** The files without some changes. A version is made once, so that the copy leaves unchanged files in place. */
export class Variants {
  private readonly weaves: ReadonlyMap<string, Weave>;
  private readonly changes: History['changes'];
  private readonly benchmark: Benchmark;
  private readonly byPart = new Map<string, Rendered>();

  constructor({ weaves, changes }: History, benchmark: Benchmark) {
    this.changes = changes;
    this.weaves = weaves;
    this.benchmark = benchmark;
  }

  /** `key` is equal for two variants with the same files. */
  of(removal: Removal, pinning: Pinning): { variant: Variant; key: string } {
    const woven = withParts(this.changes, removal);
    const files = [...this.weaves].map(([path, weave]) => [path, this.render(path, weave, woven, pinning)] as const);
    return {
      variant: new Map(files.map(([path, { version }]) => [path, version])),
      key: digest(files.map(([, { hash }]) => hash)),
    };
  }

  /** The parts of the benchmark that are no longer as they first were. */
  edited(): string[] {
    const none = new Set<number>();
    const hashOf = (path: string, weave: Weave, pinning: Pinning): string =>
      this.render(path, weave, none, pinning).hash;
    return [...this.weaves]
      .filter(([path, weave]) => hashOf(path, weave, 'original') !== hashOf(path, weave, 'none'))
      .map(([path]) => path);
  }

  private render(path: string, weave: Weave, removal: Removal, pinning: Pinning): Rendered {
    const isPinned = pinning !== 'none' && this.benchmark.files.has(path);
    const pinsScripts = pinning === 'original' && path === 'package.json';
    const part = [path, isPinned ? pinning : weave.part(removal), pinsScripts].join('\0');
    const known = this.byPart.get(part);
    if (known) return known;
    let content: Content = isPinned ? weave[pinning] : weave.without(removal);
    if (pinsScripts) content = withOriginalScripts(content, weave.original, this.benchmark.scripts);
    const rendered = {
      version: content && { content: content.bytes, mode: Number.parseInt(content.mode, 8) },
      hash: digest([content?.mode ?? '', content?.bytes ?? '']),
    };
    this.byPart.set(part, rendered);
    return rendered;
  }
}
