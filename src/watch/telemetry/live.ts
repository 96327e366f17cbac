import { join } from 'node:path';
import { logFault } from '../../base/system/faults.ts';
import { takeLock } from '../../base/system/lock.ts';
import { isLive } from '../../events/settings/settings.ts';
import type { JournalFile } from '../../store/journal/journal.ts';
import type { Workspace } from '../../store/settings/load.ts';
import { headerIn, Replay } from '../replay.ts';
import { enrol, enrolledJournals, isDue, isQuiet, readCursor, writeCursor } from './cursor.ts';
import { destinationOf } from './destination.ts';
import { Exporter } from './sdk.ts';
import { type Items, SessionTrace } from './trace.ts';

const LOCK = { waitMs: 45_000, staleMs: 10 * 60_000 };

/** Sends what is new in this journal, and whatever the project's other sessions still owe. */
export async function exportLive(where: Workspace, journal: string): Promise<void> {
  const { host, project, settings } = where;
  if (!isLive(settings.telemetry)) return;
  let destination: ReturnType<typeof destinationOf> | undefined;
  try {
    destination = destinationOf(settings.telemetry, host.env);
  } finally {
    // A wrong setting only delays a session's export. One that was switched off is not sent later.
    if (!destination?.off) enrol(journal);
  }
  if (destination.off) return;
  const release = takeLock(join(project.stateDir, 'telemetry.lock'), LOCK);
  if (!release) return;
  try {
    const exporter = new Exporter(destination);
    for (const file of enrolledJournals(project)) {
      // One damaged session must not hold back the others.
      await exportJournal(where, file, exporter).catch((error) => logFault(host, 'telemetry', error));
    }
    for (const problem of exporter.problems.values())
      logFault(host, 'telemetry', `${problem} What it missed is sent later.`);
    for (const rejection of exporter.rejections) logFault(host, 'telemetry', rejection);
  } finally {
    release();
  }
}

async function exportJournal(where: Workspace, file: JournalFile, exporter: Exporter): Promise<void> {
  const cursor = readCursor(file.path);
  if (!isDue(file, cursor) || exporter.isDead) return;
  const { traces, logs, over } = itemsOf(where, file);
  const isNew = ({ key }: { key: string }): boolean => !cursor.sent.has(key);
  const arrived = await exporter.send({ traces: traces.filter(isNew), logs: logs.filter(isNew) }, (keys) => {
    for (const key of keys) cursor.sent.add(key);
    writeCursor(file.path, cursor);
  });
  writeCursor(file.path, { ...cursor, failed: !arrived, ...(arrived && { bytes: file.size, closed: over }) });
}

function itemsOf({ host, project, settings }: Workspace, file: JournalFile): Items & { over: boolean } {
  const header = headerIn(file.path);
  const about = { agent: file.agent, session: header?.session ?? file.name, project: project.root };
  const trace = new SessionTrace({
    ...about,
    origin: project.root,
    startedAt: header?.startedAt ?? Math.floor(file.modifiedAt),
    inheritedSteps: header?.parent && header.parent.step - 1,
    saved: false,
    content: Boolean(settings.telemetry?.content),
  });
  const faults: unknown[] = [];
  const onFault = (error: unknown): void => void faults.push(error);
  const replay = new Replay(file, { settings, root: project.root, onMoment: trace.addMoment, onFault });
  let ended = false;
  for (const record of replay.readOn()) {
    if (record.type === 'idle') ended = record.reason === 'end';
    else if (record.type === 'prompt' || record.type === 'call') ended = false;
    try {
      trace.addRecord(record);
    } catch (error) {
      onFault(error);
    }
  }
  if (faults.length) logFault(host, 'telemetry', faults[0]);
  const over = ended || isQuiet(file);
  return { ...trace.items(replay.report(), over), over };
}
