// The work of one hook, in the resident and in a fresh process alike. Whatever goes wrong, it logs the fault, answers
// nothing and lets the agent go on.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { HookCall, LiveAgent } from '../../agents/live/dialect.ts';
import { agentPid, sharedProcess } from '../../agents/live/process.ts';
import { agentNamed } from '../../agents/registry.ts';
import { logFault } from '../../base/system/faults.ts';
import { readIfExists } from '../../base/system/files.ts';
import { type Host, hostFrom } from '../../base/system/host.ts';
import { findProject, type Project } from '../../base/system/project.ts';
import { type HookRequest, MAX_PAYLOAD_MEGABYTES } from '../../base/system/resident/request.ts';
import { fingerprint } from '../../base/text/hash.ts';
import { isObject, type JsonObject, parseJson } from '../../base/text/json.ts';
import { legible } from '../../base/text/names.ts';
import { withoutMark } from '../../base/text/plain.ts';
import { type LoadedSettings, loadSettings } from '../../store/settings/load.ts';
import type { HeldSessions } from '../../watch/held-sessions.ts';
import { judgeAfterHook } from '../../watch/judge/after-hook.ts';
import { LiveSession } from '../../watch/live.ts';
import { notifyAfterHook } from '../../watch/notify/after-hook.ts';
import { isPaused } from '../../watch/pause.ts';
import { telemetryAfterHook } from '../../watch/telemetry/after-hook.ts';
import { scheduleTidying } from '../../watch/tidy-schedule.ts';
import { isFirstSessionOf } from './switched-off.ts';

/** A request that has been understood. */
export type Hook = {
  request: HookRequest;
  host: Host;
  project: Project;
  /** Where the session began. It differs from `project` while the agent is in a worktree. */
  start: Project;
  agent: LiveAgent;
  payload: JsonObject;
  call: HookCall;
};

/** Nothing where there is no work to do. */
export async function readRequest(request: HookRequest): Promise<Hook | undefined> {
  const { STOPDIGGING_OFF: isOff, ...env } = request.env;
  const host = hostFrom(env, '.');
  try {
    const described = agentNamed(request.agent);
    // Set for the agents that we start ourselves, such as a judge.
    const shared = isOff ? sharedProcess(request.parentPid, described?.sharedProcessFlag) : undefined;
    if (isOff && !shared) return undefined;
    const agent = await described?.live?.();
    if (!agent) throw new Error(`no agent is called "${request.agent}"`);
    const payload = parsePayload(request.payload);
    const call = agent.readHook(payload, host.env, request.parentPid);
    if (!call || (shared && isFirstSessionOf(host, shared, call.session))) return undefined;
    const { project, start } = projectsOf(host, call);
    if (isPaused(project) || isPaused(start)) return undefined;
    // An agent's process can change only between turns, and finding it may take a run of `ps`.
    if (call.signal === 'start' || call.opening.point === 'prompt') call.pid ??= agentPid(request.parentPid);
    return { request, host, project, start, agent, payload, call };
  } catch (error) {
    logFault(host, `${request.agent} hook`, error);
    return undefined;
  }
}

function parsePayload(text: string): JsonObject {
  if (Buffer.byteLength(text) > MAX_PAYLOAD_MEGABYTES * 2 ** 20)
    throw new Error(`the payload is over ${MAX_PAYLOAD_MEGABYTES} MB`);
  const payload = parseJson(withoutMark(text));
  if (isObject(payload)) return payload;
  throw new Error(text.trim() ? `the payload is not whole JSON (${text.length} characters)` : 'the payload is empty');
}

/** The text that the agent expects on stdout. */
export async function answerHook(hook: Hook, held?: HeldSessions): Promise<string> {
  const { request, host, project, agent, payload, call } = hook;
  const onFault = (error: unknown): void => logFault(host, `${request.agent} hook`, error);
  let answer = '';
  try {
    const { settings, problems } = settingsOf(host, project);
    if (problems.length && call.opening.point === 'prompt') logFault(host, 'settings', problems.join('; '));
    const live = new LiveSession({
      host: { ...host, cwd: call.cwd },
      project,
      start: hook.start,
      settings,
      agentName: request.agent,
      agent,
      call,
      held,
      // The id is a process's, which is used again in the end.
      firing: { mark: fingerprint(request.id + request.payload.slice(0, 2000).trim()), isRetry: request.isRetry },
    });
    const response = await live.handle();
    const lines = response ? [agent.answer(response, payload, call)].flat() : [];
    answer = lines.map((line) => JSON.stringify(line, wellFormed)).join('\n');
    if (live.follower.failure) return answer;
    if (call.signal === 'start' || call.opening.point === 'turn-end') scheduleTidying(host, project);
    const { journal, startedAt, follower } = live;
    const state = follower.state.engine;
    const done = { host, project, settings, agent: request.agent, call, journal, startedAt, state, response };
    for (const afterHook of [notifyAfterHook, judgeAfterHook, telemetryAfterHook]) {
      try {
        await afterHook(done);
      } catch (error) {
        onFault(error);
      }
    }
  } catch (error) {
    onFault(error);
  }
  return answer;
}

/** A state folder that cannot be read hides the project's approvals, but not the user's own settings. */
function settingsOf(host: Host, project: Project): LoadedSettings {
  try {
    return loadSettings(host, project);
  } catch (error) {
    logFault(host, 'settings', error);
    return loadSettings(host);
  }
}

/** A strict parser would refuse the whole answer over one lone surrogate, and a hold with it. */
const wellFormed = (_key: string, value: unknown): unknown => (typeof value === 'string' ? legible(value) : value);

/** Where the agent was started, whatever folder it has moved to, unless that is a git worktree of its own. */
function projectsOf(host: Host, { cwd, startDir = cwd }: HookCall): Pick<Hook, 'project' | 'start'> {
  const start = findProject(host, startDir);
  const current = startDir === cwd ? start : findProject(host, cwd);
  const dotGit = join(current.root, '.git');
  const isWorktree =
    current.root !== start.root &&
    statSync(dotGit, { throwIfNoEntry: false })?.isFile() &&
    /[\\/]worktrees[\\/]/.test(readIfExists(dotGit) ?? '');
  return { project: isWorktree ? current : start, start };
}
