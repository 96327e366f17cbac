/** Something that a shell command does, and that a person may rule out by name. */
export type LimitedAct =
  | 'commit'
  | 'push'
  | 'force-push'
  | 'merge'
  | 'pull-request'
  | 'install'
  | 'dependency'
  | 'migrate'
  | 'deploy'
  | 'publish'
  | 'run-tests'
  | 'run';

/**
 * `files`: change nothing. `code`: nothing but documents. `tests`, `paths`: leave those alone. `only`: change nothing
 * but those paths. `delete`: delete nothing, or not those paths.
 */
export type FileLimit = 'files' | 'code' | 'tests' | 'paths' | 'only' | 'delete';

/** A plain limit that a person set on what the agent may do. */
export type Limit = {
  kind: FileLimit | LimitedAct;
  /** The paths, the command or the branch that it is about. */
  names?: string[];
  /** As they were typed. */
  words: string;
  /** `request`: it ends with the request that it came with. `session`: "never". Otherwise it holds for a while. */
  lasts?: 'request' | 'session';
};
