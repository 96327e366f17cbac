import { isInProject, projectPath } from '../../../base/text/paths.ts';
import type { Loss } from '../../../events/loss.ts';
import type { FileEdit } from '../../../events/tool.ts';
import { guttingLoss } from '../../../evidence/destruction/gutting.ts';
import type { Intent } from '../../../evidence/destruction/intent.ts';
import { isBuildOutput, isSecretsFile } from '../../../evidence/destruction/names.ts';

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
