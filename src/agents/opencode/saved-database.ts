import { chmodSync, constants, copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Database } from 'node-sqlite3-wasm';
import { distPath } from '../../base/system/assets.ts';
import { WINDOWS } from '../../base/system/platform.ts';
import { asObject, asString, asText, isObject, type JsonObject, parseJson } from '../../base/text/json.ts';
import { stampOf } from '../saved/bytes.ts';
import { type Gaps, type Identity, type SavedSession, timeOf } from '../saved/format.ts';
import { withLanes } from '../saved/recorder.ts';
import { type Message, messageEvents, secondEngineMessage } from './saved-messages.ts';

const COPY_ATTEMPTS = 3;

/** This SQLite cannot share OpenCode's locks, so opening the database in place could damage it. */
function copyDatabase(path: string, copy: string): void {
  for (let attempt = 0; attempt < COPY_ATTEMPTS; attempt++) {
    const before = stampOf(path);
    for (const suffix of ['', '-wal']) {
      rmSync(copy + suffix, { force: true });
      if (!existsSync(path + suffix)) continue;
      copyFileSync(path + suffix, copy + suffix, constants.COPYFILE_FICLONE);
      chmodSync(copy + suffix, 0o600);
    }
    // Otherwise the log was folded into the database between the two copies.
    if (stampOf(path) === before) return;
  }
  throw new Error('OpenCode kept changing it; try again when it is idle');
}

function* rowsOf(database: Database, sql: string, ...values: string[]): Generator<JsonObject> {
  const statement = database.prepare(sql);
  try {
    yield* statement.iterate(values);
  } finally {
    if (database.isOpen) statement.finalize();
  }
}

function* recordsIn(rows: Iterable<JsonObject>, gaps: Gaps): Generator<JsonObject> {
  for (const { data, ...columns } of rows) {
    const record = parseJson(asText(data));
    if (isObject(record)) yield { ...record, ...columns };
    else gaps.skippedRecords++;
  }
}

function* messagesOf(database: Database, session: string, gaps: Gaps): Generator<Message> {
  const messages = rowsOf(
    database,
    'SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id',
    session,
  );
  for (const info of recordsIn(messages, gaps)) {
    const parts = rowsOf(database, 'SELECT id, data FROM part WHERE message_id = ? ORDER BY id', asText(info.id));
    yield { info, parts: [...recordsIn(parts, gaps)] };
  }
  // A session that the first engine ran can be mirrored here.
  if (database.get('SELECT 1 FROM message WHERE session_id = ?', session)) return;
  if (!database.get("SELECT 1 FROM sqlite_master WHERE name = 'session_message'")) return;
  const rows = rowsOf(
    database,
    'SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY time_created, id',
    session,
  );
  for (const row of recordsIn(rows, gaps)) yield secondEngineMessage(row);
}

function* sessionsIn(database: Database): Generator<SavedSession> {
  const rows = database.all('SELECT id, parent_id, directory, time_created FROM session ORDER BY time_created, id');
  const ids = new Set(rows.map((row) => asObject(row).id));
  const children = new Map<string | undefined, Identity[]>();
  for (const { id, parent_id, directory, time_created } of rows.map(asObject)) {
    const parent = ids.has(parent_id) ? asString(parent_id) : undefined;
    const siblings = children.get(parent) ?? [];
    siblings.push({ id: asText(id), parent, project: asString(directory), startedAt: timeOf(time_created) });
    children.set(parent, siblings);
  }
  const descendants = ({ id }: Identity): Identity[] =>
    (children.get(id) ?? []).flatMap((child) => [child, ...descendants(child)]);
  for (const session of children.get(undefined) ?? []) {
    yield {
      ...session,
      events(gaps) {
        const read = (one: Identity) => messageEvents(messagesOf(database, one.id ?? '', gaps), one, gaps);
        return withLanes(read(session), descendants(session), read);
      },
    };
  }
}

export function* databaseSessions(path: string): Generator<SavedSession> {
  const sqlite = createRequire(import.meta.url)(distPath('sqlite/sqlite.cjs')) as { Database: typeof Database };
  const folder = mkdtempSync(join(tmpdir(), 'stopdigging-'));
  const discard = (): void => rmSync(folder, { recursive: true, force: true });
  let database: Database | undefined;
  try {
    copyDatabase(path, join(folder, 'copy.db'));
    database = new sqlite.Database(join(folder, 'copy.db'), { fileMustExist: true });
    // With the file to itself it needs no shared memory to read the log.
    database.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = OFF; SELECT count(*) FROM sqlite_master');
    // An open file outlives its name, so that even a killed scan leaves no copy of the conversations behind.
    if (!WINDOWS) discard();
    yield* sessionsIn(database);
  } finally {
    database?.close();
    discard();
  }
}
