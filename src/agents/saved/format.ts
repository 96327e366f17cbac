import type { Host } from '../../base/system/host.ts';
import type { Event, UsageEvent } from '../../events/event.ts';
import type { Glimpse } from './glimpse.ts';

/** What the start of a file says about it. Plain JSON, because it is cached. */
export type Identity = {
  id?: string;
  project?: string;
  /** Set where the file is a subagent's: the id of the session or subagent that started it. */
  parent?: string;
  /** Milliseconds since 1970. */
  startedAt?: number;
};

export type SavedFile = Identity & { path: string };

/** One session's file, or a file of several, with the files of its subagents. */
export type Source = SavedFile & { format: string; lanes: SavedFile[] };

/** Filled in while the events are read. */
export type Gaps = {
  /** Records that were damaged, too large or of an unknown type. */
  skippedRecords: number;
  /** Those of them that were too large. */
  largeRecords?: number;
  /** Call events that stand for a change which the file shows without its call. */
  impliedCalls: number;
};

export type SavedSession = {
  id?: string;
  project?: string;
  /** Streams the file. Use it before asking for the file's next session. */
  events(gaps: Gaps): Iterable<Event>;
};

/** What tells a format, from the quickest and surest sign to the weakest. Formats are tried on a file in this order. */
export const SIGNS = ['head', 'first-record', 'records', 'members', 'mention'] as const;

export type SavedFormat = {
  name: string;
  knownBy: (typeof SIGNS)[number];
  /** The agent can start a session with a copy of another's calls. */
  copiesPast?: true;
  /** Goes by content alone. Undefined where the file is not in this format. */
  identify(glimpse: Glimpse): Identity | undefined;
  sessions(source: Source): Iterable<SavedSession> | AsyncIterable<SavedSession>;
  /** Where the agent keeps its sessions: files or folders, which need not exist. */
  stores?(host: Host, projectRoot: string): string[];
  /** Which files in those folders are worth opening. */
  storedAs?: RegExp;
  /** Files or folders that may hold the subagents of a file that was named alone. */
  relatives?(file: SavedFile): string[];
  /** Other files whose change changes the sessions. */
  dependsOn?(file: SavedFile): string[];
};

export type Tokens = Pick<UsageEvent, 'input' | 'output' | 'cached'>;

/** Milliseconds from an ISO date or a number of them. */
export function timeOf(value: unknown): number | undefined {
  const time = typeof value === 'string' ? Date.parse(value) : value;
  return typeof time === 'number' && time > 0 && time < 8.64e15 ? time : undefined;
}

/** A provider's random id, as against a counter or a publisher's placeholder. It names one call in any file. */
export const isUniqueId = (id: string): boolean => id.length >= 20 && !id.includes('REDACTED');
