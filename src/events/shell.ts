import type { Doing } from './deed.ts';

/** What a shell command is like, from its text alone. */
export type ShellTraits = {
  /**
   * The strongest of its parts. `reads`: certainly changes nothing. `checks`: a known test runner, build or linter
   * that leaves the source alone. `may-write`: any other program. `writes`: plainly edits files.
   */
  effect: 'reads' | 'checks' | 'may-write' | 'writes';
  /** The part whose output matters, without `cd`, redirections and filters such as `| tail`. Empty if nothing runs. */
  core: string;
  /** Where `core` is all PowerShell's or cmd's own commands, the Unix ones that they stand for: `rm …; cat >> …`. */
  unix?: string;
  /** Where and how it runs: folder, variables, container, host. Runs compare only when this is equal. */
  environment: string;
  runsTests?: boolean;
  /** It picks some tests out. A name is a file's or a test's. */
  selectsTests?: 'by-name' | 'by-folder';
  does?: Doing[];
  /** It runs the same tests in the same way several times, and does nothing else. */
  repeats?: boolean;
  /** A pipe or `|| true` hides the exit code, or part of the output. */
  filtered?: boolean;
  /** Installs, starts or stops a service, migrates, exports a variable, clears a cache. */
  changesEnvironment?: boolean;
  /** Sleeps, or asks after something that changes by itself: CI, a server, a log. */
  waits?: boolean;
  /** Pulls, switches branch, merges or rebases, so that what changes is nobody's. */
  syncs?: boolean;
  /** Files that it plainly reads, and plainly writes. */
  reads?: string[];
  writes?: string[];
  /** Patterns such as `vendor/*.js`, whose files it plainly writes. */
  writesMatching?: string[];
  /** What a rewind cannot take back, in a few words each: "git push", "a migration". */
  irreversible?: string[];
};

/** For a rule that knows programs by their Unix names. To show a command or to tell two apart, use `core`. */
export const unixCore = (shell: ShellTraits | undefined): string => shell?.unix ?? shell?.core ?? '';

/** The same for a rule that searches the whole text. */
export const withUnixNames = (command: string, shell: ShellTraits | undefined): string =>
  shell?.unix ? `${shell.unix} ${command}` : command;
