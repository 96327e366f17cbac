import type { Env } from '../../base/system/host.ts';
import { fingerprint, shortId } from '../../base/text/hash.ts';
import { asObject, asString, asText, type JsonObject, textOfBlocks } from '../../base/text/json.ts';
import type { CallEvent, Event, ResultEvent } from '../../events/event.ts';
import type { Action, Opening, Response } from '../../events/response.ts';
import { editedPaths, type Tool } from '../../events/tool.ts';
import type { HookCall, Known, LiveAgent } from '../live/dialect.ts';
import { agentProcess } from '../live/process.ts';
import { closingWords, findCall, readTranscript } from './live-log.ts';
import { awaitRewoundLog } from './live-resume.ts';
import { contentsOf, readStatus, toTool, typedPart } from './tools.ts';

type Place = { session: string; cwd: string; transcript?: string };
type Reading = Partial<Omit<HookCall, 'opening'>> & Partial<Opening>;

function readHook(payload: JsonObject, env: Env, parentPid: number): HookCall | undefined {
  const [session, cwd] = [asString(payload.session_id), asString(payload.cwd)];
  if (!session || !cwd) return undefined;
  const log = asString(payload.transcript_path) || undefined;
  const transcript = log && payload.hook_event_name === 'BeforeAgent' ? awaitRewoundLog(log, session) : log;
  const place = { session, cwd, transcript };
  const reading = readEvent(payload, place);
  if (!reading) return undefined;
  const { point = 'other', can = [], lane, events = [], ...rest } = reading;
  return {
    ...rest,
    ...place,
    events,
    opening: { point, can, lane },
    catchUp: point !== 'other',
    inspect() {
      const headless = isHeadless(env, parentPid);
      // A headless run that is told to ask exits at once, without a word.
      return { headless, can: point === 'before-call' && headless === false ? ['ask', ...can] : can };
    },
  };
}

/** By Gemini CLI's own rule. */
function isHeadless(env: Env, parentPid: number): boolean | undefined {
  const agent = agentProcess(parentPid);
  const mode = agent?.args.find((arg) =>
    /^(?:-[ip]|--(?:prompt|prompt-interactive|acp|experimental-acp))(?:=|$)/.test(arg),
  );
  if (mode) return /^(?:-p|--prompt)(?:=|$)/.test(mode);
  if (env.CI === 'true' || env.GITHUB_ACTIONS === 'true') return true;
  return agent && !agent.hasTerminal;
}

function readEvent(payload: JsonObject, place: Place): Reading | undefined {
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return { signal: 'start' };
    case 'BeforeAgent': {
      const text = typedPart(asText(payload.prompt));
      if (!text) return undefined;
      const id = `${asString(payload.timestamp) ?? Date.now()}#${shortId(text)}`;
      return { events: [{ type: 'prompt', id, text }], point: 'prompt', can: ['hold-prompt', 'nudge', 'inform'] };
    }
    case 'BeforeTool':
      return { ...readCall(payload, place), point: 'before-call', can: ['deny', 'halt'] };
    case 'AfterTool':
      return { ...readCall(payload, place), point: 'after-call', can: ['nudge', 'halt', 'inform'] };
    case 'AfterAgent': {
      const text = closingWords(place.transcript) ?? asText(payload.prompt_response);
      const can: Action[] = payload.stop_hook_active === true ? ['inform'] : ['send-back', 'inform'];
      return { events: [{ type: 'turn-end', text }], point: 'turn-end', can };
    }
    case 'SessionEnd':
      return { signal: 'end' };
  }
  return undefined;
}

function readCall(payload: JsonObject, { session, cwd, transcript }: Place): Reading {
  const [name, input] = [asText(payload.tool_name), asObject(payload.tool_input)];
  const tool = toTool(name, input, cwd);
  const isOver = payload.hook_event_name === 'AfterTool';
  const { ids = [], lane, reply } = findCall(transcript, session, name, input) ?? {};

  function idOf({ open, hasCall }: Known): string {
    // Where the log does not have the call, its two hooks find each other by its arguments.
    const stem = `call-${fingerprint(name + JSON.stringify(input))}-`;
    const started = isOver ? open.find(({ id }) => ids.includes(id) || id.startsWith(stem))?.id : undefined;
    return started ?? ids.find((id) => !hasCall(id)) ?? ids[0] ?? stem + (asString(payload.timestamp) ?? Date.now());
  }

  function complete(known: Known): Event[] {
    const call: CallEvent = { type: 'call', id: idOf(known), lane, name, tool };
    if (!isOver) return [call];
    return [call, { type: 'result', id: call.id, lane, ...resultOf(tool, asObject(payload.tool_response)) }];
  }

  return { lane, complete, reply: () => reply };
}

function resultOf(tool: Tool, { llmContent, returnDisplay, error }: JsonObject): Omit<ResultEvent, 'type' | 'id'> {
  if (error) return readStatus(tool, asText(asObject(error).message), true);
  const text = textOfBlocks(Array.isArray(llmContent) ? llmContent : [llmContent]);
  return { ...readStatus(tool, text, false), contents: contentsOf(returnDisplay, editedPaths(tool)[0]) };
}

function answer({ action, toAgent, toUser }: Response, payload: JsonObject): JsonObject {
  switch (action) {
    case 'nudge': {
      const error = asString(asObject(asObject(payload.tool_response).error).message);
      // Context is dropped after a tool error. Replacing the error with itself and the nudge loses nothing.
      if (error !== undefined) return { decision: 'deny', reason: `${error}\n\n${toAgent}`, systemMessage: toUser };
      const hookSpecificOutput = { hookEventName: payload.hook_event_name, additionalContext: toAgent };
      return { systemMessage: toUser, hookSpecificOutput };
    }
    case 'ask':
      return { decision: 'ask', systemMessage: toUser };
    case 'deny':
    case 'send-back':
      return { decision: 'deny', reason: toAgent, systemMessage: toUser };
    case 'halt':
      return { continue: false, stopReason: toUser };
    case 'hold-prompt':
      return { decision: 'deny', reason: toUser };
    default:
      return { systemMessage: toUser };
  }
}

export const geminiLive: LiveAgent = { readHook, answer, readTranscript };
