import type { Host } from '../../base/system/host.ts';
import type { Doubt } from '../../events/chance.ts';
import type { CallEvent, CostlyFact, Event, ResultEvent } from '../../events/event.ts';
import type { Settings } from '../../events/settings/settings.ts';

/** Fields to add to an event. */
export type Facts = Event extends infer Kind ? (Kind extends Event ? Partial<Kind> : never) : never;

/** Finds facts about an event before the engine sees it. A saved session gets one probe throughout; a hook, a new one. */
export type Probe = {
  gives?: CostlyFact;
  find(event: Event, context: ProbeContext): Facts | undefined | Promise<Facts | undefined>;
};

export type ProbeContext = {
  settings: Settings;
  /** The project, where it is known. For a saved session it may be on another machine. */
  root?: string;
  /** For a result: its call, facts included. Live, the tool's text is whole only if the hook repeated the call. */
  call?: CallEvent;
  /** The tests whose pass in this result the detectors doubt. */
  doubtsAbout?(call: CallEvent, result: ResultEvent): Doubt[];
  /** Only in a live session, where the files can be looked at. */
  live?: LiveContext;
  /** Told of what went wrong. The facts that were found all the same still count. Without it, a fault is thrown. */
  onFault?(error: unknown): void;
};

export type LiveContext = {
  host: Host;
  root: string;
  /** The agent's working folder. */
  cwd: string;
  /** The call has not run yet. False for a call that is first heard of together with its result. */
  beforeCall: boolean;
  /** A checkpointed file, by the blob id in a `FileChange`. */
  readBlob(blob: string): Buffer | undefined;
  /**
   * Files that only this session has changed since it first touched them, by path from the root: the blob id before
   * its first change and after its last (SHA-1 of the exact bytes, as git makes it; null is "no such file").
   * `versions` are the latest states in between, `base` included: the session may have committed one of them.
   */
  ownEdits: ReadonlyMap<string, { base: string | null; current: string | null; versions?: (string | null)[] }>;
};

export function reportFault({ onFault }: ProbeContext, error: unknown): void {
  if (!onFault) throw error;
  onFault(error);
}
