import { basename } from 'node:path';
import type { Gaps, Source } from '../../agents/saved/format.ts';
import { formatNamed } from '../../agents/saved/recognise.ts';
import type { Event } from '../../events/event.ts';

export type OpenedSession = {
  agent: string;
  session: string;
  file: string;
  project?: string;
  /** Streams from the file: go through it once, before asking for the next session. */
  events: Iterable<Event>;
  /** Complete once the events have been gone through. */
  gaps: Gaps;
};

/** The sessions of one source that `findSessions` found. Most files hold one; a database or a chat history, many. */
export async function* readSessions(source: Source): AsyncGenerator<OpenedSession> {
  const format = formatNamed(source.format);
  for await (const saved of format.sessions(source)) {
    const gaps = { skippedRecords: 0, impliedCalls: 0 };
    yield {
      agent: format.agent,
      session: saved.id ?? source.id ?? basename(source.path).replace(/(?:\.(?:traj|jsonl?|md|zst))+$/, ''),
      file: source.path,
      project: saved.project ?? source.project,
      events: saved.events(gaps),
      gaps,
    };
  }
}
