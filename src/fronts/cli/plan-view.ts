import { dirname } from 'node:path';
import type { FileEdit } from '../../agents/install/install.ts';
import { count, oneLine } from '../../base/text/plain.ts';
import { colors, print, wrap } from './output.ts';

/** Shows what `init` or `uninstall` is about to do. Returns whether there is anything. */
export function printEdits(edits: FileEdit[]): boolean {
  const changing = edits.filter(({ before, after }) => before !== after);
  // The files of one plugin are one entry, under the folder that they share.
  const labelsOf = ({ added, removed }: FileEdit): string[] => [...added, ...removed];
  const isWhole = (edit: FileEdit): boolean =>
    labelsOf(edit).length === 1 && (edit.before === null || edit.after === null);
  for (const edit of changing) {
    const group = isWhole(edit)
      ? changing.filter(
          (other) =>
            isWhole(other) &&
            labelsOf(other)[0] === labelsOf(edit)[0] &&
            dirname(dirname(other.path)) === dirname(dirname(edit.path)),
        )
      : [edit];
    if (group[0] !== edit) continue;
    const files = count(group.length, edit.before === null ? 'new file' : 'file');
    const fate = edit.before === null ? files : edit.after === null ? `${files} to delete` : 'the rest stays as it is';
    print(
      `${colors.bold(oneLine(group.length > 1 ? dirname(dirname(edit.path)) : edit.path, 300))} ${colors.dim(`(${fate})`)}`,
    );
    const named = (labels: string[]): string => [...new Set(labels)].join(', ');
    if (edit.added.length) print(colors.green(wrap(`add: ${named(edit.added)}`, '  ')));
    if (edit.removed.length) print(colors.red(wrap(`remove: ${named(edit.removed)}`, '  ')));
    if (edit.added.length && edit.isUtf16)
      print(
        colors.yellow(
          wrap('This file is UTF-16 and stays so. The agent may not read it until you save it as UTF-8.', '  '),
        ),
      );
  }
  return changing.length > 0;
}
