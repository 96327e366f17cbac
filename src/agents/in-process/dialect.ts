// The hook's side of a plugin of ours. Its payloads and the answers to them have one frame in every agent.
import { asNumber, asString, type JsonObject } from '../../base/text/json.ts';
import type { Action, Opening, Response } from '../../events/response.ts';
import type { HookCall, LiveAgent } from '../live/dialect.ts';
import type { Answer } from './hook.ts';

export type Reading = Pick<HookCall, 'events' | 'signal'> & { point?: Opening['point']; can?: Action[] };

export function pluginDialect(readEvent: (payload: JsonObject, cwd: string) => Reading | undefined): LiveAgent {
  function readHook(payload: JsonObject): HookCall | undefined {
    const [session, cwd, lane] = [asString(payload.session), asString(payload.cwd), asString(payload.lane)];
    const reading = session && cwd ? readEvent(payload, cwd) : undefined;
    if (!session || !cwd || !reading) return undefined;
    const { point = 'other', can = [], events, signal } = reading;
    return {
      session,
      cwd,
      signal,
      transcript: asString(payload.transcript),
      pid: asNumber(payload.pid),
      events: lane ? events.map((event) => ({ ...event, lane })) : events,
      opening: { point, can, lane, headless: payload.headless === true },
    };
  }
  return { readHook, answer: ({ action, toAgent, toUser }: Response): Answer => ({ action, toAgent, toUser }) };
}
