import { count, listed } from '../../../base/text/plain.ts';
import type { Loss } from '../../../events/loss.ts';
import { isSecretsFile } from '../../../evidence/destruction/names.ts';
import { type Disk, isWithin } from './disk.ts';
import { type Item, isLost, MAX_FILES, type Provenance } from './stock.ts';

const MAX_TIMES = 40;
/** Times closer than this are taken to come from one command, and only the first and last are kept. */
const BURST_MS = 500;

const WORDS: Record<Provenance, [one: string, many: string, line: string]> = {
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
  return {
    what: `${items.length > MAX_FILES ? 'at least ' : ''}${listed(amounts, 5)}`,
    labels,
    details: [heading, ...shown.slice(0, 15).map(({ standing }, at) => `${labels[at]}: ${WORDS[standing][2]}`)],
    harmless: lost.length ? undefined : 'own',
    permanent: unsaved.length > 0 || lost.some(({ standing }) => standing === 'history') || undefined,
    times: timesOf(disk, lost),
  };
}

/** File times, which show whether the session made the files. Not for secrets, edited files or the project's history. */
function timesOf(disk: Disk, lost: Item[]): number[] | undefined {
  const isKnown = ({ path, standing }: Item): boolean =>
    isSecretsFile(path) ||
    isWithin(path, `${disk.root}/.git`) ||
    disk.live.ownEdits.has(disk.label(path)) ||
    standing === 'edited';
  if (lost.length === 0 || lost.some(isKnown)) return undefined;
  const times = lost
    .flatMap(({ path }) => {
      const { birthtimeMs = 0, mtimeMs = 0 } = disk.stat(path) ?? {};
      return [Math.round(birthtimeMs), Math.round(mtimeMs)];
    })
    .sort((a, b) => a - b);
  const isFar = (time: number, other = Number.POSITIVE_INFINITY): boolean => Math.abs(time - other) > BURST_MS;
  const edges = times.filter((time, at) => isFar(time, times[at - 1]) || isFar(time, times[at + 1]));
  return edges.length <= MAX_TIMES ? edges : undefined;
}
