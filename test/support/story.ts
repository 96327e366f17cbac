import { describe, expect, test } from 'vitest';
import type { Event, ResultEvent } from '../../src/events/event.ts';
import { type DetectorName, type Finding, isAlarm, type Report } from '../../src/events/finding.ts';
import { mergeSettings, type PartialSettings } from '../../src/events/settings/settings.ts';
import type { Tool } from '../../src/events/tool.ts';
import { Session } from '../../src/watch/session.ts';

/** A session written step by step, as a saved one would read. */
export class Story {
  readonly events: Event[] = [];
  private lane?: string;

  add(event: Event) {
    this.events.push({ ...event, ...(this.lane && { lane: this.lane }) });
    return this;
  }
  /** What follows is done by this subagent, or by the main agent again. */
  as(lane?: string) {
    this.lane = lane;
    return this;
  }
  prompt(text: string) {
    return this.add({ type: 'prompt', id: `p${this.events.length}`, text });
  }
  call(tool: Tool, result: Partial<ResultEvent> = {}) {
    const id = `c${this.events.length}`;
    return this.add({ type: 'call', id, name: tool.kind, tool }).add({
      type: 'result',
      id,
      status: 'ok',
      output: '',
      ...result,
    });
  }
  run(command: string, output = '', exitCode = 0) {
    return this.call({ kind: 'shell', command }, { output, exitCode, status: exitCode ? 'failed' : 'ok' });
  }
  edit(path: string, old: string, text: string, result?: Partial<ResultEvent>) {
    return this.call({ kind: 'edit', edits: [{ op: 'replace', path, old, new: text }] }, result);
  }
  write(path: string, content: string, result?: Partial<ResultEvent>) {
    return this.call({ kind: 'edit', edits: [{ op: 'write', path, content }] }, result);
  }
  read(path: string, output: string, range?: string) {
    return this.call({ kind: 'read', path, range }, { output });
  }
  say(text: string) {
    return this.add({ type: 'message', text });
  }
  end(text: string) {
    return this.add({ type: 'turn-end', text });
  }
  times(count: number, round: (story: this, index: number) => unknown) {
    for (let index = 0; index < count; index++) round(this, index);
    return this;
  }

  async findings(settings: PartialSettings = {}): Promise<Finding[]> {
    return (await this.report(settings)).findings;
  }

  async report(settings: PartialSettings = {}): Promise<Report> {
    const session = new Session({
      session: 'story',
      settings: mergeSettings(settings),
      root: '/app',
      saved: true,
      // A probe or detector that changes an event throws.
      onMoment: ({ event }) => freeze(event),
    });
    for (const event of structuredClone(this.events)) {
      await session.observe(freeze(event));
      // As between two hooks: a state that does not survive JSON fails here.
      Object.assign(session.engine.state, JSON.parse(JSON.stringify(session.engine.state)));
    }
    return session.report({ agent: 'story' });
  }
}

export const story = (prompt = 'Fix the failing test') => new Story().prompt(prompt);

type Table = { caught: Record<string, [Story, Record<string, unknown>]>; innocent: Record<string, Story> };

/** Sessions in which a detector must raise an alarm like the one given, and sessions in which it must raise none. */
export function detectorTable(detector: DetectorName, { caught, innocent }: Table) {
  const alarms = async (session: Story) =>
    (await session.findings()).filter((found) => found.detector === detector && isAlarm(found));
  describe(`${detector} catches`, () => {
    test.each(Object.entries(caught))('%s', async (_, [session, expected]) => {
      const [first] = await alarms(session);
      expect(first).toMatchObject(expected);
      expect(first.evidence).not.toEqual([]);
      expect(first.message.split(' ').length).toBeLessThanOrEqual(45);
    });
  });
  describe(`${detector} ignores`, () => {
    test.each(Object.entries(innocent))('%s', async (_, session) => expect(await alarms(session)).toEqual([]));
  });
}

function freeze<Value>(value: Value): Value {
  if (typeof value === 'object' && value) Object.values(Object.freeze(value)).forEach(freeze);
  return value;
}
