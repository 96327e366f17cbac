import type { Host } from '../../base/system/host.ts';
import type { CallEvent, PromptEvent } from '../../events/event.ts';

export type SourceSession = { host: Host; session: string; transcript?: string; cwd: string };

/** A session that is ready to be started. */
export type Fork = {
  session: string;
  /** It has no past, so nothing has been written for it. */
  empty?: boolean;
  /** The command that opens it and sends the prompt, which never starts with a dash. Run in the source's `cwd`. */
  resume(prompt: string): string[];
};

/** Where a conversation can be cut. Finding it changes nothing. */
export type Cut = {
  /** The first step that goes. It is earlier than the one asked for where the agent cannot cut there. */
  index: number;
  /** Why it is earlier: "start of its batch of calls". */
  widenedTo?: string;
  /** The user's exact words by prompt id. The journal's copies have had secrets removed. */
  prompts: Map<string, string>;
  /** Writes the copy. The original is never changed. */
  fork(): Promise<Fork>;
};

/** The part of an agent's adapter behind `rewind`. */
export type Forker = {
  /** The cut just before `steps[index]`. Throws a `UserError` where the transcript is missing or of an unknown shape. */
  findCut(source: SourceSession, steps: readonly (PromptEvent | CallEvent)[], index: number): Promise<Cut>;
  /** A session with no past. */
  fresh(source: SourceSession): Promise<Fork>;
};
