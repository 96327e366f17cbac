import type { CallEvent } from '../../events/event.ts';
import type { Loss } from '../../events/loss.ts';
import { editedPaths } from '../../events/tool.ts';
import { shortId } from '../../text/hash.ts';
import { projectPath } from '../../text/paths.ts';
import { permits } from '../permission.ts';

/** Short ids of paths with a space after each: a thousand fit in the state that every hook saves. */
export type PathSet = string;

const MAX_SET_LENGTH = 7000;

export const hasPath = (set: PathSet, path: string): boolean => set.includes(`${shortId(path)} `);

export function withPaths(set: PathSet, paths: string[]): PathSet {
  const added = paths.reduce((known, path) => (hasPath(known, path) ? known : `${known}${shortId(path)} `), set);
  return added.slice(-MAX_SET_LENGTH);
}

/** The files whose text a call shows to the agent, or takes from it. */
export function pathsSeen({ tool, shell }: CallEvent, root?: string): string[] {
  const paths =
    tool.kind === 'read'
      ? [tool.path]
      : tool.kind === 'edit'
        ? editedPaths({ ...tool, edits: tool.edits.filter(({ op }) => op !== 'delete') })
        : (shell?.reads ?? []);
  return paths.map((path) => projectPath(path, root));
}

/** Whether the user asked for this, naming the action and all of its targets. */
export function isPermitted(
  { verbs = [], subjects = [], aliases = [] }: Pick<Loss, 'verbs' | 'subjects' | 'aliases'>,
  instructions: readonly string[],
): boolean {
  if (aliases.length && permits(instructions, { verbs, targets: aliases })) return true;
  return subjects.length > 0 && subjects.every((subject) => permits(instructions, { verbs, targets: [subject] }));
}
