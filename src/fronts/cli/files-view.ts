import { oneLine, plain } from '../../base/text/plain.ts';
import { formatPatch } from '../../remedies/rewind/patch.ts';
import type { TakeBack } from '../../store/changes/take-back.ts';
import type { FolderWrite } from '../../store/changes/work-tree.ts';
import { colors, print } from './output.ts';

const MAX_LISTED = 30;
const MAX_DIFF_LINES = 80;
const MAX_CONFLICT_LINES = 20;

export function printList(title: string, lines: readonly string[], paint: (text: string) => string = String): void {
  if (lines.length === 0) return;
  print(colors.bold(title));
  for (const line of lines.slice(0, MAX_LISTED)) print(`  ${paint(oneLine(line, 600))}`);
  if (lines.length > MAX_LISTED) print(colors.dim(`  and ${lines.length - MAX_LISTED} more`));
}

function paintDiff(line: string): string {
  if (line.startsWith('diff ')) return colors.bold(line);
  if (line.startsWith('+')) return colors.green(line);
  return line.startsWith('-') ? colors.red(line) : colors.dim(line);
}

/** What is about to happen to the files, with the start of the diff if asked. */
export function printTakeBack(
  { writes, kept, conflicts, folders = [] }: TakeBack & { folders?: FolderWrite[] },
  withDiff: boolean,
): void {
  if (withDiff && writes.length) {
    const lines = plain(formatPatch(writes.slice(0, MAX_DIFF_LINES)))
      .split('\n')
      .filter((line) => line && !/^(--- |\+\+\+ )(a\/|b\/|\/dev\/null)/.test(line));
    for (const line of lines.slice(0, MAX_DIFF_LINES)) print(paintDiff(line.slice(0, 200)));
    print(lines.length > MAX_DIFF_LINES ? colors.dim('… the diff goes on\n') : '');
  }
  printList(
    'Files that go back',
    writes.map(({ path, from, to }) => `${path}${to ? (from ? '' : ' (brought back)') : ' (removed)'}`),
  );
  if (writes.length === 0) print('No file changes.');
  printList(
    'Folders whose permissions go back',
    folders.flatMap(({ path, from, to }) =>
      from === null || to === null ? [] : `${path}/ (${from.toString(8)} to ${to.toString(8)})`,
    ),
  );
  printList('Other changes, which stay', kept);
  if (conflicts.length) print(colors.bold('Conflicts: these stay exactly as they are'));
  for (const { path, reason, proposal } of conflicts.slice(0, MAX_LISTED)) {
    print(`  ${colors.yellow(oneLine(path, 300))}: ${reason}`);
    const marked = proposal?.toString().match(/^<{7} now\r?\n[\s\S]*?^>{7} before the change/m)?.[0] ?? '';
    for (const line of plain(marked).split('\n').filter(Boolean).slice(0, MAX_CONFLICT_LINES))
      print(colors.dim(`    ${line.slice(0, 200)}`));
  }
}
