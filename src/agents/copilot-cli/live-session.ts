// Whose hook it is. A subagent's names no session: only itself and its parent, which may be a subagent too.
import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { listIfExists } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import { asString, type JsonObject } from '../../base/text/json.ts';
import { latestRecords, waitFor } from '../live/tail.ts';
import { logOf, sessionsDir } from './places.ts';

const MAX_SESSIONS_AT_WORK = 4;
/** For the log to be written. A session that is merely kept somewhere else waits out the second at every hook. */
const WAIT_MS = { forSubagent: 2000, inDoubt: 400 };

const isSession = (host: Host, id: string): boolean => existsSync(dirname(logOf(host, id)));

function changedAt(log: string): number {
  try {
    return statSync(log).mtimeMs;
  } catch {
    return 0;
  }
}

/** A subagent's records are in the log of its session. */
function sessionOf(host: Host, subagent: string, waitMs: number): string | undefined {
  return waitFor(waitMs, () =>
    listIfExists(sessionsDir(host))
      .map((session) => ({ session, at: changedAt(logOf(host, session)) }))
      .filter(({ at }) => at > 0)
      .sort((a, b) => b.at - a.at)
      .slice(0, MAX_SESSIONS_AT_WORK)
      .find(({ session }) => !latestRecords(logOf(host, session), `"agentId":"${subagent}"`).next().done),
  )?.session;
}

export function whoseHook(host: Host, payload: JsonObject): { session?: string; lane?: string } {
  const [own, lane, parent] = [payload.sessionId, payload.agentId, payload.parentAgentId].map(asString);
  if (parent) return { session: isSession(host, parent) ? parent : sessionOf(host, parent, WAIT_MS.forSubagent), lane };
  if (!own || isSession(host, own) || !existsSync(sessionsDir(host))) return { session: own, lane };
  // Up to 1.0.92, a subagent passes for a session, and differs only in having no folder.
  const session = sessionOf(host, own, WAIT_MS.inDoubt);
  return session ? { session, lane: lane ?? own } : { session: own, lane };
}
