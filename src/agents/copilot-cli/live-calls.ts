// Joins the two hooks of a call, and closes the calls that had only the first.
import { readFrom } from '../../base/system/files.ts';
import { asObject, asText, type JsonObject } from '../../base/text/json.ts';
import type { CallEvent, Event } from '../../events/event.ts';
import type { Tool } from '../../events/tool.ts';
import type { Ending, HookCall, Known } from '../live/dialect.ts';
import { newCallId, printOf, readCallId } from './call-id.ts';
import { awaitLog, loggedResult, mcpNames } from './live-log.ts';
import { toolOf } from './records.ts';
import { inputOf, readError, readStatus, SPILL_NOTE } from './tools.ts';

const SPILLED_TAIL_BYTES = 100_000;

/** Where and when a hook fired. */
export type Firing = { cwd: string; log: string; at: number; lane?: string };
type Halves = Required<Pick<HookCall, 'complete' | 'reply'>>;

/** Results for this lane's calls that are still open from earlier replies. Those without one in the log were broken off. */
export function missedResults({ open }: Known, { log, at, lane }: Firing): Event[] {
  return open.flatMap((call): Event[] => {
    const made = readCallId(call.id);
    if (!made || call.lane !== lane || made.repliedAt >= at) return [];
    awaitLog(log, at);
    const result = loggedResult(log, call, made) ?? { status: 'interrupted', output: '' };
    return [{ type: 'result', id: call.id, lane, ...result, late: true }];
  });
}

function readCall(
  { toolName, toolArgs }: JsonObject,
  { cwd, log, at, lane }: Firing,
): { print: string; call: Omit<CallEvent, 'id'> } {
  const name = asText(toolName);
  const tool = toolOf({ toolName, arguments: toolArgs, ...mcpNames(log, name, at) }, cwd);
  return { print: printOf(name, inputOf(toolArgs), lane), call: { type: 'call', lane, name, tool } };
}

export function beforeCall(payload: JsonObject, firing: Firing): Halves {
  const { print, call } = readCall(payload, firing);
  return {
    reply: () => String(firing.at),
    complete: (known) => [
      ...missedResults(known, firing),
      { ...call, id: newCallId({ repliedAt: firing.at, print }, known.hasCall) },
    ],
  };
}

export function afterCall(payload: JsonObject, firing: Firing): Halves {
  const { print, call } = readCall(payload, firing);
  /** Kept, since the call is no longer open once its result is journalled. */
  let id: string | undefined;

  function idIn({ open, hasCall }: Known): string {
    const alike = open.filter(({ name, lane }) => name === call.name && lane === call.lane);
    // Another hook may have changed the arguments.
    id ??= (alike.find((other) => readCallId(other.id)?.print === print) ?? alike[0])?.id;
    id ??= newCallId({ repliedAt: firing.at, print }, hasCall);
    return id;
  }

  return {
    reply: (known) => readCallId(idIn(known))?.repliedAt.toString(),
    complete: (known) => [
      { ...call, id: idIn(known) },
      { type: 'result', id: idIn(known), lane: call.lane, ...endingOf(payload, call.tool) },
    ],
  };
}

function endingOf({ toolResult, error }: JsonObject, tool: Tool): Ending {
  if (!toolResult) return readError(tool, asText(error));
  const text = asText(asObject(toolResult).textResultForLlm);
  const ending = readStatus(text);
  return { ...ending, output: spilledOutput(text) || ending.output };
}

/** A long output reaches the hook without its end, which is where a runner sums up. */
function spilledOutput(text: string): string | undefined {
  try {
    const path = SPILL_NOTE.exec(text)?.[1];
    return path && readFrom(path, 0, SPILLED_TAIL_BYTES).bytes.toString();
  } catch {
    return undefined;
  }
}
