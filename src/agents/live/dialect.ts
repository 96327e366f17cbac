import type { Env, Host } from '../../base/system/host.ts';
import type { JsonObject } from '../../base/text/json.ts';
import type { CallEvent, Event, ResultEvent } from '../../events/event.ts';
import type { Opening, Response } from '../../events/response.ts';
import type { Spelling } from '../../events/spelling.ts';

/** What the journal holds already. */
export type Known = { open: readonly CallEvent[]; hasCall(id: string): boolean };

/** A result, as far as it can be told without its call. */
export type Ending = Omit<ResultEvent, 'type' | 'id'>;

/** What a transcript has gained, with the offset to go on from. */
export type Gained = { events: Event[]; offset: number };

/** One firing of a hook, in no agent's dialect. */
export type HookCall = {
  session: string;
  /** The agent's working folder now, and the one that it was started in. */
  cwd: string;
  startDir?: string;
  transcript?: string;
  /** The agent's own process, by which `rewind` tells a session at work from one that was killed. */
  pid?: number;
  /** A hook after a call repeats the call before its result, in case the first hook was missed. */
  events: Event[];
  /** What an answer can do here. The policy falls back from this, and names no agent. */
  opening: Opening;
  /** `start` and `end` of the agent's process; `interrupt`: the user broke off the calls that are open. */
  signal?: 'start' | 'interrupt' | 'end';
  /** The interrupt was the user's no at a permission prompt, so the open call never ran. */
  declined?: boolean;
  /** A good time to read what the transcript has gained. */
  catchUp?: boolean;
  /** For a payload that leaves out ids or results: gives the events, in place of `events`. */
  complete?(known: Known): Event[];
  /** What costs more to find out about the opening. Asked only while an alarm is open. */
  inspect?(): Partial<Opening>;
  /**
   * For an agent with no hook after a whole batch: names the model's latest reply. What is said during one reply's
   * calls has been read once there is another.
   */
  reply?(known: Known): string | undefined;
};

/** The part of an agent's adapter that runs in the hook. */
export type LiveAgent = {
  /** Nothing where the payload is of no use: an unknown event, or one with no session. `parentPid` ran the hook. */
  readHook(payload: JsonObject, env: Env, parentPid: number): HookCall | undefined;
  /** The JSON that the agent expects on stdout. Several objects get a line each. */
  answer(response: Response, payload: JsonObject, call: HookCall): JsonObject | JsonObject[];
  /** How our commands are typed in the agent's own terminal, where that is not as in a shell. */
  spelling?(host: Host): Spelling;
  /** Prose and token counts that no hook carries, from `offset` on. */
  readTranscript?(path: string, offset: number, cwd: string): Gained;
};
