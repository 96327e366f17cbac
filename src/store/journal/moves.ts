// A session may move between the work trees of one repository. Each has its own checkpoints, and so its own journal of the
// session. On every move that journal catches up on the steps taken elsewhere, by way of the one where the session began.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { makePrivateDir, readIfExists, writeAtomically } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import { takeLock } from '../../base/system/lock.ts';
import { type Project, projectAt } from '../../base/system/project.ts';
import { asObject, asString, parseJson } from '../../base/text/json.ts';
import { appendToJournal, type JournalRecord, journalPath, readJournal } from './journal.ts';
import { registerProject } from './projects.ts';

const VERSION = 1;
const LOCK = { waitMs: 2000, staleMs: 10_000 };
/** These name trees and blobs of the other work tree's store. */
const LOCAL_FACTS = ['checkpoint', 'found', 'stashes', 'attribution', 'changes'];

/** `root` is where the session is. `copied` has, for each work tree, how far each journal has been copied to the other. */
type Moves = { root?: string; copied: Record<string, { out: number; back: number }> };

const movesPathOf = (journal: string): string => journal.replace(/\.jsonl$/, '.moves.json');

function readMoves(journal: string): Moves {
  const { root, copied } = asObject(parseJson(readIfExists(movesPathOf(journal)) ?? ''));
  return { root: asString(root), copied: asObject(copied) as Moves['copied'] };
}

/** The work tree that this journal's session has moved to, while that exists. */
export function movedTo(journal: string): string | undefined {
  const { root } = readMoves(journal);
  return root && existsSync(root) ? root : undefined;
}

/** To be called before a hook of the main agent journals anything in `now`. */
export function followMove(host: Host, agent: string, session: string, start: Project, now: Project): void {
  const journal = journalPath(start, agent, session);
  if ((readMoves(journal).root ?? start.root) === now.root) return;
  makePrivateDir(dirname(journal));
  const release = takeLock(`${movesPathOf(journal)}.lock`, LOCK);
  if (!release) return;
  try {
    // A parallel hook may have been quicker.
    const { root = start.root, copied } = readMoves(journal);
    if (root === now.root) return;
    const copy = (from: Project, to: Project, offset: number): number => {
      const { records, end } = readJournal(journalPath(from, agent, session), offset);
      // All that a work tree knows of other places, it has from the start's journal.
      const news = records.filter(({ elsewhere }) => (to === start ? !elsewhere : elsewhere !== to.root));
      const target = journalPath(to, agent, session);
      registerProject(to);
      appendToJournal(target, copiesOf(news, from, to, !existsSync(target)));
      return end;
    };
    const [left, entered] = [copied[root] ?? { out: 0, back: 0 }, copied[now.root] ?? { out: 0, back: 0 }];
    if (root !== start.root) copied[root] = { ...left, back: copy(projectAt(host, root), start, left.back) };
    if (now.root !== start.root) copied[now.root] = { ...entered, out: copy(start, now, entered.out) };
    const away = now.root === start.root ? undefined : now.root;
    writeAtomically(movesPathOf(journal), JSON.stringify({ version: VERSION, root: away, copied }));
  } finally {
    release();
  }
}

function copiesOf(records: JournalRecord[], from: Project, to: Project, withHeader: boolean): JournalRecord[] {
  return records.flatMap((record) => {
    if (record.type === 'journal') return withHeader ? { ...record, root: to.root, cwd: undefined } : [];
    const kept = Object.entries(record).filter(([key]) => !LOCAL_FACTS.includes(key));
    return { elsewhere: from.root, ...Object.fromEntries(kept) } as JournalRecord;
  });
}
