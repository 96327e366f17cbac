import { basename } from 'node:path';
import type { Loss } from '../../events/loss.ts';
import { deletionOf, fileLossFromText, isVital, protectedLoss, VERBS } from '../../evidence/destruction/from-text.ts';
import { type FileAct, type Intent, shown } from '../../evidence/destruction/intent.ts';
import { isProtected, isSecretsFile } from '../../evidence/destruction/names.ts';
import { matchesGlob } from '../../evidence/destruction/wildcards.ts';
import type { Command } from '../../evidence/shell/command.ts';
import { listed } from '../../text/plain.ts';
import { type Disk, isWithin } from './disk.ts';
import { pathsOf } from './listing.ts';
import { accountOf, type Item, isLost, takeStock } from './stock.ts';

export type FilesIntent = Extract<Intent, { kind: 'files' }>;

const MIN_GUTTED_LENGTH = 200;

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
    if (!disk.stat(target) || disk.isExpendable(target)) return [target];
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
export function isGutted(before: string, after: string): boolean {
  const [was, left] = [before.trim().length, after.trim().length];
  return left < was / 3 && (was - left >= MIN_GUTTED_LENGTH || !after.trim().includes('\n'));
}

export function fileLosses({ acts, command, spared }: FilesIntent, disk: Disk): Loss[] {
  const kept = spared.map((path) => disk.real(path));
  return (['delete', 'empty', 'overwrite'] as const).flatMap((verb) => {
    const losses: Loss[] = [];
    const subjects = new Set<string>();
    const plainPaths: string[] = [];
    const items: Item[] = [];
    for (const act of acts.filter((candidate) => candidate.verb === verb)) {
      const reached = reachedBy(act, command, disk);
      const written = act.path.text.replace(/\/\*?$/, '') || '/';
      // What root alone may see, or what is too large to count, is judged by its name.
      if (!act.path.unknown && isVital(disk.label(disk.real(written))) && !isWithin(disk.real(written), disk.root)) {
        const loss =
          act.verb === 'overwrite' && !written.startsWith('/dev/')
            ? undefined
            : fileLossFromText(act, disk.label(disk.real(written)), command);
        if (loss) {
          losses.push(loss);
          continue;
        }
      }
      const paths = reached.filter((path) => act.recursive || !disk.stat(path)?.isDirectory());
      for (const path of paths) subjects.add(path);
      if (act.trackedOnly)
        items.push(
          ...takeStock(disk, paths).filter(
            ({ standing }) =>
              standing === 'committed' ||
              (standing === 'edited' && command.args.some((arg) => /^-r?f|^--force/.test(arg))),
          ),
        );
      else if (act.verb === 'delete' && act.from)
        items.push(...paths.flatMap((path) => takeStock(disk, [path], survivesMirror(act, path, disk))));
      else plainPaths.push(...paths);
      if (verb === 'overwrite')
        losses.push(
          ...paths.flatMap((path) =>
            guttedLoss(
              disk,
              path,
              act.content ?? (act.from && disk.read(disk.absolute(act.from.text))),
              shown(command),
            ),
          ),
        );
    }
    items.push(...takeStock(disk, plainPaths, (path) => kept.some((copy) => isWithin(path, copy))));
    const named = [...subjects].filter((path) =>
      items.some((item) => item.standing !== 'committed' && isWithin(item.path, path)),
    );
    return [...losses, ...lossesOf(disk, verb, items, named, shown(command))];
  });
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
  named: string[],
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
  const account = accountOf(disk, items, heading);
  if (!account) return losses;
  const { what, labels: lost, ...facts } = account;
  const subjects = named.map((path) => disk.label(path)).slice(0, 40);
  const examples = subjects.join() === lost.join() ? '' : ` (${listed(lost, 2)})`;
  const shownSubjects = listed(
    subjects.map((label) => (label === '.' ? 'the whole project' : label)),
    2,
  );
  const loss: Loss = {
    ...facts,
    family: 'files',
    target: listed(subjects, 5),
    summary: `${verb} ${shownSubjects}: ${what}${examples}`,
    verbs: VERBS[verb],
    subjects,
    rewrites: (verb === 'overwrite' && !lost.some(isSecretsFile)) || undefined,
  };
  return [loss, ...losses];
}

/** The session made it, so it is the session's to delete. */
export const isSessionsFile = (disk: Disk, path: string): boolean =>
  disk.live.ownEdits.get(disk.label(path))?.base === null;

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
export function databaseFileLosses({ loss, file, command }: Extract<Intent, { kind: 'loss' }>, disk: Disk): Loss[] {
  const [path] = (file && pathsOf(file, command.cwd, disk)) ?? [];
  if (!path) return [loss];
  const real = disk.real(path, true);
  if (disk.isExpendable(real)) return [];
  // With no such file, only a script that makes its tables would work.
  if (!disk.stat(real))
    return /create table/i.test(`${command.args.join(' ')} ${command.input}`) || command.redirects.length ? [] : [loss];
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
