import { asArray, asObject, asString, asText, type JsonObject } from '../../base/text/json.ts';
import type { CallEvent, Event } from '../../events/event.ts';
import type { Action } from '../../events/response.ts';
import { pluginDialect, type Reading } from '../in-process/dialect.ts';
import type { LiveAgent } from '../live/dialect.ts';
import { readError, readOutput, tokensOf, toTool, unquoted } from './tools.ts';

export const SECOND_ENGINE =
  "a session ran on OpenCode's second engine (/api/session), which calls no plugin, so it was not watched";

function readEvent(payload: JsonObject, cwd: string): Reading | undefined {
  switch (payload.event) {
    case 'start':
      return { events: [], signal: 'start' };
    case 'prompt': {
      const [id, typed] = [asString(payload.message), asText(payload.text)];
      const text = payload.headless === true ? unquoted(typed) : typed;
      if (!id || !text.trim()) return undefined;
      const can: Action[] = ['hold-prompt', 'rewrite-prompt', 'nudge', 'inform'];
      return { events: [{ type: 'prompt', id, text }], point: 'prompt', can };
    }
    // OpenCode has no way to ask about one call.
    case 'before-call':
      return { events: halves(asObject(payload.part), cwd), point: 'before-call', can: ['deny', 'halt'] };
    case 'after-call':
      return { events: halves(asObject(payload.part), cwd) };
    case 'replies':
      return { events: replyEvents(payload, cwd), point: 'after-call', can: ['nudge', 'halt', 'inform'] };
    case 'turn-end': {
      const events: Event[] = [...usage(asObject(payload.info)), { type: 'turn-end', text: asText(payload.text) }];
      return { events, point: 'turn-end', can: ['send-back', 'inform'] };
    }
    case 'compaction':
      return { events: [...replyEvents(payload, cwd), { type: 'compaction' }] };
    case 'idle':
      return { events: asArray(payload.parts).flatMap((part) => halves(asObject(part), cwd)), signal: 'interrupt' };
    case 'second-engine':
      throw new Error(SECOND_ENGINE);
  }
  return undefined;
}

const usage = ({ id, tokens }: JsonObject): Event[] =>
  tokens ? [{ type: 'usage', id: asString(id), ...tokensOf(asObject(tokens)) }] : [];

function replyEvents({ messages }: JsonObject, cwd: string): Event[] {
  return asArray(messages)
    .map(asObject)
    .flatMap(({ info, parts }) => [
      ...usage(asObject(info)),
      ...asArray(parts)
        .map(asObject)
        .flatMap((part): Event[] => {
          if (part.type === 'tool') return halves(part, cwd);
          return part.type === 'text' && part.text ? [{ type: 'message', text: asText(part.text) }] : [];
        }),
    ]);
}

/** A tool part, as OpenCode stores it. Some providers number their calls afresh in each reply. */
function halves({ messageID, callID, tool: name, state }: JsonObject, cwd: string): Event[] {
  if (typeof callID !== 'string' || typeof name !== 'string') return [];
  const { status, input, output, error, metadata } = asObject(state);
  const id = `${asText(messageID)}/${callID}`;
  const call: CallEvent = { type: 'call', id, name, tool: toTool(name, asObject(input), cwd) };
  if (status === 'error') return [call, { type: 'result', id, ...readError(call.tool, asText(error)) }];
  if (status !== 'completed') return [call];
  return [call, { type: 'result', id, ...readOutput(call.tool, asText(output), asObject(metadata)) }];
}

export const openCodeLive: LiveAgent = pluginDialect(readEvent);
