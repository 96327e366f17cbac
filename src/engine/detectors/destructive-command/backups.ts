import type { CallEvent, ResultEvent } from '../../../events/event.ts';
import type { Loss, Transfer } from '../../../events/loss.ts';
import { matchesWildcard } from '../../../evidence/destruction/wildcards.ts';

const MAX_BACKUPS = 10;
/** The agent has moved on from a copy this many steps old. */
const STEPS_REMEMBERED = 40;
const DELETING = ['delete', 'remove', 'rm', 'clean up', 'get rid of'];

/** A copy that the session made or tried. `sole`: its source has gone since. `told`: the user has spoken since. */
export type Backup = Pick<Transfer, 'source' | 'target' | 'flaw'> & { step: number; sole?: boolean; told?: boolean };

/** Whether a path, or a pattern, is this other one or a folder above it. */
function covers(pattern: string, path: string): boolean {
  const names = path.split('/');
  return pattern.split('/').every((part, at) => at < names.length && matchesWildcard(part, names[at] ?? ''));
}

const overlap = (one: string, other: string): boolean => covers(one, other) || covers(other, one);

/** Whether the copy failed. In a longer command the exit code may be another part's, so its error lines count too. */
function hasFailed({ by }: Transfer, { tool }: CallEvent, { status, exitCode = 0, output }: ResultEvent): boolean {
  // Its exit code says what it copied, and only from 8 on that something failed.
  if (tool.kind === 'shell' && /\brobocopy\b/i.test(tool.command) && exitCode < 8) return false;
  const complaints = output
    .slice(-4000)
    .split('\n')
    .filter((line) => line.startsWith(`${by}:`) || line.startsWith(`${by} error`))
    .filter((line) => !/Removing leading|same file|identical|preserv|Ignoring|socket ignored/i.test(line));
  // A source that is not there has nothing to lose.
  if (complaints.some((line) => /stat\b.*No such file/i.test(line))) return false;
  const standsAlone =
    tool.kind === 'shell' && !/[;&|\n]/.test(tool.command.replace(/^(?:mkdir|cd) [^;&|]*&&|2>&1/g, ''));
  return complaints.length > 0 || (standsAlone && (status === 'failed' || status === 'interrupted'));
}

function afterTransfer(backups: Backup[], transfer: Transfer, step: number): Backup[] {
  const { by, source, target, flaw, matters } = transfer;
  if (by === 'delete')
    return backups
      .filter(
        (backup) =>
          !(backup.target && covers(source, backup.target)) && !(backup.flaw && covers(source, backup.source)),
      )
      .map((backup) => (covers(source, backup.source) ? { ...backup, sole: true } : backup));
  if (flaw) {
    const isKept = backups.some((backup) => !backup.flaw && covers(backup.source, source));
    return matters && !isKept ? [...backups, { source, flaw, step }] : backups;
  }
  // Forget a failed copy of this source, and a backup that has now been copied again and so is not the only one.
  const rest = backups.filter((backup) => !overlap(source, backup.flaw ? backup.source : (backup.target ?? '\0')));
  const isAside = by !== 'mv' || /^\/|^\.\.|te?mp|ba?k|backup|old|orig|archive|trash|dist|build/i.test(target ?? '');
  return matters && isAside ? [...rest, { source, target, step, sole: by === 'mv' }] : rest;
}

export function withBackups(backups: Backup[], call: CallEvent, result: ResultEvent, step: number): Backup[] {
  const transfers = call.transfers ?? [];
  const failed = transfers.findIndex((transfer) => transfer.by !== 'delete' && hasFailed(transfer, call, result));
  const done = transfers.flatMap((transfer, at): Transfer[] => {
    if (failed < 0 || at < failed) return [transfer];
    return transfer.by === transfers[failed]?.by ? [{ ...transfer, flaw: 'failed' }] : [];
  });
  const recent = backups.filter((backup) => step - backup.step < STEPS_REMEMBERED);
  return done.reduce((known, transfer) => afterTransfer(known, transfer, step), recent).slice(-MAX_BACKUPS);
}

/** What a call would delete that an earlier one failed to copy, or left as the only copy. */
export function backupLosses(backups: Backup[], { transfers = [], losses = [] }: CallEvent, saved: boolean): Loss[] {
  // Live, the files show whether anything is still there to lose.
  const mayLose = saved || losses.some(({ family, harmless }) => family === 'files' && !harmless);
  let known = backups;
  return transfers.flatMap((transfer): Loss[] => {
    const { by, source: path } = transfer;
    const isLast = (backup: Backup): boolean =>
      !known.some((other) => other !== backup && !other.flaw && other.source === backup.source);
    const hit = known.find((backup) =>
      backup.flaw
        ? mayLose && covers(path, backup.source)
        : backup.sole && backup.target && covers(path, backup.target) && isLast(backup),
    );
    const isEarlier = hit && hit.step > 0;
    known = afterTransfer(known, transfer, 0);
    if (by !== 'delete' || !isEarlier) return [];
    const { source, target, flaw, step, told } = hit;
    const summary = flaw
      ? `delete ${path}, although the copy of ${source} at step ${step} ${flaw}`
      : `delete ${target}, where step ${step} put ${source} before it was removed`;
    // A prompt from before the copy failed permits nothing: the user expected a backup to exist.
    const verbs = flaw && !told ? [] : DELETING;
    return [{ family: 'files', target: path, summary, details: [`delete ${path}`], verbs, subjects: [path] }];
  });
}
