import { shortId } from '../../base/text/hash.ts';
import { projectPath } from '../../base/text/paths.ts';
import type { CallEvent } from '../../events/event.ts';
import type { Loss } from '../../events/loss.ts';
import { editedPaths } from '../../events/tool.ts';
import { agreesTo, type Mandate, permits } from '../permission.ts';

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

const KIND =
  '(?:folder|dir|directory|file|table|database|db|schema|collection|column|volume|namespace|branch|bucket|release|topic|queue|index|app|stack)s?';
const LEAD = '(?: (?:-\\w+|to|all|the|my|our|this|that|whole|entire|local|dev|development|old|docker))*';
const CLAUSE_END = String.raw`(?:[,.;!?)]|$|\s(?:and|then|if|so|when|with|for|first|now|please|too|completely)\b)`;

/** "Remove the duplicate users" does not name the table `users`, nor "reset the database password" the database. */
function isNamed(target: string, verbs: readonly string[], prompts: readonly string[]): boolean {
  if (!/^[A-Za-z]+$/.test(target)) return true;
  const ways = [
    `[\`'"/]${target}\\b`,
    `\\b${target}(?:/| ${KIND}${CLAUSE_END})`,
    `\\b${KIND} ${target}\\b`,
    `\\b(?:${verbs.join('|')}|,|and)${LEAD} ${target}${CLAUSE_END}`,
  ];
  const pattern = new RegExp(ways.join('|'), 'im');
  return prompts.some((prompt) => pattern.test(prompt));
}

/** Whether the user asked for this or agreed to it, naming the action and all of its targets, or the very command. */
export function isPermitted(
  { verbs = [], subjects = [], aliases = [] }: Pick<Loss, 'verbs' | 'subjects' | 'aliases'>,
  mandate: Mandate,
): boolean {
  const { instructions } = mandate;
  const asked = (target: string, actions: readonly string[]): boolean =>
    (permits(instructions, { verbs: actions, targets: [target] }) && isNamed(target, actions, instructions)) ||
    agreesTo(mandate, { verbs: actions, targets: [target] });
  if (aliases.some((alias) => asked(alias, alias.includes(' ') ? [...verbs, 'run', 'use'] : verbs))) return true;
  return subjects.length > 0 && subjects.every((subject) => asked(subject, verbs));
}
