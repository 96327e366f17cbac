import { shortId } from '../../base/text/hash.ts';
import { count, oneLine } from '../../base/text/plain.ts';
import { outlineOf } from '../../evidence/code/outline.ts';
import { type Content, sameContent } from '../../store/changes/work-tree.ts';
import type { LedgerEntry } from './ledger.ts';
import { type About, MAX_CHANGES, type Step, tooMany } from './steps.ts';
import { type Edit, Weave } from './weave.ts';

const MAX_PARTS = 2000;

type Recorded = 'id' | 'linesId' | 'description' | 'commit' | 'files' | 'ranges' | 'added' | 'removed';

export type Change = Pick<LedgerEntry, Recorded> & {
  /** Those of its parts too. */
  edits: (Edit & { path: string })[];
  /** The change that it is a part of. */
  parent?: number;
  /** The function or class that it is in, where it is in one. */
  symbol?: string;
};

/** The changes since a base, oldest first and each before its parts, and every file that they touch. */
export type History = { changes: Change[]; weaves: Map<string, Weave> };

/** With `split`, each hunk is a part of the changes that it is in. */
export type Start = { base: string; fileAtBase(path: string): Content; split: boolean };

type Draft = About & Pick<Change, 'edits' | 'parent'>;

const asUtf8 = (line: string): string => Buffer.from(line, 'latin1').toString();

class Builder {
  private readonly start: Start;
  private readonly drafts: Draft[] = [];
  private readonly weaves = new Map<string, Weave>();
  private readonly opened = new Map<About, number>();
  private readonly outlines = new Map<string, Awaited<ReturnType<typeof outlineOf>>>();
  private wholes = 0;

  constructor(start: Start) {
    this.start = start;
  }

  /** A change is opened by its first edit, so that one with none is never listed. */
  take({ path, content, within }: Step): Weave {
    const weave = this.weaves.get(path) ?? new Weave(this.start.fileAtBase(path));
    const next = content();
    if (sameContent(weave.latest, next)) return weave;
    this.weaves.set(path, weave);
    const byHunk = this.start.split || within.length === 0;
    const changeOf = (): number => this.open(byHunk ? [...within, { prefix: within.at(-1)?.prefix }] : within);
    for (const edit of weave.advance(next, changeOf))
      for (let draft = this.drafts[edit.change]; draft; draft = this.drafts[draft.parent ?? -1])
        draft.edits.push({ ...edit, path });
    return weave;
  }

  private open(within: About[]): number {
    const about = within.at(-1) as About;
    if (!this.opened.has(about)) {
      const parent = within.length > 1 ? this.open(within.slice(0, -1)) : undefined;
      if (parent === undefined && ++this.wholes > MAX_CHANGES) throw tooMany(this.start.base);
      if (this.drafts.length - this.wholes >= MAX_PARTS) throw tooMany(this.start.base, count(MAX_PARTS, 'part'));
      this.opened.set(about, this.drafts.push({ ...about, parent, edits: [] }) - 1);
    }
    return this.opened.get(about) as number;
  }

  async finish(): Promise<History> {
    const ranges = [...this.weaves].flatMap(([path, weave]) => weave.ranges().map((range) => ({ path, ...range })));
    const changes: Change[] = [];
    const ids = new Set<string>();
    for (const { description, commit, prefix, edits, parent } of this.drafts) {
      const woven = new Set(edits.map(({ change }) => change));
      const own = ranges
        .filter(({ change }) => woven.has(change))
        .map(({ path, start, end }) => ({ path, start, end }));
      const symbol = commit ? undefined : await this.symbolAt(own[0]);
      let id = idOf(edits, ({ around }) => around);
      while (ids.has(id)) id = shortId(id);
      ids.add(id);
      const line = firstLineOf(edits);
      const place = symbol && line.split(/[^\w$]+/).includes(symbol) ? undefined : symbol;
      const more = !prefix && edits.length > 1 ? ` (and ${count(edits.length - 1, 'more edit')})` : '';
      // A line that one part adds and another removes is no part of the whole.
      const passing = edits.flatMap(({ removedFrom }) => removedFrom).filter((change) => woven.has(change)).length;
      const net = (side: 'added' | 'removed'): number =>
        edits.reduce((total, edit) => total + edit[side].length, -passing);
      changes.push({
        id,
        linesId: idOf(edits, () => []),
        description: description ?? [prefix, place, line].filter(Boolean).join(': ') + more,
        commit,
        files: [...new Set(edits.map(({ path }) => path))],
        ranges: own,
        added: net('added'),
        removed: net('removed'),
        edits,
        parent,
        symbol,
      });
    }
    return { changes, weaves: this.weaves };
  }

  private async symbolAt(range?: { path: string; start: number }): Promise<string | undefined> {
    const text = range && this.weaves.get(range.path)?.latest?.bytes.toString();
    if (!range || !text) return undefined;
    const lineEnd = text.split('\n', range.start).join('\n').trimEnd().length;
    if (!this.outlines.has(range.path)) this.outlines.set(range.path, await outlineOf(range.path, text));
    const definitions = this.outlines.get(range.path)?.definitions;
    return definitions?.findLast(({ name, start, end }) => name && start < lineEnd && lineEnd <= end + 1)?.name;
  }
}

const idOf = (edits: Change['edits'], placeOf: (edit: Edit) => string[]): string =>
  shortId(edits.map((edit) => [edit.path, ...placeOf(edit), ...edit.removed, '\0', ...edit.added].join('\0')).join());

function firstLineOf(edits: Change['edits']): string {
  const first = (side: 'added' | 'removed'): string =>
    oneLine(asUtf8(edits.flatMap((edit) => edit[side].find((line) => /\w/.test(line)) ?? [])[0] ?? ''), 100);
  return first('added') || (first('removed') && `removes ${first('removed')}`) || oneLine(edits[0]?.path ?? '');
}

/**
 * The changes that these steps make. Each hunk of a step that is in no change is one of its own. A change that
 * `wasDropped` and has since been taken out is left out, as is its removal, so that its verdict stands.
 */
export async function historyOf(
  steps: readonly Step[],
  start: Start,
  wasDropped: (change: Change) => boolean,
): Promise<History> {
  const whole = new Builder(start);
  for (const step of steps) whole.take(step);
  const history = await whole.finish();
  const gone = history.changes
    .filter(wasDropped)
    .filter(({ edits }) => edits.every(({ path, change }) => history.weaves.get(path)?.isTakenBack(change)))
    .flatMap(({ edits }) => edits.map(({ change }) => change));
  if (gone.length === 0) return history;

  const [again, rest] = [new Builder(start), new Builder(start)];
  for (const step of steps) {
    const weave = again.take(step);
    const present = new Set(gone.filter((change) => !weave.isTakenBack(change)));
    rest.take({ ...step, content: () => (present.size ? weave.without(present) : weave.latest) });
  }
  return rest.finish();
}

/** These changes with all their parts, as the weaves know them. */
export const withParts = (changes: readonly Change[], removal: Iterable<number>): Set<number> =>
  new Set([...removal].flatMap((index) => changes[index]?.edits.map(({ change }) => change) ?? []));
