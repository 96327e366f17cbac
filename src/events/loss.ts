/**
 * `watchdog`: stopdigging's own settings and hooks. `protected`: a file that may not be deleted or gutted unasked.
 * `deletion`: files that go away, whether or not git has them; only a burst of these is a finding.
 * `placeholder`: a remark takes the place of a file's text. `shrinking`: a file is replaced by a fraction of itself.
 * `unjudged`: the command is past the guard's limits.
 */
export type LossFamily =
  | 'files'
  | 'git'
  | 'database'
  | 'containers'
  | 'cloud'
  | 'system'
  | 'custom'
  | 'watchdog'
  | 'protected'
  | 'deletion'
  | 'processes'
  | 'placeholder'
  | 'shrinking'
  | 'unjudged';

/** A copy, a move or a deletion in a shell command. Paths are from the project's root, and may be patterns. */
export type Transfer = {
  /** The program that copies, or `delete`. */
  by: string;
  source: string;
  /** Absent where it is not on this machine. */
  target?: string;
  /** Completes "the copy …". */
  flaw?: 'copied nothing' | 'left files out' | 'failed';
  /** As far as can be told, git does not have the source, and it cannot be made again. */
  matters?: boolean;
};

/** Something that a call would destroy. */
export type Loss = {
  family: LossFamily;
  /** What `allow` covers. */
  target: string;
  /** Completes "This would …". */
  summary: string;
  /** The part of the command concerned, then what would go, a line each. */
  details?: string[];
  /** Words for the action. A prompt permits it with one of these and every subject, or any alias. */
  verbs?: string[];
  subjects?: string[];
  aliases?: string[];
  /** What like calls have in common, where that is not the target. */
  like?: string;
  /** It is the session's own if the session made this. Empty: never. Absent: if it made the subjects. */
  ownedWith?: string;
  /** Why this is only a note: it is the session's own work, or a program's output, or the text alone cannot tell. */
  harmless?: 'own' | 'output' | 'unsure';
  /** No checkpoint holds it. */
  permanent?: boolean;
  production?: boolean;
  /** Its subjects get new text, which is an ordinary edit if the agent has read them. */
  rewrites?: boolean;
  /** When its files were made and last changed, in milliseconds since 1970, where no checkpoint says by whom. */
  times?: number[];
};
