import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { listIfExists } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import { asObject, asString, asText, isObject, type JsonObject, parseJson } from '../../base/text/json.ts';
import { chunksOf } from '../saved/bytes.ts';
import { type Gaps, type Identity, type SavedFile, type SavedFormat, type Source, timeOf } from '../saved/format.ts';
import { membersOf } from '../saved/json.ts';
import { withLanes } from '../saved/recorder.ts';
import { exportedMessage, type Message, messageEvents } from './saved-messages.ts';

const isSessionId = (id: unknown): id is string => typeof id === 'string' && /^ses_\w+$/.test(id);

function identityOf({ id, directory, parentID, time }: JsonObject): Identity {
  // Published exports can have a placeholder for every id.
  return {
    id: isSessionId(id) ? id : undefined,
    project: asString(directory),
    parent: isSessionId(parentID) ? parentID : undefined,
    startedAt: timeOf(asObject(time).created),
  };
}

const sessionsWith = (messagesOf: (file: SavedFile, gaps: Gaps) => Iterable<Message>) => (source: Source) => [
  {
    events(gaps: Gaps) {
      const read = (file: SavedFile) => messageEvents(messagesOf(file, gaps), file, gaps);
      return withLanes(read(source), source.lanes, read);
    },
  },
];

function* exportedMessages({ path }: SavedFile, gaps: Gaps): Generator<Message> {
  for (const { key, value } of membersOf(chunksOf(path), gaps)) if (key === 'messages') yield exportedMessage(value);
}

const openCodeExportFormat: SavedFormat = {
  name: 'opencode-export',
  knownBy: 'members',
  copiesPast: true,
  identify(glimpse) {
    const info = asObject(glimpse.member('info'));
    return info.id && isObject(info.time) && (info.projectID || info.title) ? identityOf(info) : undefined;
  },
  sessions: sessionsWith(exportedMessages),
};

function* objectsIn(folder: string, gaps: Gaps): Generator<JsonObject> {
  for (const name of listIfExists(folder).sort()) {
    const value = name.endsWith('.json') ? parseJson(readFileSync(join(folder, name), 'utf8').trim()) : undefined;
    if (isObject(value)) yield { ...value, id: basename(name, '.json') };
    else gaps.skippedRecords++;
  }
}

const messageFolder = ({ path, id = '' }: SavedFile): string => join(dirname(path), '../../message', id);

function* storedMessages(file: SavedFile, gaps: Gaps): Generator<Message> {
  const folder = messageFolder(file);
  for (const info of objectsIn(folder, gaps))
    yield { info, parts: [...objectsIn(join(folder, '../../part', asText(info.id)), gaps)] };
}

const dataFolder = ({ env, home }: Host): string => join(env.XDG_DATA_HOME || join(home, '.local/share'), 'opencode');

/** Other release channels have a database each. */
const databasesIn = (folder: string): string[] =>
  listIfExists(folder).filter((name) => /^opencode(?:-[\w.-]+)?\.db$/.test(name));

/** Before 1.2, each session, message and part was a file of its own under `storage/`. */
const openCodeFilesFormat: SavedFormat = {
  name: 'opencode-files',
  knownBy: 'members',
  copiesPast: true,
  identify(glimpse) {
    if (!isSessionId(glimpse.member('id')) || !glimpse.member('projectID')) return undefined;
    return identityOf(Object.fromEntries([...glimpse.members].map(({ key, value }) => [key, value])));
  },
  sessions: sessionsWith(storedMessages),
  // The first database took these over, and left them lying.
  stores: (host) =>
    host.env.OPENCODE_DB || databasesIn(dataFolder(host)).length > 0 ? [] : [join(dataFolder(host), 'storage/session')],
  dependsOn: (file) => [messageFolder(file)],
};

const SCHEMA_SEARCH_BYTES = 4 << 20;
const PART_TABLE = /CREATE TABLE (?:IF NOT EXISTS )?[`"]?part[`"]? ?\(/;

/** Spares a copy of every other database that a folder holds. The schema of a young database is still in its log. */
function mayHoldSessions(path: string): boolean {
  if (basename(path).startsWith('opencode')) return true;
  return [path, `${path}-wal`].filter(existsSync).some((file) => {
    let text = '';
    for (const chunk of chunksOf(file)) {
      text += chunk.toString('latin1');
      if (text.length > SCHEMA_SEARCH_BYTES) break;
    }
    return PART_TABLE.test(text) && text.includes('session_id');
  });
}

const openCodeDatabaseFormat: SavedFormat = {
  name: 'opencode-database',
  knownBy: 'head',
  copiesPast: true,
  identify: ({ head, path }) => (head.startsWith('SQLite format 3\0') && mayHoldSessions(path) ? {} : undefined),
  async *sessions({ path }) {
    yield* (await import('./saved-database.ts')).databaseSessions(path);
  },
  stores(host) {
    const folder = dataFolder(host);
    const names = host.env.OPENCODE_DB ? [host.env.OPENCODE_DB] : new Set(['opencode.db', ...databasesIn(folder)]);
    return [...names].map((name) => resolve(folder, name));
  },
  dependsOn: ({ path }) => [`${path}-wal`],
};

export const FORMATS: SavedFormat[] = [openCodeExportFormat, openCodeFilesFormat, openCodeDatabaseFormat];
