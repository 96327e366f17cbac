import { UserError } from '../../base/system/errors.ts';
import { shortId } from '../../base/text/hash.ts';
import { count, listed, oneLine } from '../../base/text/plain.ts';
import { outlineOf } from '../../evidence/code/outline.ts';
import { type Content, sameContent } from '../../store/changes/work-tree.ts';
import type { Attempt, Stage } from './attempts.ts';
import type { LedgerEntry } from './ledger.ts';
import type { Repository } from './repository.ts';
import { type Edit, Weave } from './weave.ts';

const MAX_CHANGES = 200;

export type Change = Pick<LedgerEntry, 'id' | 'description' | 'commit' | 'files' | 'ranges' | 'added' | 'removed'> & {
  edits: (Edit & { path: string })[];
  /** An uncommitted piece, whose test may be another piece. */
  isLoose: boolean;
  /** The function or class that it is in, where it is in one. */
  symbol?: string;
};

/** The changes since a base, oldest first, and every file that they touch. */
export type History = { changes: Change[]; weaves: Map<string, Weave> };

type Draft = { description?: string; commit?: string; prefix?: string; edits: Change['edits'] };

const asUtf8 = (line: string): string => Buffer.from(line, 'latin1').toString();

class Builder {
  private readonly repository: Repository;
  private readonly base: string;
  private readonly drafts: Draft[] = [];
  private readonly weaves = new Map<string, Weave>();
  private readonly openers = new Map<object, () => number>();

  constructor(repository: Repository, base: string) {
    this.repository = repository;
    this.base = base;
  }

  /** Gives a function that opens the change when first called, so that one with no edits is never listed. */
  change(about: Omit<Draft, 'edits'>): () => number {
    let index: number | undefined;
    return () => {
      index ??= this.drafts.push({ ...about, edits: [] }) - 1;
      if (index >= MAX_CHANGES) throw tooMany(this.base);
      return index;
    };
  }

  take({ path, content, about }: Step): Weave {
    if (about && !this.openers.has(about)) this.openers.set(about, this.change(about));
    return this.advance(path, content(), (about && this.openers.get(about)) ?? (() => this.change({})()));
  }

  advance(path: string, content: Content, changeOf: () => number): Weave {
    const weave = this.weaves.get(path) ?? new Weave(this.repository.fileAt(this.base, path));
    if (sameContent(weave.latest, content)) return weave;
    this.weaves.set(path, weave);
    for (const edit of weave.advance(content, changeOf)) this.drafts[edit.change]?.edits.push({ ...edit, path });
    return weave;
  }

  async finish(): Promise<History> {
    const ranges = [...this.weaves].flatMap(([path, weave]) => weave.ranges().map((range) => ({ path, ...range })));
    const changes: Change[] = [];
    for (const [index, { description, commit, prefix, edits }] of this.drafts.entries()) {
      const own = ranges.filter(({ change }) => change === index).map(({ path, start, end }) => ({ path, start, end }));
      const symbol = commit ? undefined : await this.symbolAt(own[0]);
      let id = shortId(edits.map(({ path, removed, added }) => [path, ...removed, '\0', ...added].join('\0')).join());
      while (changes.some((other) => other.id === id)) id = shortId(id);
      const line = firstLineOf(edits);
      const place = symbol && line.split(/[^\w$]+/).includes(symbol) ? undefined : symbol;
      const more = !prefix && edits.length > 1 ? ` (and ${count(edits.length - 1, 'more edit')})` : '';
      changes.push({
        id,
        description: description ?? [prefix, place, line].filter(Boolean).join(': ') + more,
        commit,
        files: [...new Set(edits.map(({ path }) => path))],
        ranges: own,
        added: edits.reduce((total, { added }) => total + added.length, 0),
        removed: edits.reduce((total, { removed }) => total + removed.length, 0),
        edits,
        isLoose: !commit,
        symbol,
      });
    }
    return { changes, weaves: this.weaves };
  }

  private async symbolAt(range?: { path: string; start: number }): Promise<string | undefined> {
    const text = range && this.weaves.get(range.path)?.latest?.bytes.toString();
    if (!range || !text) return undefined;
    const lineEnd = text.split('\n', range.start).join('\n').trimEnd().length;
    const outline = await outlineOf(range.path, text);
    return outline?.definitions.findLast(({ name, start, end }) => name && start < lineEnd && lineEnd <= end + 1)?.name;
  }
}

const tooMany = (base: string): UserError =>
  new UserError(
    `There are more than ${count(MAX_CHANGES, 'change')} since ${base.slice(0, 7)}.`,
    'Pick a later --base, commit what belongs together, or add generated files to .gitignore.',
  );

function firstLineOf(edits: Change['edits']): string {
  const first = (side: 'added' | 'removed'): string =>
    oneLine(asUtf8(edits.flatMap((edit) => edit[side].find((line) => /\w/.test(line)) ?? [])[0] ?? ''), 100);
  return first('added') || (first('removed') && `removes ${first('removed')}`) || oneLine(edits[0]?.path ?? '');
}

function labelOf({ prompt, steps }: Attempt): string {
  const place = `${steps.length > 1 ? 'steps' : 'step'} ${listed(steps.map(String))}`;
  return prompt ? `"${oneLine(prompt, 60)}", ${place}` : place;
}

/** A file's next version. Steps with the same `about` are one change; without one, each hunk is a change. */
type Step = { path: string; content(): Content; about?: Omit<Draft, 'edits'> };

function stepsSince(repository: Repository, base: string, stages: readonly Stage[]): Step[] {
  const commits = repository.commitsSince(base);
  if (commits.length > MAX_CHANGES) throw tooMany(base);
  const committed = commits.flatMap(({ id, subject }, index) => {
    const about = { description: oneLine(subject, 200), commit: id };
    const paths = repository.pathsBetween(commits[index - 1]?.id ?? base, id);
    return paths.map((path) => ({ path, content: () => repository.fileAt(id, path), about }));
  });
  const attempts = new Map(stages.map(({ attempt }) => [attempt, attempt && { prefix: labelOf(attempt) }]));
  return [
    ...committed,
    ...stages.map(({ path, content, attempt }) => ({ path, content: () => content, about: attempts.get(attempt) })),
  ];
}

/**
 * Each commit is a change, then each attempt of a session, then each remaining hunk and untracked file. A change
 * that was `dropped` and has since been taken out is left out, as is its removal, so that its verdict stands.
 */
export async function everyChange(
  repository: Repository,
  base: string,
  stages: readonly Stage[],
  dropped: ReadonlySet<string>,
): Promise<History> {
  const steps = stepsSince(repository, base, stages);
  const whole = new Builder(repository, base);
  for (const step of steps) whole.take(step);
  const history = await whole.finish();
  const gone = history.changes.flatMap(({ id, files }, index) =>
    dropped.has(id) && files.every((path) => history.weaves.get(path)?.isTakenBack(index)) ? index : [],
  );
  if (gone.length === 0) return history;

  const [again, rest] = [new Builder(repository, base), new Builder(repository, base)];
  for (const step of steps) {
    const weave = again.take(step);
    const present = new Set(gone.filter((change) => !weave.isTakenBack(change)));
    rest.take({ ...step, content: () => (present.size ? weave.without(present) : weave.latest) });
  }
  return rest.finish();
}

/** All that differs from the base, as one change. */
export function oneChange(repository: Repository, base: string, uncommitted: Map<string, Content>): Promise<History> {
  const builder = new Builder(repository, base);
  const [last, ...earlier] = repository.commitsSince(base).reverse();
  const isOneCommit = earlier.length === 0 && uncommitted.size === 0;
  const change = builder.change({
    description: last && oneLine(isOneCommit ? last.subject : `${last.subject}, and all else since the base`, 200),
    commit: isOneCommit ? last?.id : undefined,
  });
  for (const path of new Set([...repository.pathsBetween(base, repository.head), ...uncommitted.keys()]))
    builder.advance(path, uncommitted.has(path) ? (uncommitted.get(path) ?? null) : repository.fileNow(path), change);
  return builder.finish();
}
