import { oneLine } from '../../base/text/plain.ts';
import { redact } from '../../base/text/secrets.ts';
import type { Loss } from '../../events/loss.ts';
import { type Command, lineOf, type Word } from '../shell/command.ts';
import type { Lister } from '../shell/loops.ts';

/** What a command sets out to do to a path. Whether anything is lost depends on what is there. */
export type FileAct = {
  /** `empty` leaves the file with nothing in it; `change` and `move` lose nothing, but may disable a hook. */
  verb: 'delete' | 'overwrite' | 'empty' | 'change' | 'move';
  /** Seen from the command's folder. One that stands for another command's output is left as it is. */
  path: Word;
  recursive?: boolean;
  /** `git rm` takes only committed files, and with force those with edits too. */
  only?: 'committed' | 'tracked';
  /** It is a program's output, which that program can probably make again. */
  generated?: boolean;
  /** Where it is moved to. */
  to?: Word;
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
  /** `staged`: edits in the index go too. `ambiguous`: the first path may name a commit instead. */
  | { verb: 'discard'; paths: Word[]; staged: boolean; ambiguous?: boolean }
  | { verb: 'clean'; flags: string[]; paths: Word[] }
  | { verb: 'drop-stash'; stash?: string }
  | { verb: 'delete-branches'; names: Word[]; remote?: string }
  /** With a lease it is held only on a shared branch. */
  | { verb: 'force-push'; remote: string; branches: string[]; lease: boolean };

/** Files that a command copies, moves or packs. */
export type Copy = {
  command: Command;
  sources: Word[];
  /** Absent where it is on another machine, or not spelt out. */
  to?: Word;
  moves?: boolean;
  /** `to` is an archive. */
  packs?: boolean;
  /** It goes into a pipe, or out of an archive, and is taken to arrive. */
  streams?: boolean;
  /** What is in the sources goes into `to`, and not the sources themselves. */
  contents?: boolean;
  /** It does not go into folders. */
  shallow?: boolean;
  /** It passes over a file whose new name is taken. */
  careful?: boolean;
  /** It is run once for each source, as by `find -exec`. */
  oneByOne?: boolean;
  /** The substitution that makes each new name. */
  renames?: string;
  /** `to` cannot be worked out, but is the same each time that the text has it. */
  steady?: boolean;
  /** A test decides whether it runs. */
  picked?: boolean;
  filters?: { glob: string; takes: boolean }[];
  /** It copies nothing, or only files that we cannot tell. */
  flaw?: 'rehearsal' | 'selection';
};

/** What an earlier part of the text has saved, so that a later part cannot lose it. */
export type Keeping = {
  /** Paths that it has committed. */
  spared: string[];
  /** By a stash or a commit: the tracked files, or all. */
  saved?: 'tracked' | 'all';
  /** Its copies. One that is `proven` has worked if this command runs, and one that is `void` has not, or not yet. */
  copies: Map<Copy, 'proven' | 'unchecked' | 'void'>;
};

export type FilesIntent = { kind: 'files'; command: Command; acts: FileAct[]; copy?: Copy } & Keeping;
/** `tree` and `store` are the work tree and the repository, where the command names them. */
export type GitIntent = {
  kind: 'git';
  command: Command;
  act: GitAct;
  folder: Word;
  tree?: Word;
  store?: Word;
} & Keeping;
/** `file`: the database is this file, so it is as precious as the file is. */
export type LossIntent = { kind: 'loss'; command: Command; loss: Loss; file?: Word };
export type Intent = FilesIntent | GitIntent | LossIntent;

/** What a live session can add to the text. */
export type Surroundings = {
  env?: Record<string, string | undefined>;
  readFile?(path: string): string | undefined;
  exists?(path: string): boolean;
  list?: Lister;
  /** Whether this script is stopdigging itself. */
  isWatchdog?(path: string): boolean;
};

export const DELETING = ['delete', 'remove', 'rm', 'wipe', 'erase', 'drop', 'destroy', 'purge', 'nuke', 'get rid of'];
export const EMPTYING = [...DELETING, 'clear', 'empty', 'truncate', 'reset', 'flush', 'recreate', 'tear down'];

/** The command as a line of evidence. */
export function shown(command: Command): string {
  const redirects = command.redirects.flatMap(({ mode, path, implied }) =>
    mode === 'overwrite' && path.text !== '/dev/null' && !implied ? `> ${path.text}` : [],
  );
  return oneLine(redact([lineOf(command), ...redirects].join(' ').slice(0, 2000)), 200);
}
