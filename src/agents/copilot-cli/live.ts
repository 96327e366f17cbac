import { existsSync } from 'node:fs';
import { type Env, hostFrom } from '../../base/system/host.ts';
import { shortId } from '../../base/text/hash.ts';
import { asString, asText, type JsonObject } from '../../base/text/json.ts';
import type { Action, Opening, Response } from '../../events/response.ts';
import type { HookCall, LiveAgent } from '../live/dialect.ts';
import { agentPid, agentProcess } from '../live/process.ts';
import { timeOf } from '../saved/format.ts';
import { HALTING_TOOL, STAND_IN } from './halt.ts';
import { afterCall, beforeCall, type Firing, missedResults } from './live-calls.ts';
import { closingWords, hasSubagentAtWork, isStopReason, readTranscript } from './live-log.ts';
import { whoseHook } from './live-session.ts';
import { hookFile, logOf, PROJECT_HOOK_VARIABLE } from './places.ts';
import { typedPart } from './records.ts';

type Reading = Pick<HookCall, 'signal' | 'complete' | 'reply'> & {
  point?: Opening['point'];
  can?: Action[];
  /** What an answer can do besides, except in a headless run. */
  onTerminal?: Action[];
};

function readHook(payload: JsonObject, env: Env, parentPid: number): HookCall | undefined {
  const cwd = asString(payload.cwd);
  // VS Code reads the same hook files, and is another agent. Its payloads have the time as text.
  const at = typeof payload.timestamp === 'number' ? timeOf(payload.timestamp) : undefined;
  if (!cwd || !at) return undefined;
  const host = hostFrom(env, cwd);
  // Copilot runs the user's hooks and the project's, and without ids every call would count twice.
  if (env[PROJECT_HOOK_VARIABLE] && existsSync(hookFile(host))) return undefined;
  const { session, lane } = whoseHook(host, payload);
  if (!session) return undefined;
  const log = logOf(host, session);
  const reading = readEvent(payload, { cwd, log, at, lane });
  if (!reading) return undefined;
  const { point = 'other', can = [], onTerminal = [], ...rest } = reading;
  return {
    ...rest,
    session,
    cwd,
    transcript: log,
    pid: agentPid(parentPid),
    events: [],
    opening: { point, can, lane },
    // The hooks after a reply's calls run side by side, and each would journal the same words.
    catchUp: point !== 'after-call',
    inspect() {
      const headless = isHeadless(parentPid);
      return { headless, can: headless === false ? [...onTerminal, ...can] : can };
    },
  };
}

function isHeadless(parentPid: number): boolean | undefined {
  const agent = agentProcess(parentPid);
  const mode = agent?.args.find((arg) => /^(?:-[pi]|--(?:prompt|interactive|acp))(?:=|$)/.test(arg));
  return mode ? /^(?:-p|--prompt)/.test(mode) : agent && !agent.hasTerminal;
}

/** A payload does not name its event, so its fields must tell. */
function readEvent(payload: JsonObject, firing: Firing): Reading | undefined {
  if ('toolResult' in payload || 'error' in payload)
    return { ...afterCall(payload, firing), point: 'after-call', can: ['nudge', 'inform'] };
  if ('toolName' in payload) {
    const can: Action[] = payload.toolName === HALTING_TOOL ? ['deny', 'halt'] : ['deny'];
    return { ...beforeCall(payload, firing), point: 'before-call', can, onTerminal: ['ask'] };
  }
  if ('prompt' in payload) return readPrompt(asText(payload.prompt), firing);
  if ('stopReason' in payload) return readStop(payload, firing);
  if ('source' in payload) return { signal: 'start' };
  if (!('reason' in payload)) return undefined;
  // A headless run reports its end after every turn, even while it waits for a subagent.
  return payload.reason === 'complete' && hasSubagentAtWork(firing.log) ? undefined : { signal: 'end' };
}

function readPrompt(prompt: string, firing: Firing): Reading | undefined {
  const { log, at, lane } = firing;
  const text = typedPart(prompt);
  if (lane || !text || isStopReason(log, text, at)) return undefined;
  return {
    point: 'prompt',
    can: ['hold-prompt', 'rewrite-prompt', 'nudge', 'inform'],
    complete: (known) => [...missedResults(known, firing), { type: 'prompt', id: `${at}#${shortId(text)}`, text }],
  };
}

function readStop({ response, agentName, stop_hook_active }: JsonObject, firing: Firing): Reading | undefined {
  const { log, at, lane } = firing;
  // A subagent fires both stop hooks. The one that is for subagents alone has its name and its words.
  if (Boolean(lane) !== Boolean(agentName)) return undefined;
  const { text, isSummary } = lane ? { text: asText(response), isSummary: false } : closingWords(log, at);
  const sendBack: Action[] = stop_hook_active === true ? [] : ['send-back'];
  return {
    point: 'turn-end',
    // A headless run exits once the model has declared its task complete.
    ...(isSummary ? { can: ['inform'], onTerminal: sendBack } : { can: [...sendBack, 'inform'] }),
    complete: (known) => [...missedResults(known, firing), { type: 'turn-end', lane, text }],
  };
}

/** Copilot shows the user a hook's progress lines, and never sends them to the model. */
function answer({ action, toAgent, toUser }: Response): JsonObject[] {
  const shown = toUser ? [{ type: 'progress', message: toUser }] : [];
  switch (action) {
    case 'nudge':
      return [...shown, { additionalContext: toAgent }];
    case 'ask':
      return [{ permissionDecision: 'ask', permissionDecisionReason: toUser, additionalContext: toAgent }];
    case 'deny':
      return [...shown, { permissionDecision: 'deny', permissionDecisionReason: toAgent }];
    case 'halt':
      return [...shown, { modifiedArgs: STAND_IN }];
    case 'send-back':
      return [...shown, { decision: 'block', reason: toAgent }];
    case 'hold-prompt':
      return [{ decision: 'block', reason: toUser }];
    case 'rewrite-prompt':
      return [...shown, { modifiedPrompt: toAgent }];
    default:
      return shown;
  }
}

export const copilotLive: LiveAgent = { readHook, answer, readTranscript };
