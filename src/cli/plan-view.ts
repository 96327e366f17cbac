import type { FileEdit } from '../install/install.ts';
import { oneLine } from '../text/plain.ts';
import { colors, print, wrap } from './output.ts';

/** Shows what `init` or `uninstall` is about to do. Returns whether there is anything. */
export function printEdits(edits: FileEdit[], verb: 'add' | 'remove'): boolean {
  const changing = edits.filter(({ before, after }) => before !== after);
  for (const { path, before, after, labels } of changing) {
    const fate = before === null ? 'new file' : after === null ? 'will be deleted' : 'the rest stays as it is';
    print(`${colors.bold(oneLine(path, 300))} ${colors.dim(`(${fate})`)}`);
    print((verb === 'add' ? colors.green : colors.red)(wrap(`${verb}: ${[...new Set(labels)].join(', ')}`, '  ')));
  }
  return changing.length > 0;
}
