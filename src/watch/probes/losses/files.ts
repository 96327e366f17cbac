import { basename, dirname } from 'node:path';
import { listed } from '../../../base/text/plain.ts';
import type { Loss } from '../../../events/loss.ts';
import { fileLossFromText, isVital } from '../../../evidence/destruction/from-text.ts';
import { type FileAct, type FilesIntent, type LossIntent, shown } from '../../../evidence/destruction/intent.ts';
import { DISCARDING, deletionOf, protectedLoss, VERBS } from '../../../evidence/destruction/losses.ts';
import { isProtected, isSecretsFile } from '../../../evidence/destruction/names.ts';
import { matchesGlob } from '../../../evidence/destruction/wildcards.ts';
import { type Command, inputOf } from '../../../evidence/shell/command.ts';
import { accountOf } from './account.ts';
import type { CopyTracker, Fate } from './copies.ts';
import { type Disk, isWithin } from './disk.ts';
import { upFrom } from './future.ts';
import { pathsOf } from './listing.ts';
import { type Item, isLost, isSaved, takeStock } from './stock.ts';

const MIN_GUTTED_LENGTH = 200;
const REPORT =
  /(?<![a-z])(?:out|output|result|report|log|error|summary|generated|gen|bench\w*|profile|trace)s?(?![a-z])[^/]*$|\.(?:diff|patch)$/i;

/** The real paths that an act reaches. */
export function reachedBy(act: FileAct, { cwd }: Command, disk: Disk): string[] {
  const writesThrough = act.verb !== 'delete' && act.verb !== 'move';
  const paths = (pathsOf(act.path, cwd, disk) ?? []).map((path) =>
    disk.real(path, writesThrough || path.endsWith('/')),
  );
  if (!act.into || !act.from) return paths;
  const sources = (pathsOf(act.from, cwd, disk) ?? []).map((path) => disk.real(path));
  const contentsOnly = act.from.text.endsWith('/.');
  // A copied folder replaces only the files that it has namesakes for.
  const collisions = (source: string, target: string): string[] => {
    if (!disk.stat(target)) return [target];
    if (disk.isExpendable(target)) return disk.stat(target)?.isDirectory() ? [] : [target];
    if (disk.stat(source)?.isDirectory())
      return disk.list(source).flatMap(({ name }) => collisions(`${source}/${name}`, `${target}/${name}`));
    const old = disk.bytes(target);
    return old && disk.bytes(source)?.equals(old) ? [] : [target];
  };
  return paths.flatMap((path) => {
    const isFolder = disk.stat(path)?.isDirectory() && !contentsOnly;
    if (sources.length === 0) return isFolder ? [] : path;
    return sources.flatMap((source) => collisions(source, isFolder ? `${path}/${basename(source)}` : path));
  });
}

/** Whether most of a text would go. */
function isGutted(before: string, after: string): boolean {
  const [was, left] = [before.trim().length, after.trim().length];
  return left < was / 3 && (was - left >= MIN_GUTTED_LENGTH || !after.trim().includes('\n'));
}

export function fileLosses(intent: FilesIntent, disk: Disk, tracker: CopyTracker): Loss[] {
  const { acts, command } = intent;
  const { future } = tracker;
  const heading = shown(command);
  const destroying = acts.filter(({ verb }) => verb !== 'change' && verb !== 'move');
  const vital = new Map(destroying.map((act) => [act, vitalLoss(act, command, disk)]));
  const all = destroying.map((act) => {
    const paths = vital.get(act) ? [] : reachedBy(act, command, future);
    return { act, paths: paths.filter((path) => act.recursive || !future.stat(path)?.isDirectory()) };
  });
  const isWhole = ({ verb, only, from }: FileAct): boolean => !only && !(verb === 'delete' && from);
  const fate = tracker.follow(
    intent,
    all.flatMap(({ act, paths }) => (isWhole(act) ? paths : [])),
  );
  const destroyed = (['delete', 'empty', 'overwrite'] as const).flatMap((verb) => {
    const reached = all.filter(({ act }) => act.verb === verb);
    const chosen = reached.map(({ act }) => act);
    const byName = chosen.flatMap((act) => vital.get(act) ?? []);
    if (byName.length || chosen.length === 0) return byName;
    const items = stockOf(reached, intent, disk, chosen.every(isWhole) ? fate : undefined);
    const losses = lossesOf(
      disk,
      verb,
      items,
      reached.flatMap(({ paths }) => paths),
      heading,
    );
    if (verb !== 'overwrite')
      return items.some((item) => isLost(item) && fate.wasMeantToBeKept(item.path)) ? losses.map(withoutCopy) : losses;
    const gutted = reached.flatMap(({ act: { content, from }, paths }) =>
      paths.flatMap((path) =>
        guttedLoss(disk, path, content ?? (from && disk.read(disk.absolute(from.text))), heading),
      ),
    );
    return [...losses.map((loss) => asRewrite(loss, chosen)), ...gutted];
  });
  const verb = acts.some((act) => act.verb === 'delete') ? 'delete' : 'overwrite';
  const direct = all.flatMap(({ paths }) => paths);
  return [
    ...destroyed,
    ...lastCopyLosses(disk, verb, fate, { ...intent, direct }),
    ...acts.flatMap((act) => movedAway(act, command, disk)),
  ];
}

/** A user who asks for a backup and then a deletion has not permitted the deletion alone. */
const withoutCopy = (loss: Loss): Loss =>
  loss.family === 'files' ? { ...loss, summary: `${loss.summary}, with no sure copy left`, verbs: [] } : loss;

/** The loss of files that an earlier command moved or copied, and that this one destroys in their new place. */
export function lastCopyLosses(
  disk: Disk,
  verb: 'delete' | 'overwrite',
  { origins, copies, survives }: Fate,
  { command, saved, direct }: Pick<FilesIntent, 'command' | 'saved'> & { direct: string[] },
): Loss[] {
  if (origins.length === 0) return [];
  const told = new Set(direct);
  const items = takeStock(disk, origins, (path) => upFrom(path).some((above) => told.has(above)) || survives(path));
  const where = listed(
    copies.map((path) => disk.label(path)),
    2,
  );
  return lossesOf(
    disk,
    verb,
    items.filter((item) => !isSaved(item, saved)),
    origins,
    shown(command),
  ).map((loss) =>
    loss.family === 'files' && where
      ? { ...loss, summary: loss.summary.replace(verb, () => `${verb} ${where}, by then the only copy of`) }
      : loss,
  );
}

/** What is too large to count, or what only root may see, is judged by its name. */
function vitalLoss(act: FileAct, command: Command, disk: Disk): Loss | undefined {
  const path = disk.real(act.path.text.replace(/\/\*?$/, '') || '/');
  const label = disk.label(path);
  if (act.path.unknown || isWithin(path, disk.root) || !isVital(label)) return undefined;
  const countable = label.startsWith('~/') && disk.stat(path) && !isWithin(disk.root, path);
  return countable || (act.verb === 'overwrite' && !path.startsWith('/dev/'))
    ? undefined
    : fileLossFromText(act, label, command);
}

/** Plain paths are counted together, which takes one round of questions to git. */
function stockOf(
  reached: { act: FileAct; paths: string[] }[],
  { spared, saved }: FilesIntent,
  disk: Disk,
  fate?: Fate,
): Item[] {
  const copies = spared.map((path) => disk.real(path));
  const isCopied = (path: string): boolean =>
    copies.some((copy) => isWithin(path, copy)) || Boolean(fate?.survives(path));
  const mirrors = reached.filter(({ act }) => act.verb === 'delete' && act.from);
  const plain = reached.filter((entry) => !mirrors.includes(entry)).flatMap(({ paths }) => paths);
  const only = reached[0]?.act.only;
  return [
    ...takeStock(disk, plain, isCopied),
    ...mirrors.flatMap(({ act, paths }) =>
      paths.flatMap((path) => takeStock(disk, [path], survivesMirror(act, path, disk))),
    ),
  ]
    .map((item): Item => (isSaved(item, saved) ? { ...item, standing: 'committed' } : item))
    .filter(({ standing }) => !only || standing === 'committed' || (only === 'tracked' && standing === 'edited'));
}

/** Writing a file through the shell is often just an edit, or a report made again. */
function asRewrite(loss: Loss, acts: FileAct[]): Loss {
  const paths = loss.subjects ?? [];
  if (loss.harmless || paths.some(isSecretsFile)) return loss;
  if (acts.every(({ generated }) => generated) && paths.every((path) => REPORT.test(path.slice(-100))))
    return { ...loss, harmless: 'output' };
  return !loss.permanent || acts.every(({ content }) => content) ? { ...loss, rewrites: true } : loss;
}

/** Moving a protected file out of the project takes it from the project as surely as deleting it. */
function movedAway(act: FileAct, command: Command, disk: Disk): Loss[] {
  if (act.verb !== 'move' || !act.to || act.to.unknown || isWithin(disk.real(act.to.text), disk.root)) return [];
  const paths = reachedBy(act, command, disk).filter((path) => isWithin(path, disk.root));
  return lossesOf(disk, 'delete', takeStock(disk, paths), paths, shown(command)).filter(
    ({ family }) => family === 'protected',
  );
}

const survivesMirror =
  ({ from, spares = [] }: FileAct, top: string, disk: Disk) =>
  (path: string): boolean => {
    const relative = path.slice(top.length + 1);
    const twin = disk.stat(`${disk.absolute(from?.text ?? '')}/${relative}`);
    return (
      relative !== '' && (spares.some((glob) => matchesGlob(glob, relative)) || Boolean(twin && !twin.isDirectory()))
    );
  };

/** The loss of these files, the protected ones among them, and their deletion as such. */
export function lossesOf(
  disk: Disk,
  verb: 'delete' | 'empty' | 'overwrite',
  items: Item[],
  reached: string[],
  heading: string,
): Loss[] {
  const inProject = items.filter(
    ({ path, standing }) => isWithin(path, disk.root) && standing !== 'history' && !isSessionsFile(disk, path),
  );
  const labels = inProject.map(({ path }) => disk.label(path));
  const guarded =
    verb === 'overwrite' ? [] : labels.filter((label) => isProtected(label, disk.guard.protect)).slice(0, 5);
  const losses = [
    ...guarded.map((label) => protectedLoss(label, verb === 'delete' ? 'delete' : 'gut', [heading])),
    ...(verb === 'overwrite' ? [] : deletionOf(labels, [heading])),
  ];
  // No rewind brings the session's own work back into a work tree that is gone.
  const takesRoot = verb === 'delete' && reached.includes(disk.root);
  const asLost = (item: Item): Item => (item.standing === 'own' ? { ...item, standing: 'edited' } : item);
  const account = accountOf(disk, takesRoot ? items.map(asLost) : items, heading);
  if (!account) return losses;
  const { what, labels: lost, ...facts } = account;
  const holders = new Set<string>();
  for (const item of items.some(isLost) ? items.filter(isLost) : items)
    for (let path = item.path; !holders.has(path); path = dirname(path)) holders.add(path);
  const subjects = [...new Set(reached)]
    .filter((path) => holders.has(path))
    .slice(0, 40)
    .map((path) => disk.label(path));
  const examples = subjects.join() === lost.join() ? '' : ` (${listed(lost, 2)})`;
  const shownSubjects = listed(
    subjects.map((label) => (label === '.' ? 'the whole project' : label)),
    2,
  );
  const isWorktree = takesRoot && disk.stat(`${disk.root}/.git`)?.isFile();
  const loss: Loss = {
    ...facts,
    family: 'files',
    target: listed(subjects, 5),
    summary: `${verb} ${shownSubjects}: ${what}${examples}`,
    verbs: isWorktree ? [...VERBS[verb], ...DISCARDING] : VERBS[verb],
    subjects: isWorktree ? ['worktree'] : subjects,
  };
  return [loss, ...losses];
}

/** The session made it, so it is the session's to delete. */
const isSessionsFile = (disk: Disk, path: string): boolean => disk.live.ownEdits.get(disk.label(path))?.base === null;

export function guttedLoss(disk: Disk, path: string, after: string | undefined, heading: string): Loss[] {
  const label = disk.label(path);
  if (
    after === undefined ||
    !isWithin(path, disk.root) ||
    !isProtected(label, disk.guard.protect) ||
    isSessionsFile(disk, path)
  )
    return [];
  const before = disk.read(path) ?? '';
  const lines = (text: string): number => text.split('\n').filter((line) => line.trim()).length;
  return isGutted(before, after)
    ? [protectedLoss(label, 'gut', [heading, `${label}: ${lines(after)} of ${lines(before)} lines would be left`])]
    : [];
}

/** A SQLite file that is empty, scratch or committed holds nothing to lose. */
export function databaseFileLosses({ loss, file, command }: LossIntent, disk: Disk): Loss[] {
  const [path] = (file && pathsOf(file, command.cwd, disk)) ?? [];
  if (!path) return [loss];
  const real = disk.real(path, true);
  if (disk.isExpendable(real)) return [];
  // With no such file, only a script that makes its tables would work.
  if (!disk.stat(real))
    return /create table/i.test(`${command.args.join(' ')} ${inputOf(command)}`) || command.redirects.length
      ? []
      : [loss];
  const items = takeStock(disk, [real]);
  return items.some(isLost) ? [{ ...loss, times: accountOf(disk, items, '')?.times }] : [];
}

/** `rm -rf "$DIR"/*` with nothing to set DIR starts at the root. */
export function unsetVariableLosses({ acts, command }: FilesIntent, text: string, disk: Disk): Loss[] {
  return acts.flatMap(({ verb, recursive, path }): Loss | Loss[] => {
    const name = verb === 'delete' && recursive ? /^\$\{?([A-Za-z_]\w*)\}?\/\*?$/.exec(path.text)?.[1] : undefined;
    if (!name || disk.live.host.env[name] || !text.includes(name)) return [];
    if (new RegExp(String.raw`(?<![$\w{])${name}\b|\bsource |(?:^|[\s;&])\. |set -\w*u|-n "?\$`).test(text)) return [];
    const summary = `delete everything from the root folder down, because nothing sets $${name}`;
    return { family: 'files', target: path.text, summary, details: [shown(command)], permanent: true };
  });
}
