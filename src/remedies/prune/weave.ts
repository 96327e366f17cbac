import { type Content, isText } from '../../store/changes/work-tree.ts';
import { blocksAround, type Hunk, hunksBetween, startsOfChanges } from './hunks.ts';
import type { Removal } from './sampler.ts';

/** `born` and `died` are the changes that added and removed it. The text is bytes, as latin1. */
type Line = { text: string; born?: number; died?: number };

/** What a file has besides lines. `lacks` is the line ending that its last line goes without. */
type Traits = { mode: string | null; lacks: string };

/** What one change did to one file. */
export type Edit = {
  change: number;
  needs: number[];
  removed: string[];
  added: string[];
  /** The change that had added each removed line, where one had. */
  removedFrom: number[];
  /** The lines that open the blocks in which it lies. */
  around: string[];
};

const NO_LINES = { removed: [], added: [], removedFrom: [], around: [] };

function split(content: Content): { lines: string[]; traits: Traits } {
  const text = content?.bytes.toString('latin1') ?? '';
  const mode = content?.mode ?? null;
  if (!isText(content)) return { lines: [text], traits: { mode, lacks: '' } };
  const lacks = text === '' || text.endsWith('\n') ? '' : text.includes('\r\n') ? '\r\n' : '\n';
  return { lines: (text + lacks).match(/[^\n]*\n/g) ?? [], traits: { mode, lacks } };
}

/**
 * Every line that a file has had, in order, each with the changes that added and removed it. The file without any
 * set of changes can be read straight off, with no merge, so two changes clash only where one alters the other's lines.
 */
export class Weave {
  /** The first version that there was. */
  original: Content;
  latest: Content;
  private lines: Line[];
  private readonly traits: (Partial<Traits> & { change?: number })[];
  private readonly changes = new Set<number>();
  /** The last change that made, deleted or replaced the file as a whole. */
  private founder?: number;

  constructor(base: Content) {
    const { lines, traits } = split(base);
    this.original = base;
    this.latest = base;
    this.lines = lines.map((text) => ({ text }));
    this.traits = [traits];
  }

  /** Records the next version. `changeOf` is asked once for each part of it that could stand alone. */
  advance(next: Content, changeOf: () => number): Edit[] {
    const [before, after] = [split(this.latest), split(next)];
    const isWhole = !this.latest || !next || !isText(this.latest) || !isText(next);
    const hunks = isWhole
      ? [{ at: 0, removed: before.lines, added: after.lines }]
      : hunksBetween(before.lines, after.lines);
    const living = this.lines.filter(({ died }) => died === undefined);
    const inherited = isWhole ? [...this.changes] : this.founder === undefined ? [] : [this.founder];
    const following = new Map<Line | undefined, Line[]>();
    const starts = startsOfChanges(hunks);
    let change: number | undefined;
    const edits = hunks.map((hunk, index): Edit => {
      if (starts[index] || change === undefined) change = changeOf();
      const removedFrom = apply(hunk, change, living, following);
      const needs = [...inherited, ...new Set(removedFrom)];
      const { removed, added } = hunk;
      return isText(this.latest) && isText(next)
        ? { change, needs, removed, added, removedFrom, around: blocksAround(hunk, before.lines) }
        : { change, needs, ...NO_LINES };
    });
    change ??= changeOf();
    if (edits.length === 0) edits.push({ change, needs: inherited, ...NO_LINES });

    this.lines = [undefined, ...this.lines].flatMap((line) => [
      ...(line ? [line] : []),
      ...(following.get(line) ?? []),
    ]);
    if (before.traits.mode !== after.traits.mode) this.traits.push({ change, mode: after.traits.mode });
    if (before.traits.lacks !== after.traits.lacks) this.traits.push({ change, lacks: after.traits.lacks });
    for (const edit of edits) this.changes.add(edit.change);
    if (isWhole) this.founder = change;
    this.original ??= next;
    this.latest = next;
    return edits;
  }

  /** Equal for two removals that take the same changes out of this file. */
  part(removal: Removal): string {
    return [...this.changes].filter((change) => removal.has(change)).join();
  }

  without(removal: Removal): Content {
    const stays = (change?: number): boolean => change === undefined || !removal.has(change);
    const { mode, lacks } = Object.assign({}, ...this.traits.filter(({ change }) => stays(change))) as Traits;
    const text = this.lines
      .filter(({ born, died }) => stays(born) && (died === undefined || removal.has(died)))
      .map((line) => line.text)
      .join('');
    const end = text.endsWith(lacks) ? text.length - lacks.length : text.length;
    return mode === null ? null : { bytes: Buffer.from(text.slice(0, end), 'latin1'), mode };
  }

  /** None of the lines that it added is left, and later changes have put back all that it removed. */
  isTakenBack(change: number): boolean {
    const living = this.lines.filter(({ died }) => died === undefined);
    const later = new Set(living.flatMap(({ born = -1, text }) => (born > change ? text : [])));
    return (
      living.every(({ born }) => born !== change) &&
      this.lines.every(({ died, text }) => died !== change || later.has(text))
    );
  }

  /** Where each change's lines are now, or where it left a gap. */
  ranges(): { change: number; start: number; end: number }[] {
    const ranges: { change: number; start: number; end: number }[] = [];
    let number = 1;
    for (const { born, died } of this.latest ? this.lines : []) {
      const [change, last] = [died ?? born, ranges.at(-1)];
      if (last && last.change === change && last.end >= number - 1) last.end = died === undefined ? number : last.end;
      else if (change !== undefined) ranges.push({ change, start: number, end: number });
      if (died === undefined) number++;
    }
    return ranges;
  }
}

/** Marks the hunk's old lines and notes which line each new one follows. Returns the changes that wrote the old. */
function apply(hunk: Hunk, change: number, living: Line[], following: Map<Line | undefined, Line[]>): number[] {
  const old = living.slice(hunk.at, hunk.at + hunk.removed.length);
  const fresh = hunk.added.map((text) => ({ text, born: change }));
  for (const line of old) line.died = change;
  // Line for line where the counts match, so that what is later put between two of them keeps its place.
  if (old.length === fresh.length)
    for (const [index, line] of old.entries()) following.set(line, fresh.slice(index, index + 1));
  else following.set(living[hunk.at + old.length - 1], fresh);
  return old.flatMap(({ born }) => born ?? []);
}
