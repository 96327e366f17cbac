import { existsSync } from 'node:fs';
import { readFrom } from '../../base/system/files.ts';
import type { Env } from '../../base/system/host.ts';
import { shortId } from '../../base/text/hash.ts';
import { asArray, asNumber, asObject, asString, asText, type JsonObject, textOfBlocks } from '../../base/text/json.ts';
import type { CallEvent, Event } from '../../events/event.ts';
import type { Action, Opening, Response } from '../../events/response.ts';
import type { Ending, Gained, HookCall, LiveAgent } from '../live/dialect.ts';
import { catchUp } from '../live/tail.ts';
import { timeOf } from '../saved/format.ts';
import { endingsIn } from './notifications.ts';
import { slashCommands } from './spelling.ts';
import { isHarnessReply, isMachinePrompt, readStatus, tokensOf, toTool } from './tools.ts';

const SPILLED_TAIL_BYTES = 100_000;

type Reading = Pick<HookCall, 'events' | 'signal' | 'declined' | 'catchUp'> & {
  point?: Opening['point'];
  can?: Action[];
};

/** A prompt typed in mid-turn arrives under the running prompt's id, so the text is part of ours. */
const promptStepId = (promptId: string, text: string): string => `${promptId}#${shortId(text)}`;

/** Older versions do not say whether anyone attends, but only how they were started. */
const isHeadless = ({ CLAUDE_CODE_SESSION_ATTENDED: attended, CLAUDE_CODE_ENTRYPOINT: entry = '' }: Env): boolean =>
  attended ? attended === '0' : /^sdk-|github-action$/.test(entry);

/** Other agents also run the hooks in Claude Code's settings. Their payloads add one of these fields. */
const OTHERS_FIELDS = ['timestamp', 'cursor_version', 'hookEventName'];

/** Claude Code may add such a field itself one day, but no other agent names the session in its variable. */
const isAnothers = (payload: JsonObject, env: Env): boolean =>
  env.CLAUDE_CODE_SESSION_ID !== payload.session_id && OTHERS_FIELDS.some((field) => field in payload);

function readHook(payload: JsonObject, env: Env): HookCall | undefined {
  if (isAnothers(payload, env)) return undefined;
  const [session, cwd] = [asString(payload.session_id), asString(payload.cwd)];
  const reading = session && cwd ? readEvent(payload, cwd) : undefined;
  if (!session || !cwd || !reading) return undefined;
  const { point = 'other', can = [], events, ...rest } = reading;
  const lane = asString(payload.agent_id);
  return {
    ...rest,
    session,
    cwd,
    pid: Number(env.CLAUDE_PID) || undefined,
    startDir: env.CLAUDE_PROJECT_DIR,
    transcript: asString(payload.transcript_path),
    events: lane ? events.map((event) => ({ ...event, lane })) : events,
    opening: { point, can, lane, headless: isHeadless(env) },
  };
}

function readEvent(payload: JsonObject, cwd: string): Reading | undefined {
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return payload.source === 'compact' ? { events: [{ type: 'compaction' }] } : { events: [], signal: 'start' };
    case 'UserPromptSubmit': {
      const text = asText(payload.prompt);
      const endings = endingsIn(text, endOf);
      if (endings.length) return { events: endings };
      if (!text || isMachinePrompt(text)) return undefined;
      const id = promptStepId(asString(payload.prompt_id) ?? String(Date.now()), text);
      return {
        events: [{ type: 'prompt', id, text }],
        point: 'prompt',
        can: ['hold-prompt', 'nudge', 'inform'],
        catchUp: true,
      };
    }
    case 'PreToolUse':
      return { events: halves(payload, cwd), point: 'before-call', can: ['ask', 'deny', 'halt'] };
    // These two only record. PostToolBatch answers: a halt is ignored on a failure, and only after the whole batch
    // is it certain that the model reads a nudge before its next call.
    case 'PostToolUse':
      return { events: halves(payload, cwd, (call) => success(call, payload.tool_response)) };
    case 'PostToolUseFailure': {
      const result = readStatus(asText(payload.error), true);
      return {
        events: halves(payload, cwd, () =>
          payload.is_interrupt === true ? { ...result, status: 'interrupted' } : result,
        ),
      };
    }
    case 'PostToolBatch': {
      const calls = asArray(payload.tool_calls).map(asObject);
      const events = calls.flatMap((entry) => halves(entry, cwd, () => readStatus(textOfBlocks(entry.tool_response))));
      // As they happened: the whole batch was sent before any of it was answered.
      events.sort((a, b) => Number(a.type === 'result') - Number(b.type === 'result'));
      return { events, point: 'after-call', can: ['nudge', 'halt', 'inform'], catchUp: true };
    }
    case 'Stop':
    case 'SubagentStop': {
      // Compaction also ends as a subagent, of no type.
      if (payload.hook_event_name === 'SubagentStop' && !payload.agent_type) return undefined;
      // A halt overrules another hook that keeps sending the agent back.
      const can: Action[] = payload.stop_hook_active === true ? ['halt', 'inform'] : ['send-back', 'inform'];
      return {
        events: [{ type: 'turn-end', text: asText(payload.last_assistant_message) }],
        point: 'turn-end',
        can,
        catchUp: true,
      };
    }
    case 'Interrupt':
      return { events: [], signal: 'interrupt', declined: payload.reason === 'permission_denied' };
    case 'SessionEnd':
      return { events: [], signal: 'end' };
  }
  return undefined;
}

function halves(entry: JsonObject, cwd: string, readResult?: (call: CallEvent) => Ending): Event[] {
  const [id, name] = [asString(entry.tool_use_id), asString(entry.tool_name)];
  if (!id || !name) return [];
  const call: CallEvent = { type: 'call', id, name, tool: toTool(name, asObject(entry.tool_input), cwd) };
  return readResult
    ? [call, { type: 'result', id, durationMs: asNumber(entry.duration_ms), ...readResult(call) }]
    : [call];
}

function success({ tool }: CallEvent, value: unknown): Ending {
  const response = asObject(value);
  if (tool.kind === 'edit') {
    const [path, before] = [
      asString(response.filePath),
      response.type === 'create' ? null : asString(response.originalFile),
    ];
    return { status: 'ok', output: '', contents: path ? [{ path, before }] : undefined };
  }
  if (tool.kind !== 'shell')
    return {
      status: 'ok',
      output: asString(asObject(response.file).content) ?? textOfBlocks(response.content ?? value),
    };
  const output = [asString(value), asString(response.stdout), asString(response.stderr), spilledTail(response)]
    .filter(Boolean)
    .join('\n');
  return {
    status: response.backgroundTaskId || tool.wakes ? 'running' : response.interrupted === true ? 'interrupted' : 'ok',
    output,
  };
}

/** A long output reaches the hook without its end, which is where a runner sums up. */
function spilledTail({ persistedOutputPath: path, stdout }: JsonObject): string | undefined {
  return typeof path === 'string' ? endOf(path, Buffer.byteLength(asText(stdout))) : undefined;
}

function endOf(path: string, offset = 0): string | undefined {
  try {
    return existsSync(path) ? readFrom(path, offset, SPILLED_TAIL_BYTES).bytes.toString() : undefined;
  } catch {
    return undefined;
  }
}

function answer({ action, toAgent, toUser }: Response, payload: JsonObject, { opening }: HookCall): JsonObject {
  const specific = (fields: JsonObject): JsonObject => ({
    hookSpecificOutput: { hookEventName: payload.hook_event_name, ...fields },
  });
  const denied = specific({ permissionDecision: 'deny', permissionDecisionReason: toAgent });
  switch (action) {
    case 'nudge':
      return { systemMessage: toUser, ...specific({ additionalContext: toAgent }) };
    case 'ask':
      return specific({ permissionDecision: 'ask', permissionDecisionReason: toUser, additionalContext: toAgent });
    case 'deny':
      return { systemMessage: toUser, ...denied };
    case 'halt':
      return {
        continue: false,
        stopReason: toUser,
        // A headless run prints no stopReason, and a halted call still runs unless it is also denied.
        ...(opening.headless && { systemMessage: toUser }),
        ...(opening.point === 'before-call' && denied),
      };
    case 'send-back':
      return { decision: 'block', reason: toAgent };
    case 'hold-prompt':
      return { decision: 'block', reason: toUser };
    default:
      return { systemMessage: toUser };
  }
}

function readTranscript(path: string, offset: number): Gained {
  return catchUp(path, offset, ['"type":"assistant"'], (row) => {
    if (row.type !== 'assistant' || isHarnessReply(row)) return [];
    const { id, usage, content, stop_reason } = asObject(row.message);
    const at = timeOf(row.timestamp);
    const text = stop_reason === 'end_turn' ? '' : textOfBlocks(content);
    return [
      { type: 'usage', id: asString(id), at, ...tokensOf(asObject(usage)) },
      ...(text ? [{ type: 'message', at, text } as const] : []),
    ];
  });
}

export const claudeCodeLive: LiveAgent = { readHook, answer, readTranscript, spelling: slashCommands };
