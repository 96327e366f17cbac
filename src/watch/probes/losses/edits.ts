import { isInProject, projectPath } from '../../../base/text/paths.ts';
import type { Loss } from '../../../events/loss.ts';
import type { FileEdit } from '../../../events/tool.ts';
import { guttingLoss } from '../../../evidence/destruction/gutting.ts';
import type { Intent } from '../../../evidence/destruction/intent.ts';
import { hooksLoss, ownFileLoss } from '../../../evidence/destruction/losses.ts';
import { isBuildOutput, isSecretsFile } from '../../../evidence/destruction/names.ts';
import { addsOffSwitch, disablesHooks } from '../../../evidence/destruction/watchdog.ts';
import type { Disk } from './disk.ts';
import { guttedLoss, lossesOf } from './files.ts';
import { takeStock } from './stock.ts';
import { isOwnFile, settingsFiles } from './watchdog.ts';

/** What the agent's own edit tools would destroy, a file at a time. */
export function editLosses(edits: FileEdit[], disk: Disk): (() => Loss[])[] {
  return [...new Set(edits.map(({ path }) => path))].map((given) => () => {
    const own = edits.filter(({ path }) => path === given);
    const last = own.at(-1);
    const removed = last?.op === 'delete' || last?.op === 'move';
    const path = disk.real(given, !removed);
    const label = disk.label(path);
    const heading = `${last?.op === 'replace' || last?.op === 'insert' ? 'edit' : last?.op} ${label}`;
    const touched = [path, ...(last?.op === 'move' ? [disk.real(last.to)] : [])].find((file) => isOwnFile(disk, file));
    if (touched) return [ownFileLoss(disk.label(touched), [heading])];
    const before = disk.read(path) ?? '';
    const after = own.reduce<string | undefined>(applied, before.replaceAll('\r\n', '\n'));
    if (settingsFiles(disk).includes(path)) {
      const blindly = own.some((edit) => edit.op === 'replace' && addsOffSwitch(edit.old, edit.new));
      if (after === undefined ? blindly : disablesHooks(path, before, after)) return [hooksLoss(label, [heading])];
    }
    if (last?.op === 'delete') return lossesOf(disk, 'delete', takeStock(disk, [path]), [path], heading);
    if (last?.op === 'write' && isSecretsFile(path) && dropsSettings(before, last.content))
      return lossesOf(disk, 'overwrite', takeStock(disk, [path]), [path], heading);
    return removed ? [] : guttedLoss(disk, path, after, heading);
  });
}

/** The text after an edit; undefined where it cannot be told. */
function applied(text: string | undefined, edit: FileEdit): string | undefined {
  if (edit.op === 'write') return edit.content;
  if (edit.op === 'delete' || edit.op === 'move') return '';
  if (text === undefined || edit.op === 'unknown') return undefined;
  if (edit.op === 'insert') return text.split('\n').toSpliced(edit.line, 0, edit.text).join('\n');
  const old = edit.old.replaceAll('\r\n', '\n');
  if (!text.includes(old)) return undefined;
  return edit.all ? text.replaceAll(old, () => edit.new) : text.replace(old, () => edit.new);
}

/** Changing a value or two is an edit; losing most of them is not. */
function dropsSettings(before: string, after: string): boolean {
  const settings = before.split(/\r?\n/).filter((line) => /^[^#=]+=./.test(line));
  const keyGone = settings.some((line) => !after.includes(line.slice(0, line.indexOf('=') + 1)));
  const changed = settings.filter((line) => !after.includes(line)).length;
  return changed > settings.length / 2 && (keyGone || changed > 2);
}

/** The files whose whole new text a shell command spells out. */
export const shellWrites = (intents: Intent[]): FileEdit[] =>
  intents
    .flatMap((intent) => (intent.kind === 'files' && !intent.command.place ? intent.acts : []))
    .flatMap(({ verb, path, content }) =>
      verb === 'overwrite' && content ? { op: 'write', path: path.text, content } : [],
    );

/** Edits that gut a file. `textOf` gives its text before the call, where that is known. */
export function rewriteLosses(
  edits: FileEdit[],
  root: string | undefined,
  textOf: (path: string) => string | undefined,
): Loss[] {
  return edits.slice(0, 50).flatMap((edit) => {
    const path = projectPath(edit.path, root);
    if (!isInProject(path) || isBuildOutput(path) || isSecretsFile(path)) return [];
    if (edit.op === 'replace') return guttingLoss(path, edit.old, edit.new, false) ?? [];
    return (edit.op === 'write' && guttingLoss(path, textOf(edit.path) ?? '', edit.content, true)) || [];
  });
}
