import type { Chance } from './chance.ts';
import type { Finding } from './finding.ts';
import type { Limit } from './limit.ts';
import type { Loss, Transfer } from './loss.ts';
import type { Outcome } from './outcome.ts';
import type { Response } from './response.ts';
import type { ShellTraits } from './shell.ts';
import type { Silencing } from './silencing.ts';
import type { Claim, MessageTone, PromptTone } from './tone.ts';
import type { Tool } from './tool.ts';
import type { Weakening } from './weakening.ts';

/**
 * Everything that happens in a session, live or saved. An adapter fills in the plain fields; probes add the ones
 * marked "fact", so that replaying a journal needs no I/O. Events may come twice, out of order or with a half missing.
 */
export type Event =
  | PromptEvent
  | CallEvent
  | ResultEvent
  | MessageEvent
  | TurnEndEvent
  | UsageEvent
  | CompactionEvent
  | OpinionEvent
  | ResponseEvent
  | AllowEvent;

/** An event is never changed. Adding facts or removing secrets makes a new one. */
type Happened<Fields> = Readonly<Base & Fields>;

type Base = {
  /** Milliseconds since 1970. */
  at?: number;
  /** The subagent's id. The main agent has none. */
  lane?: string;
};

/** Words that a person typed. Machine-made prompts are never events. */
export type PromptEvent = Happened<{
  type: 'prompt';
  id: string;
  text: string;
  /** Fact. */
  tone?: PromptTone;
  /** Fact: what it rules out. */
  limits?: Limit[];
}>;

export type CallEvent = Happened<{
  type: 'call';
  id: string;
  /** The tool's name in the agent's own dialect, for display only. */
  name: string;
  tool: Tool;
  /** Fact: the work tree just before the call. */
  checkpoint?: Checkpoint;
  /** Fact: what a command found that its checkpoint does not show. */
  found?: Found;
  /** Fact. */
  shell?: ShellTraits;
  /** Fact: what the message of its commit or pull request says of checks. */
  claims?: Claim[];
  /** Fact: what the call would destroy. */
  losses?: Loss[];
  /** Fact: what it would copy, move and delete, in order. */
  transfers?: Transfer[];
  /** Fact: the checks that the call would weaken. */
  weakenings?: Weakening[];
  /** Fact: the checks that the command would go round. */
  silencings?: Silencing[];
}>;

/**
 * `failed`: it ran and reported an error. `rejected`: the tool would not take it (text not found, malformed reply).
 * `refused`: a person, hook or sandbox said no. `running`: it went on in the background.
 */
export type ResultStatus = 'ok' | 'failed' | 'rejected' | 'refused' | 'interrupted' | 'running';

export type ResultEvent = Happened<{
  type: 'result';
  /** The call's id. */
  id: string;
  status: ResultStatus;
  exitCode?: number;
  output: string;
  durationMs?: number;
  /** The agent never reported it, and it was filled in afterwards. */
  late?: boolean;
  /** The second result of a call whose first was `running`: how it ended. */
  afterwards?: boolean;
  /** The agent kept only the start of the output, or none of it. */
  endLost?: boolean;
  /** Whole files around an edit, where the agent supplies them; null is "no such file". Never journalled. */
  contents?: { path: string; before?: string | null; after?: string | null }[];
  /** Fact: the work tree just after the call. */
  checkpoint?: Checkpoint;
  /** Fact: the user's stashes just after a command. */
  stashes?: string[];
  /** Fact: whose the differences between the call's two checkpoints are. */
  attribution?: Attribution;
  /** Fact: the changes that are this session's. Capped; the checkpoints hold them all. */
  changes?: FileChange[];
  /** Fact. */
  outcome?: Outcome;
  /** Fact: what could make luck of the passes that were in doubt. */
  chances?: Chance[];
  /** Fact: the checks that the call turned out to weaken. */
  weakenings?: Weakening[];
  /** Fact: what the call wrote that silences a check. `silencingsOf` joins it to the call's own. */
  silencings?: Silencing[];
}>;

/** The agent's prose in mid-turn. */
export type MessageEvent = Happened<{
  type: 'message';
  text: string;
  /** Fact. */
  tone?: MessageTone;
}>;

/** The agent wants to stop. Its closing words are here, and in no `message`. */
export type TurnEndEvent = Happened<{
  type: 'turn-end';
  text: string;
  /** Fact. */
  tone?: MessageTone;
  /** Fact: where the algorithm map and the code have parted. */
  drift?: { symbol: string; problem: string }[];
}>;

/** One model request's tokens. `input` leaves out `cached`. */
export type UsageEvent = Happened<{ type: 'usage'; id?: string; input: number; output: number; cached: number }>;

export type CompactionEvent = Happened<{ type: 'compaction' }>;

/** A finding that no detector made: the judge's, or the agent's own "I am blocked". */
export type OpinionEvent = Happened<{
  type: 'opinion';
  source: 'judge' | 'agent';
  finding: Omit<Finding, 'id'>;
  /** It is about a turn that had ended when it came. */
  late?: boolean;
}>;

/** What the watchdog answered, with the findings as they then stood. */
export type ResponseEvent = Happened<{ type: 'response' } & Response>;

/** The user said that a finding is intended. */
export type AllowEvent = Happened<{ type: 'allow'; finding: string }>;

/** The facts that cost time to find. Each is looked for only if a detector that is switched on asks for it. */
export type CostlyFact = 'chances' | 'claims' | 'limits' | 'losses' | 'weakenings' | 'silencings' | 'drift';

/** A tree in the private store. `tree` is null where the checkpoint was skipped, and the file state is unknown. */
export type Checkpoint = {
  tree: string | null;
  /** Names the table of permissions that git does not keep. */
  modes?: string;
  /** Files too large to save, or unreadable. */
  unsaved?: string[];
  /** Changes when an unsaved file does. */
  unsavedStamp?: string;
};

export type Found = {
  /** What it names, and so may take content from. */
  sources?: Source[];
  /** The commits in the user's stash. */
  stashes?: string[];
  /** Before a pull or checkout: the tracked files with uncommitted changes. */
  dirty?: string[];
};

/** A file with its size, or a folder with its number of files. `born` is when it was made, or 0 where unknown. */
export type Source = { path: string; born: number; bytes?: number; files?: number };

/** Every difference is the session's, or only some paths', or all but some paths', or none. */
export type Attribution =
  { owner: 'session'; only?: string[]; except?: string[] } | { owner: 'nobody' } | { owner: 'uncertain' };

/** A blob in the private store, and the file's type and permissions in octal: 100644, 100600, 120000. */
export type FileVersion = { blob: string; mode: string };

/** `path` is relative to the project root, with forward slashes. Null is "no such file". */
export type FileChange = { path: string; before: FileVersion | null; after: FileVersion | null };
