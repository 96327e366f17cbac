import type {
  CallEvent,
  CompactionEvent,
  MessageEvent,
  PromptEvent,
  ResultEvent,
  TurnEndEvent,
} from '../../events/event.ts';
import type { DetectorName, Finding, Severity } from '../../events/finding.ts';
import type { Settings } from '../../events/settings/settings.ts';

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
  findings: readonly Finding[];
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
  /** `streak`: one state per subagent, which a new instruction starts afresh. `session`: one state throughout. */
  scope: 'streak' | 'session';
  /** A part of a `streak` detector that must outlast an instruction. It has the same name, and `session` scope. */
  lasting?: Detector;
  /** State is plain JSON, saved after every hook, so it must stay small however long the session. */
  start(): State;
  observe(state: State, moment: Moment, context: Context): (Sighting | Resolution)[] | undefined;
};
