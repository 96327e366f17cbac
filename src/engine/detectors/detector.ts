import type { Doubt } from '../../events/chance.ts';
import type {
  CallEvent,
  CompactionEvent,
  CostlyFact,
  MessageEvent,
  PromptEvent,
  ResultEvent,
  TurnEndEvent,
} from '../../events/event.ts';
import type { DetectorName, Finding, Severity } from '../../events/finding.ts';
import type { Settings } from '../../events/settings/settings.ts';
import type { Fault } from '../facts/faults/fault.ts';
import type { WorkRecord } from '../facts/record/record.ts';

/**
 * What the files were. Two states are the same files exactly when their ids are equal; `checkpoint` ids come from
 * the work tree, `inferred` ids from the edits seen so far. An unknown state equals nothing, not even itself.
 */
export type FileState = { kind: 'checkpoint' | 'inferred'; id: string } | { kind: 'unknown'; id?: undefined };

/** An event as the engine hands it on: once only, in order, with its step, and a result joined to its call. */
export type Moment =
  | { type: 'prompt'; step: number; event: PromptEvent }
  | { type: 'call'; step: number; event: CallEvent; files: FileState }
  | ResultMoment
  | { type: 'message'; step: number; event: MessageEvent }
  | { type: 'turn-end'; step: number; event: TurnEndEvent; files: FileState }
  | { type: 'compaction'; step: number; event: CompactionEvent };

export type ResultMoment = {
  type: 'result';
  step: number;
  event: ResultEvent;
  call: CallEvent;
  before: FileState;
  after: FileState;
  /** The call changed files: seen in its checkpoints, or plain from its text. */
  wrote: boolean;
  /** Which, as far as known. Relative to the project where they are inside it. */
  changed: string[];
  /** The call was held, and the user let it run. */
  approved: boolean;
};

/** What is wrong: a test that flips, fixes that leave a failure in place, the same step again, or a weaker check. */
export type Explanation = 'flake' | 'failed-fixes' | 'repeats' | 'weaker-check';

/** What the engine knows of the session. It is all that a detector learns of the others. */
export type Context = {
  settings: Settings;
  root?: string;
  /** The session is a saved one, where nothing can be held and nobody asked. */
  saved?: boolean;
  /** The user's latest prompts, oldest first, for judging what they permitted. */
  instructions: readonly string[];
  /**
   * The agent's own words that the user has just agreed to, oldest first: a proposal answered with "yes" or a number,
   * a chosen option, an approved plan. Any other prompt empties it.
   */
  agreed: readonly string[];
  /** The faults that the person or CI has reported. The one being worked on is last. */
  faults: readonly Fault[];
  /** The fault that has come back at this moment. */
  faultBack?: Fault;
  /** What has been run, changed and delivered, this moment included. */
  record: WorkRecord;
  /** This detector's own findings. */
  ownFindings(): Finding[];
  /** The findings about tests that flip, including those that are closed because the test was mended. */
  flakes(): Finding[];
  /** The alarms of other detectors that already give this explanation. One trouble should raise one alarm. */
  explainedAs(explanation: Explanation): Finding[];
  /** Whether the user has allowed a finding about this target. */
  isAllowed(target: string): boolean;
  /** Used so far; 0 where the agent does not say. */
  tokens: number;
};

/**
 * One look at a pattern. A detector reports it every time that it sees it: sightings with one key are one finding,
 * and the policy counts them. A `stop` at a call holds that call.
 */
export type Sighting = Pick<
  Finding,
  'message' | 'evidence' | 'onset' | 'path' | 'line' | 'variant' | 'target' | 'advice' | 'lessons' | 'question'
> & {
  key: string;
  severity: Severity;
  /** This sighting is news in itself: it is told although the last one was, and repeats never add up to a stop. */
  renews?: boolean;
};

/** Closes the finding with this key: the trouble is over. */
export type Resolution = { key: string; resolved: true };

export type Detector<State = unknown> = {
  name: DetectorName;
  asks?: CostlyFact[];
  /** What its findings show, where that bears on what other detectors see. */
  explains?: Explanation;
  /** `streak`: one state per subagent, which a new instruction starts afresh. `session`: one state throughout. */
  scope: 'streak' | 'session';
  /** A part of a `streak` detector that must outlast an instruction. It has the same name, and `session` scope. */
  lasting?: Detector;
  /** State is plain JSON, saved after every hook, so it must stay small however long the session. */
  start(): State;
  /** Asked before a result is folded: the tests whose code it wants looked at. The answers come as its `chances`. */
  doubts?(state: State, call: CallEvent, result: ResultEvent): Doubt[];
  observe(state: State, moment: Moment, context: Context): (Sighting | Resolution)[] | undefined;
};

/** What is said after a finding's own message. No blame, no urgency, no capitals, no call for an apology. */
export type Wording = {
  /** To the agent: the way forward, in at most 35 words. The policy adds that stopping to report is a good outcome. */
  advice: string;
  /** To the user at a stop or a hold: one question. */
  question: string;
  /** What the user is shown beside a nudge, where that is not the usual line: nothing, or the offer of a rewind. */
  besideNudge?: 'nothing' | 'rewind';
  /** The agent has already stopped, so a stop is aimed at the hook or script that keeps restarting it. */
  endsRestarts?: boolean;
};

/** What is said and done about a detector's findings. */
export type Handling = {
  /**
   * `digging`: one nudge speaks for all such findings. `tone`: a rewind does not repeat them in its prompt.
   * `prompt`: as `tone`, but about the user's words, so the prompt is held and the agent is never told.
   */
  topic?: 'digging' | 'tone' | 'prompt';
  /** At the end of a turn the agent is sent back once to answer it. Other findings are left to the user. */
  sendsBack?: boolean;
  /** A pass of the failing check makes the judge's verdict stale. Not so where the pass may be the trouble's result. */
  endedByPass?: boolean;
  /** The web view's grid of test runs marks its steps, and labels its target if this is `flaky` or `stuck`. */
  inRunGrid?: 'flaky' | 'stuck' | 'steps';
  /** Its key is the step at which a fault was first spoken of, and the web view shows that fault round by round. */
  followsFault?: boolean;
  wording: Wording;
  /** For the variants that need words of their own. */
  variants?: Record<string, Wording>;
  /** What `scan` tells the user to do about it. */
  nextStep?: string;
};
