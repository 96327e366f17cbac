import { shortId } from '../../base/text/hash.ts';
import { asArray, asObject, asString, asText, isObject, type JsonObject } from '../../base/text/json.ts';
import type { CallEvent, Event } from '../../events/event.ts';
import type { Action } from '../../events/response.ts';
import { pluginDialect, type Reading } from '../in-process/dialect.ts';
import type { LiveAgent } from '../live/dialect.ts';
import { tokensOf } from './messages.ts';
import { readResult, toTool } from './tools.ts';

/** Each payload brings what has happened since the one before. */
function readEvent(payload: JsonObject, cwd: string): Reading | undefined {
  const events = asArray(payload.news).flatMap((item) => eventsOf(asObject(item), cwd));
  switch (payload.event) {
    case 'start':
      return { events, signal: 'start' };
    case 'prompt':
    case 'queued-prompt': {
      const text = asText(payload.text);
      if (!text.trim()) return { events };
      const id = `${asText(payload.id)}#${shortId(text)}`;
      const whileIdle: Action[] = payload.event === 'prompt' ? ['hold-prompt', 'nudge'] : [];
      const can: Action[] = ['rewrite-prompt', 'inform', ...whileIdle];
      return { events: [...events, { type: 'prompt', id, text }], point: 'prompt', can };
    }
    case 'before-call':
      return {
        events,
        point: 'before-call',
        can: payload.canAsk === true ? ['ask', 'deny', 'halt'] : ['deny', 'halt'],
      };
    case 'after-call':
      return { events };
    case 'after-batch':
      return { events, point: 'after-call', can: ['nudge', 'halt', 'inform'] };
    case 'turn-end': {
      const end: Event = { type: 'turn-end', text: asText(payload.text) };
      return { events: [...events, end], point: 'turn-end', can: ['send-back', 'inform'] };
    }
    case 'compaction':
      return { events: [...events, { type: 'compaction' }] };
    case 'broken-off':
      return { events, signal: 'interrupt' };
    case 'end':
      return { events, signal: 'end' };
  }
  return undefined;
}

function eventsOf({ id: given, usage, said, name, input, result }: JsonObject, cwd: string): Event[] {
  const id = asString(given);
  if (usage) return [{ type: 'usage', id, ...tokensOf(usage) }];
  if (asText(said).trim()) return [{ type: 'message', text: asText(said) }];
  if (!id || typeof name !== 'string') return [];
  const call: CallEvent = { type: 'call', id, name, tool: toTool(name, asObject(input), cwd) };
  return isObject(result) ? [call, { type: 'result', id, ...readResult(call.tool, result) }] : [call];
}

export const piLive: LiveAgent = pluginDialect(readEvent);
