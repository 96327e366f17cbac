import { basename, dirname, join } from 'node:path';
import { listIfExists } from '../../base/system/files.ts';
import { asString, asText, isObject } from '../../base/text/json.ts';
import type { Event } from '../../events/event.ts';
import { chunksOf, recordsOf } from '../saved/bytes.ts';
import { type Gaps, type Identity, type SavedFile, type SavedFormat, timeOf } from '../saved/format.ts';
import type { Glimpse } from '../saved/glimpse.ts';
import { Recorder, withLanes } from '../saved/recorder.ts';
import { isBookkeeping, parseRow } from './saved-line.ts';
import { RowReader } from './saved-rows.ts';

const SESSION_FILE = /^([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl$/;

function identify({ records, path }: Glimpse): Identity | undefined {
  // A resumed session can begin with rows that still have the old id. Claude Code itself goes by the file's name.
  const named = SESSION_FILE.exec(basename(path))?.[1];
  let identity: Identity | undefined;
  for (const row of records) {
    const id = asString(row.sessionId ?? row.session_id);
    const speaks = (row.type === 'user' || row.type === 'assistant') && isObject(row.message);
    // A session that was closed before its first prompt has only bookkeeping.
    // A workflow's journal names the session too, in rows about its subagents.
    const kept = isBookkeeping(asText(row.type)) && !row.agentId && (row.sessionId || row.leafUuid || row.snapshot);
    if (!speaks && !kept && !(id && row.uuid && row.cwd)) continue;
    identity = { id: named ?? id ?? identity?.id, project: identity?.project ?? asString(row.cwd) };
    if (!speaks) continue;
    const subagent = row.isSidechain === true && asString(row.agentId);
    return { ...identity, startedAt: timeOf(row.timestamp), ...(subagent && { id: subagent, parent: id }) };
  }
  return identity;
}

function eventsOf(file: SavedFile, gaps: Gaps): Iterable<Event> {
  const recorder = new Recorder(gaps);
  const reader = new RowReader(recorder);
  return recorder.play(
    recordsOf(chunksOf(file.path), gaps, parseRow),
    (row) => reader.read(row),
    () => reader.finish(),
  );
}

const claudeCodeFormat: SavedFormat = {
  name: 'claude-code',
  knownBy: 'records',
  copiesPast: true,
  identify,
  sessions: (source) => [
    { events: (gaps) => withLanes(eventsOf(source, gaps), source.lanes, (lane) => eventsOf(lane, gaps)) },
  ],
  stores({ env, home }) {
    const roots = env.CLAUDE_CONFIG_DIR
      ? [env.CLAUDE_CONFIG_DIR]
      : [join(home, '.claude'), join(env.XDG_CONFIG_HOME || join(home, '.config'), 'claude')];
    return roots.map((root) => join(root, 'projects'));
  },
  storedAs: /(?<![\\/]journal)\.jsonl$/,
  relatives({ path }) {
    const folder = dirname(path);
    // Before 2.1, a subagent's file lay beside its parent's.
    const beside = listIfExists(folder).filter((name) => /^agent-.*\.jsonl$/.test(name));
    return [join(basename(path, '.jsonl'), 'subagents'), ...beside].map((name) => join(folder, name));
  },
};

export const FORMATS: SavedFormat[] = [claudeCodeFormat];
