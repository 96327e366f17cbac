import { readSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { HookCall } from '../../agents/live/dialect.ts';
import { agentNamed } from '../../agents/registry.ts';
import { codeOf } from '../../base/system/errors.ts';
import { logFault } from '../../base/system/faults.ts';
import { readIfExists } from '../../base/system/files.ts';
import { type Host, hostFrom } from '../../base/system/host.ts';
import { findProject, type Project } from '../../base/system/project.ts';
import { isObject, parseJson } from '../../base/text/json.ts';
import { legible } from '../../base/text/names.ts';
import { withoutMark } from '../../base/text/plain.ts';
import { loadSettings } from '../../store/settings/load.ts';
import { judgeAfterHook } from '../../watch/judge/after-hook.ts';
import { LiveSession } from '../../watch/live.ts';
import { notifyAfterHook } from '../../watch/notify/after-hook.ts';
import { isPaused } from '../../watch/pause.ts';
import { telemetryAfterHook } from '../../watch/telemetry/after-hook.ts';
import { scheduleTidying } from '../../watch/tidy-schedule.ts';

const MAX_PAYLOAD_BYTES = 128 * 1024 * 1024;

/**
 * Answers one hook. Whatever goes wrong, it prints nothing, logs the fault and lets the agent go on.
 * Returns a name for the path that it took through the code, for the launcher's compile cache.
 */
export async function runHook(agentName: string): Promise<string> {
  const host = hostFrom(process.env, '.');
  try {
    const text = readStdin();
    // Set for the agents that we start ourselves, such as a judge.
    if (host.env.STOPDIGGING_OFF) return 'off';
    const agent = await agentNamed(agentName)?.live?.();
    if (!agent) throw new Error(`no agent is called "${agentName}"`);
    const payload = parseJson(withoutMark(text));
    if (!isObject(payload))
      throw new Error(
        text.trim() ? `the payload is not whole JSON (${text.length} characters)` : 'the payload is empty',
      );
    const call = agent.readHook(payload, host.env);
    if (!call) return 'ignored';
    const project = projectOf(host, call);
    if (isPaused(project)) return 'paused';

    const { settings, problems } = await loadSettings(host, project).catch((error) => {
      logFault(host, 'settings', error);
      return loadSettings(host);
    });
    if (problems.length && call.opening.point === 'prompt') logFault(host, 'settings', problems.join('; '));
    const live = new LiveSession({
      host: { ...host, cwd: call.cwd },
      project,
      settings,
      agentName,
      agent,
      call,
    });
    const response = await live.handle();
    if (response) writeStdout(JSON.stringify(agent.answer(response, payload, call), wellFormed));
    if (live.follower.failure) return 'fault';
    if (call.signal === 'start' || call.opening.point === 'turn-end') scheduleTidying(host, project);
    const done = {
      host,
      project,
      settings,
      agent: agentName,
      call,
      journal: live.journal,
      state: live.follower.state.engine,
      response,
    };
    for (const afterHook of [notifyAfterHook, judgeAfterHook, telemetryAfterHook]) {
      try {
        await afterHook(done);
      } catch (error) {
        logFault(host, `${agentName} hook`, error);
      }
    }
    const last = call.events.findLast((event) => event.type === 'call');
    const ended = call.events.findLast((event) => event.type === 'result');
    return [agentName, call.opening.point, last?.tool.kind, last?.shell?.effect, ended?.outcome?.verdict].join();
  } catch (error) {
    logFault(host, `${agentName} hook`, error);
    return 'fault';
  }
}

/** A strict parser would refuse the whole answer over one lone surrogate, and a hold with it. */
const wellFormed = (_key: string, value: unknown): unknown => (typeof value === 'string' ? legible(value) : value);

/** Where the agent was started, whatever folder it has moved to, unless that is a git worktree of its own. */
function projectOf(host: Host, { cwd, startDir = cwd }: HookCall): Project {
  const current = findProject(host, cwd);
  if (startDir === cwd) return current;
  const dotGit = join(current.root, '.git');
  const isWorktree =
    statSync(dotGit, { throwIfNoEntry: false })?.isFile() && /[\\/]worktrees[\\/]/.test(readIfExists(dotGit) ?? '');
  return isWorktree ? current : findProject(host, startDir);
}

/** Both pipes may be non-blocking. Node's own streams would handle that, and take milliseconds to load. */
function patiently(move: () => number): number {
  for (;;) {
    try {
      return move();
    } catch (error) {
      if (codeOf(error) === 'EOF') return 0;
      if (codeOf(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function readStdin(): string {
  let buffer = Buffer.allocUnsafe(64 * 1024);
  for (let length = 0; ; ) {
    if (length === buffer.length) {
      if (length >= MAX_PAYLOAD_BYTES) throw new Error(`the payload is over ${MAX_PAYLOAD_BYTES >> 20} MB`);
      const larger = Buffer.allocUnsafe(Math.min(length * 8, MAX_PAYLOAD_BYTES));
      buffer.copy(larger);
      buffer = larger;
    }
    const read = patiently(() => readSync(0, buffer, length, buffer.length - length, null));
    if (read === 0) return buffer.toString('utf8', 0, length);
    length += read;
  }
}

function writeStdout(text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) written += patiently(() => writeSync(1, bytes, written));
}
