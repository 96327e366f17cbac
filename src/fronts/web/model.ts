// What the server sends and the page shows. No text in these is markup, and each has been redacted unless it says not.

import type { StepSummary } from '../../engine/timeline.ts';
import type { Amount, Cause } from '../../engine/waste.ts';
import type { DetectorName, Finding, Severity } from '../../events/finding.ts';
import type { Receipt } from '../../events/receipt.ts';
import type { Verdict } from '../../remedies/prune/ledger.ts';
import type { Generated } from '../../remedies/rewind/prompt.ts';

/** `canForce`: the only obstacle is an agent that seems to be at work. */
export type Problem = { message: string; next?: string; canForce?: boolean };

/** `lifted`: its stop was allowed, and no prompt has come since. `idle`: watched, and between turns or ended. */
export type Standing = 'stopped' | 'asking' | 'lifted' | 'working' | 'idle' | 'rewound' | 'saved' | 'unreadable';

/** The agent goes no further without a person. */
export const WAITING: readonly Standing[] = ['stopped', 'asking', 'lifted'];

export const GROUPS = ['needs', 'working', 'dug', 'rest'] as const;
export type Group = (typeof GROUPS)[number];

export type SessionRow = {
  key: string;
  agent: string;
  session: string;
  title: string;
  project?: string;
  standing: Standing;
  steps: number;
  toolCalls: number;
  tokens?: number;
  /** Spent after the trouble began. */
  waste: Amount;
  /** Milliseconds since 1970. */
  activeAt: number;
  /** One for each detector with a finding above `note`, the gravest first. */
  alarms: { detector: DetectorName; severity: Severity; open: boolean }[];
  /** What it waits for, or why it cannot be read. */
  line?: string;
};

/** `days` is 0 for all time. */
export type ListQuery = { search: string; agent: string; project: string; days: number; limit: number };

export type SessionList = {
  /** The search that it answers. */
  search: string;
  rows: (SessionRow & { group: Group })[];
  /** Of the sessions that match, shown or not. */
  counts: Record<Group, number>;
  waste: Amount;
  causes: Cause[];
  troubled: number;
  /** Whatever the filter. */
  total: number;
  waiting: number;
  agents: string[];
  projects: string[];
  /** Files that are still to be read. */
  unread: number;
  problems: string[];
};

export type Point = [step: number, value: number];

/** Pass, fail, fail as it has before with no pass since, skipped, and not run or not named. */
export type Cell = 'p' | 'f' | 's' | 'k' | '-';

export type Grid = {
  /** `files` compares with the run before. `outcome` is that of the whole run. */
  runs: { step: number; files: 'changed' | 'same' | 'unknown'; outcome: Cell; failed?: number }[];
  /** Tests that failed at least once, and plain commands that a finding is about, with one `Cell` for each run. */
  tests: { name: string; cells: string; pattern?: 'flaky' | 'stuck' }[];
  moreTests: number;
};

/** A report of a fault, or the request that led to it, and what the agent did next. */
export type Round = {
  step: number;
  by: 'person' | 'ci' | 'request';
  said: string;
  attempt?: { step: number; files: string[]; cause?: string; triedBy?: string; checkedBy?: string };
};

/** `findings` are the ids of those that are about it. */
export type FaultStory = { findings: string[]; rounds: Round[] };

/** `next` is what to do about it, where the page offers no action. */
export type ShownFinding = Finding & { next?: string };

export type Overview = SessionRow & {
  startedAt?: number;
  findings: ShownFinding[];
  faults: FaultStory[];
  rewound?: Rewound;
  receipts: Receipt[];
  /** A watched session takes actions; a saved one does not. */
  live: boolean;
  projectKey?: string;
  /** More of it is still being read. */
  reading: boolean;
  /** Changes whenever a step does. */
  revision: string;
  advice?: { text: string; step?: number; fresh?: boolean };
  notices: string[];
  /** Net lines of code added, and tokens used, up to each step. */
  size: Point[];
  usage: Point[];
  prompts: number[];
  grid: Grid;
};

export const STEPS_PER_PAGE = 100;

export const pageOf = (step: number): number => Math.floor((step - 1) / STEPS_PER_PAGE);

/** `lines` is the net lines of code that it added. */
export type StepRow = StepSummary & { tone?: 'good' | 'bad'; answered?: boolean; lines?: number };

export type DiffLine = { kind: 'add' | 'remove' | 'same' | 'gap'; text: string; line?: number };
export type FileDiff = { path: string; note?: string; added: number; removed: number; lines: DiffLine[] };

export type Remark = { from: 'agent' | 'watchdog'; label: string; text: string };

export type StepDetail = StepRow & {
  tool?: string;
  /** The prompt, the command, or the tool's input. */
  input?: string;
  output?: string;
  /** For a poll: the step of the command that it waited for, which has the whole output. */
  outputAt?: number;
  pending: boolean;
  durationMs?: number;
  diffs: FileDiff[];
  diffNote?: string;
  /** What was said between this step and the next. */
  remarks: Remark[];
};

export type RewindScope = 'both' | 'files' | 'conversation' | 'fresh';

export type RewindPreview = {
  id: string;
  step: number;
  widened?: string;
  /** Not redacted: the agent is to get the user's own words. */
  prompt: string;
  generated: Generated;
  restored: string[];
  diffs: FileDiff[];
  kept: string[];
  conflicts: string[];
  cannotUndo: string[];
  droppedPrompts: string[];
};

export type Rewound = {
  at: number;
  step: number;
  undone: boolean;
  /** The original session has had further steps since. */
  wentOn: boolean;
  /** The user's correction, and the prompt that holds it. These and the command are not redacted either. */
  message?: string;
  prompt: string;
  restored: string[];
  conflicts: string[];
  /** Absent where only the files went back. */
  command?: string;
  diff?: string;
  proposals?: string;
};

export type Undone = { restored: string[]; conflicts: string[]; proposals?: string };

export type ProjectRow = { key: string; root: string; sessions: number; hasLedger: boolean; hasMap: boolean };

export type Change = {
  id: string;
  description: string;
  files: string[];
  added: number;
  removed: number;
  verdict: Verdict;
  reason: string;
  time: number;
  effect?: { estimate: number; low: number; high: number; text: string };
  /** Its effect on the holdout, and whether that bears the gain out. */
  holdout?: { text: string; holds: boolean };
};

/** Without a `direction`, the `metric` is a check. */
export type Ledger = { metric: string; direction?: string; changes: Change[]; earlier: number };

/** Rendered Markdown: only these elements, and no attribute but a checked link. */
export type Prose = string | { tag: ProseTag; href?: string; children: Prose[] };
export type ProseTag =
  | ('p' | 'h3' | 'h4' | 'ul' | 'ol' | 'li' | 'pre' | 'blockquote' | 'hr' | 'br')
  | ('code' | 'strong' | 'em' | 'del' | 'a' | 'table' | 'thead' | 'tbody' | 'tr' | 'th' | 'td');

/** An SVG element. `node` is the index of the drawing's node that it shows. */
export type Shape = {
  tag: string;
  attributes: Record<string, string | undefined>;
  children: (Shape | string)[];
  node?: number;
};

export type Drawing = {
  width: number;
  height: number;
  viewBox?: string;
  /** `section` is the index of the section that describes the node. */
  nodes: { id: string; lines: string[]; section?: number }[];
  shapes: (Shape | string)[];
};

export type AlgorithmMap = { drawing?: Drawing; sections: { title: string; prose: Prose[] }[] };

export type ProjectView = { root: string; ledgers: Ledger[]; map?: AlgorithmMap; notices: string[] };
