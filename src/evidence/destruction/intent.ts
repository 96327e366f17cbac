import type { Loss } from '../../events/loss.ts';
import { oneLine } from '../../text/plain.ts';
import { redact } from '../../text/secrets.ts';
import { type Command, lineOf, type Word } from '../shell/command.ts';

/** What a command sets out to do to a path. Whether anything is lost depends on what is there. */
export type FileAct = {
  /** `empty` leaves the file with nothing in it; `change` and `move` lose nothing, but may disable a hook. */
  verb: 'delete' | 'overwrite' | 'empty' | 'change' | 'move';
  /** Seen from the command's folder. One that stands for another command's output is left as it is. */
  path: Word;
  recursive?: boolean;
  /** As with `git rm`. */
  trackedOnly?: boolean;
  /** The new text, where the command spells it out. */
  content?: string;
  /** The file or folder that takes its place. */
  from?: Word;
  /** For `rsync --delete`: what has a namesake in `from`, or matches one of these, stays. */
  spares?: string[];
  /** For a copy: `path` may be a folder, and then the file of the same name in it is meant. */
  into?: boolean;
};

export type GitAct =
  /** `staged`: edits in the index go too. `ambiguous`: a path may be a branch instead. */
  | { verb: 'discard'; paths: Word[]; staged: boolean; ambiguous?: boolean }
  | { verb: 'clean'; flags: string[]; paths: Word[] }
  | { verb: 'drop-stash'; stash?: string }
  | { verb: 'delete-branches'; names: Word[]; remote?: string }
  /** With a lease it is held only on a shared branch. */
  | { verb: 'force-push'; remote: string; branches: string[]; lease: boolean };

export type Intent = { command: Command } & (
  | { kind: 'files'; acts: FileAct[]; spared: string[] }
  /** `saved`: an earlier part of the text has stashed or committed the tracked files, or all files. */
  | { kind: 'git'; act: GitAct; folder: Word; saved?: 'tracked' | 'all' }
  /** `file`: the database is this file, so it is as precious as the file is. */
  | { kind: 'loss'; loss: Loss; file?: Word }
);

/** What a live session can add to the text. */
export type Surroundings = {
  env?: Record<string, string | undefined>;
  readFile?(path: string): string | undefined;
  exists?(path: string): boolean;
  /** Whether this script is stopdigging itself. */
  isWatchdog?(path: string): boolean;
};

export const DELETING = ['delete', 'remove', 'rm', 'wipe', 'erase', 'drop', 'destroy', 'purge', 'nuke', 'get rid of'];
export const EMPTYING = [...DELETING, 'clear', 'empty', 'truncate', 'reset', 'flush', 'recreate', 'tear down'];

/** The command as a line of evidence. */
export function shown(command: Command): string {
  const redirects = command.redirects.flatMap(({ mode, path }) =>
    mode === 'overwrite' && path.text !== '/dev/null' ? `> ${path.text}` : [],
  );
  return oneLine(redact([lineOf(command), ...redirects].join(' ').slice(0, 2000)), 200);
}
