import { shortId } from '../../base/text/hash.ts';
import { asObject, asString, asText, type JsonObject, textOfBlocks } from '../../base/text/json.ts';
import type { CallEvent, Event } from '../../events/event.ts';
import type { Action, Opening, Response } from '../../events/response.ts';
import type { Ending, HookCall, Known, LiveAgent } from '../live/dialect.ts';
import { commandResult, isHeadless, latestReply, missedResult, readTranscript, sessionFolder } from './live-rollout.ts';
import { readStatus, toTool, typedPart } from './tools.ts';

type Reading = Pick<HookCall, 'signal' | 'catchUp'> & {
  point?: Opening['point'];
  can?: Action[];
  events(known: Known): Event[];
};

function readHook(payload: JsonObject): HookCall | undefined {
  const [session, cwd] = [asString(payload.session_id), asString(payload.cwd)];
  const lane = asString(payload.agent_id);
  const rollout = asString(payload.agent_transcript_path ?? payload.transcript_path);
  const reading = session && cwd ? readEvent(payload, cwd, rollout) : undefined;
  if (!session || !cwd || !reading) return undefined;
  const { point = 'other', can = [], events, ...rest } = reading;
  const inTurn = point === 'before-call' || point === 'after-call';

  /** A failed patch, a rejected approval and a command that nobody polls have no hook. */
  const missed = ({ open }: Known): Event[] =>
    open.flatMap((call): Event[] => {
      const isOwn = call.lane !== lane || call.id === payload.tool_use_id || point === 'after-call';
      const result = isOwn ? undefined : missedResult(rollout, call, !inTurn);
      return result ? [{ type: 'result', id: call.id, ...result }] : [];
    });

  return {
    ...rest,
    session,
    cwd,
    // For a command, `cwd` is the folder that the model chose to run it in.
    startDir: inTurn ? sessionFolder(rollout, cwd) : undefined,
    transcript: rollout,
    events: [],
    opening: { point, can, lane },
    complete: (known) => [...missed(known), ...events(known)].map((event) => (lane ? { ...event, lane } : event)),
    inspect: () => ({ headless: isHeadless(rollout) }),
    reply: inTurn ? () => latestReply(rollout) : undefined,
  };
}

// Codex has no way to ask the user or to end a turn: either makes it drop the whole answer, and run the call.
function readEvent(payload: JsonObject, cwd: string, rollout: string | undefined): Reading | undefined {
  switch (payload.hook_event_name) {
    case 'SessionStart':
      if (payload.source === 'compact') return { events: () => [{ type: 'compaction' }] };
      return { events: () => [], signal: 'start' };
    case 'UserPromptSubmit': {
      const text = typedPart(asText(payload.prompt));
      if (!text || payload.agent_id) return undefined;
      // A prompt typed in mid-turn has the running turn's id.
      const id = `${asString(payload.turn_id) ?? Date.now()}#${shortId(text)}`;
      const can: Action[] = ['hold-prompt', 'nudge', 'inform'];
      return { events: () => [{ type: 'prompt', id, text }], point: 'prompt', can, catchUp: true };
    }
    case 'PreToolUse':
      if (!payload.tool_use_id) return undefined;
      return { events: (known) => [callOf(payload, cwd, known)], point: 'before-call', can: ['deny', 'nudge'] };
    case 'PostToolUse': {
      if (!payload.tool_use_id) return undefined;
      const events = (known: Known): Event[] => {
        const call = callOf(payload, cwd, known);
        const open = known.open.find(({ id }) => id === call.id);
        return [call, { type: 'result', id: call.id, ...resultOf(open ?? call, payload.tool_response, rollout) }];
      };
      return { events, point: 'after-call', can: ['nudge', 'inform'], catchUp: true };
    }
    case 'Stop':
    case 'SubagentStop':
      return {
        events: () => [{ type: 'turn-end', text: asText(payload.last_assistant_message) }],
        point: 'turn-end',
        can: payload.stop_hook_active === true ? ['inform'] : ['send-back', 'inform'],
        catchUp: true,
      };
    case 'Interrupt':
      return { events: () => [], signal: 'interrupt' };
    case 'SessionEnd':
      return { events: () => [], signal: 'end' };
  }
  return undefined;
}

function callOf(payload: JsonObject, cwd: string, { open }: Known): CallEvent {
  // A patch given to the shell is announced a second time, and only the second call is answered.
  const outer = open.find(({ id, tool }) => id === payload.parent_tool_use_id && tool.kind === 'edit');
  const id = outer?.id ?? asText(payload.tool_use_id);
  const name = asText(payload.tool_name).replace(/^(?:collaboration|multi_agent_v\d+)/, '');
  return { type: 'call', id, name, tool: toTool(name, asObject(payload.tool_input), cwd) };
}

function resultOf(call: CallEvent, response: unknown, rollout: string | undefined): Ending {
  const { content, isError } = asObject(response);
  const text = textOfBlocks(content ?? response);
  if (call.tool.kind === 'shell') return commandResult(rollout, call, text);
  if (call.tool.kind !== 'edit') return { status: isError === true ? 'failed' : 'ok', output: text };
  const { status, output } = readStatus(text);
  return { status, output };
}

/** One key that Codex does not expect voids the whole answer, so each has only what its event allows. */
function answer({ action, toAgent, toUser }: Response, payload: JsonObject): JsonObject {
  const specific = (fields: JsonObject): JsonObject => ({
    systemMessage: toUser,
    hookSpecificOutput: { hookEventName: payload.hook_event_name, ...fields },
  });
  switch (action) {
    case 'nudge':
      return specific({ additionalContext: toAgent });
    case 'deny':
      return specific({ permissionDecision: 'deny', permissionDecisionReason: toAgent });
    case 'send-back':
      return { decision: 'block', reason: toAgent };
    case 'hold-prompt':
      return { decision: 'block', reason: toUser };
    default:
      return { systemMessage: toUser };
  }
}

export const codexLive: LiveAgent = { readHook, answer, readTranscript };
