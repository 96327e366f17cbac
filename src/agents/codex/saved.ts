import { dirname, join } from 'node:path';
import { listIfExists } from '../../base/system/files.ts';
import { asObject, asString, textOfBlocks } from '../../base/text/json.ts';
import type { Event } from '../../events/event.ts';
import { chunksOf, recordsOf } from '../saved/bytes.ts';
import { between } from '../saved/chat.ts';
import { type Gaps, type Identity, type SavedFile, type SavedFormat, timeOf } from '../saved/format.ts';
import type { Glimpse } from '../saved/glimpse.ts';
import { Recorder, withLanes } from '../saved/recorder.ts';
import { parseRecord, RolloutReader } from './saved-rollout.ts';

function identify({ firstRecord: first, records }: Glimpse): Identity | undefined {
  const startedAt = timeOf(first.timestamp);
  const payload = asObject(first.payload);
  if (first.type === 'session_meta') {
    const spawn = asObject(asObject(asObject(payload.source).subagent).thread_spawn);
    const parent = asString(payload.parent_thread_id ?? spawn.parent_thread_id);
    return { id: asString(payload.id), project: asString(payload.cwd), parent, startedAt };
  }
  // An excerpt, without the header.
  if (['response_item', 'event_msg', 'turn_context'].includes(first.type as string) && first.payload)
    return { project: asString(payload.cwd), startedAt };
  if (typeof first.id !== 'string' || !startedAt || !('instructions' in first)) return undefined;
  // The oldest rollouts name their folder only in a message to the model.
  for (const { role, content } of records) {
    if (role === 'user') return { id: first.id, project: between(textOfBlocks(content), '<cwd>', '</cwd>'), startedAt };
  }
  return { id: first.id, startedAt };
}

function eventsOf(file: SavedFile, gaps: Gaps, parentIsRead = false): Iterable<Event> {
  const recorder = new Recorder(gaps);
  const reader = new RolloutReader(recorder, file, parentIsRead);
  return recorder.play(
    recordsOf(chunksOf(file.path), gaps, parseRecord),
    (record) => reader.read(record),
    () => reader.finish(),
  );
}

const codexFormat: SavedFormat = {
  name: 'codex',
  knownBy: 'first-record',
  copiesPast: true,
  identify,
  sessions: (source) => [
    { events: (gaps) => withLanes(eventsOf(source, gaps), source.lanes, (lane) => eventsOf(lane, gaps, true)) },
  ],
  stores: ({ env, home }) =>
    ['sessions', 'archived_sessions'].map((name) => join(env.CODEX_HOME || join(home, '.codex'), name)),
  relatives: ({ path }) =>
    listIfExists(dirname(path))
      .filter((name) => name.startsWith('rollout-'))
      .map((name) => join(dirname(path), name)),
};

export const FORMATS: SavedFormat[] = [codexFormat];
