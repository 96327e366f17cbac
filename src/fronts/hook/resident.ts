// The process that answers one project's hooks. Run as: resident.js FOLDER SESSION [AGENT_PID]
import { chmodSync, existsSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { distPath } from '../../base/system/assets.ts';
import { lookAt } from '../../base/system/files.ts';
import { isAlive } from '../../base/system/lock.ts';
import { residentIn, SOCKET } from '../../base/system/resident/address.ts';
import { decodeRequest, type HookRequest } from '../../base/system/resident/request.ts';
import { HeldSessions } from '../../watch/held-sessions.ts';
import { answerHook, readRequest } from './handle.ts';
import { readPayload } from './payload.ts';

const CHECK_MS = 1000;
const IDLE_MS = 15 * 60_000;
/** Only a huge payload takes it past this, and a new process gives the memory back. */
const MAX_BYTES = 400 * 2 ** 20;

const [dir = '', firstSession = '', firstPid] = process.argv.slice(2);
/** The sessions that have not ended, with their agent's process where that is known. */
const agents = new Map([[firstSession, Number(firstPid) || undefined]]);
const held = new HeldSessions();
let lastHeard = Date.now();
/** One hook at a time: the work is synchronous but for a few loads, and assumes that no other hook shares its process. */
let queue = Promise.resolve();

function installedCopy(): string {
  const { ino, ctimeMs } = lookAt(distPath('resident.js')) ?? {};
  return `${ino} ${ctimeMs}`;
}
const startedFrom = installedCopy();

/** Not once another has taken its place, or its own code has been upgraded or removed. */
const isInOffice = (): boolean =>
  residentIn(dir).pid === process.pid && existsSync(SOCKET) && installedCopy() === startedFrom;

/** Nothing where the hook is for a fresh process to answer. */
async function answer(request: HookRequest): Promise<string | undefined> {
  if (!isInOffice()) return undefined;
  const hook = await readRequest(request);
  if (!hook) return '';
  if (hook.project.root !== residentIn(dir).root) return undefined;
  lastHeard = Date.now();
  if (hook.call.signal === 'end') agents.delete(hook.call.session);
  else agents.set(hook.call.session, hook.call.pid ?? agents.get(hook.call.session));
  return answerHook(hook, held);
}

async function serve(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
  const request = decodeRequest(await readPayload(incoming));
  queue = queue.then(async () => {
    const text = request && (await answer(request));
    const headers = { 'Content-Length': Buffer.byteLength(text ?? ''), Connection: 'close' };
    outgoing.writeHead(text === undefined ? 421 : 200, headers).end(text);
  });
}

function isWanted(): boolean {
  for (const [session, pid] of agents) if (pid && !isAlive(pid)) agents.delete(session);
  return agents.size > 0 && Date.now() - lastHeard < IDLE_MS && process.memoryUsage.rss() < MAX_BYTES && isInOffice();
}

function leave(): void {
  queue = queue.then(() => {
    if (residentIn(dir).pid === process.pid) rmSync(dir, { recursive: true, force: true });
    process.exit(0);
  });
}

// A request that breaks off is its client's to repeat.
const server = createServer((incoming, outgoing) => serve(incoming, outgoing).catch(() => outgoing.destroy()));
// The path to a socket must be short, so it is given from the folder, where this process was started.
server.listen({ path: SOCKET, backlog: 1024 }, () => chmodSync(SOCKET, 0o600));
setInterval(() => isWanted() || leave(), CHECK_MS);
process.on('SIGTERM', leave);
