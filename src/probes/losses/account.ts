import type { Loss } from '../../events/loss.ts';
import { count, listed } from '../../text/plain.ts';
import { type Disk, isWithin } from './disk.ts';
import { type Item, isLost, MAX_FILES, type Standing } from './stock.ts';

const MAX_TIMED = 200;

const WORDS: Record<Standing, [one: string, many: string, line: string]> = {
  committed: ['committed file', 'committed files', 'committed'],
  own: ['file that only this session changed', 'files that only this session changed', "this session's own"],
  edited: ['file with uncommitted edits', 'files with uncommitted edits', 'uncommitted edits'],
  untracked: ['untracked file', 'untracked files', 'untracked'],
  ignored: ['ignored file', 'ignored files', 'ignored, so in no commit or checkpoint'],
  outside: ['file outside the project', 'files outside the project', 'outside the project'],
  history: ['git repository', 'git repositories', 'commits and stashes'],
};

/** The parts of a loss that tell what would go. Undefined where git has it all. */
export function accountOf(
  disk: Disk,
  items: Item[],
  heading: string,
): (Pick<Loss, 'details' | 'harmless' | 'permanent' | 'times'> & { what: string; labels: string[] }) | undefined {
  const lost = items.filter(isLost);
  const shown = lost.length ? lost : items.filter(({ standing }) => standing === 'own');
  if (shown.length === 0) return undefined;
  const amounts = Object.entries(WORDS).flatMap(([standing, [one, many]]) => {
    const amount = shown.filter((item) => item.standing === standing).length;
    return amount ? count(amount, one, many) : [];
  });
  const labels = shown.map(({ path }) => disk.label(path));
  const unsaved = lost.filter(({ path, standing }) => standing === 'ignored' || !isWithin(path, disk.root));
  const times =
    unsaved.length === lost.length && lost.length <= MAX_TIMED ? lost.flatMap(({ path }) => timesOf(disk, path)) : [];
  const distinct = [...new Set(times)];
  return {
    what: `${items.length > MAX_FILES ? 'at least ' : ''}${listed(amounts, 5)}`,
    labels,
    details: [heading, ...shown.slice(0, 15).map(({ standing }, at) => `${labels[at]}: ${WORDS[standing][2]}`)],
    harmless: lost.length ? undefined : 'own',
    permanent: unsaved.length > 0 || lost.some(({ standing }) => standing === 'history') || undefined,
    times: distinct.length && distinct.length <= 20 ? distinct : undefined,
  };
}

/** Rounded, so that the files of one command share a few values. */
function timesOf(disk: Disk, path: string): number[] {
  const { birthtimeMs = 0, mtimeMs = 0 } = disk.stat(path) ?? {};
  return [birthtimeMs, mtimeMs].map((time) => Math.round(time / 10) * 10);
}
