import type { Receipt } from './receipt.ts';

/** Public: settings and reports use these. They stand here because settings are checked before the engine is reached. */
export const DETECTOR_NAMES = [
  'repeat-loop',
  'no-progress',
  'oscillation',
  'flaky-test',
  'weakened-test',
  'unverified-claim',
  'destructive-command',
  'rash-deletion',
  'ignored-instruction',
  'hostile-prompt',
  'repeated-correction',
  'apology-spiral',
  'missing-prerequisite',
  'dead-weight',
  'map-drift',
  'untried-fix',
  'silenced-check',
] as const;

export type DetectorName = (typeof DETECTOR_NAMES)[number];

export type Severity = 'note' | 'warn' | 'stop';

export type Finding = {
  id: string;
  detector: DetectorName;
  severity: Severity;
  /** The measured fact, in a sentence or two. */
  message: string;
  /** Where it was first found. Steps count from 1, over prompts and tool calls alike. */
  step?: number;
  /** Where the trouble began: the step to rewind to. */
  onset?: number;
  /** Where it was last seen. */
  lastStep?: number;
  path?: string;
  line?: number;
  evidence: string[];
  /** Which of the detector's patterns this is. */
  variant?: string;
  /** What it is about: a test, a file, a database. `allow` covers the detector and this target. */
  target?: string;
  /** The subagent that it concerns. */
  lane?: string;
  /** The way forward for the agent, from this session's own facts, in at most 40 words. It replaces the stock advice. */
  advice?: string;
  /** What a rewind carries into the amended prompt: the symptom, and the causes that are ruled out. */
  lessons?: string[];
  /** A question for the user, where the finding brings its own. */
  question?: string;
  /** `allowed`: the user said it is intended. `closed`: it was resolved, or a new instruction came. */
  state?: 'open' | 'allowed' | 'closed';
  spent?: Spent;
};

/** Tool calls, tokens and time from a finding's onset to its last sighting. */
export type Spent = {
  calls: number;
  tokens?: number;
  /** A pause counts for ten minutes at most. */
  ms?: number;
  /** What the session had used before the onset, by which findings that overlap can be counted once. */
  before: { calls: number; tokens: number; ms: number };
};

export type Report = {
  agent: string;
  session: string;
  file?: string;
  toolCalls: number;
  findings: Finding[];
  project?: string;
  /** The start of the first prompt, past any stock opening. */
  title?: string;
  steps?: number;
  /** How many turns have ended, and the receipts of those that had one. */
  turns?: number;
  receipts?: Receipt[];
  tokens?: number;
  /** ISO 8601. */
  startedAt?: string;
  endedAt?: string;
};

export const SEVERITY_RANK: Record<Severity, number> = { note: 0, warn: 1, stop: 2 };

export const isAlarm = (finding: Pick<Finding, 'severity'>): boolean => finding.severity !== 'note';

/** An alarm that is open, or that the user has allowed to go on. */
export const isLiveAlarm = (finding: Finding): boolean => isAlarm(finding) && finding.state !== 'closed';
