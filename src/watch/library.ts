import { asObject } from '../base/text/json.ts';
import { decide } from '../engine/policy/decide.ts';
import { factAndQuestion } from '../engine/policy/messages.ts';
import type { ResultStatus } from '../events/event.ts';
import type { Finding, Report } from '../events/finding.ts';
import type { Opening } from '../events/response.ts';
import { mergeSettings, type PartialSettings } from '../events/settings/settings.ts';
import type { Tool } from '../events/tool.ts';
import { checkSettings } from '../store/settings/schema.ts';
import { Session } from './session.ts';

export type WatchEvent = { lane?: string; at?: number } & (
  | { type: 'prompt'; id: string; text: string }
  | { type: 'call'; id: string; name: string; tool: Tool }
  | { type: 'result'; id: string; status: ResultStatus; output: string; exitCode?: number }
  | { type: 'message' | 'turn-end'; text: string }
  | { type: 'usage'; input: number; output: number; cached: number }
  | { type: 'compaction' }
);

export type Verdict = {
  /**
   * `nudge`: add `toAgent` to the model's context. `deny`: do not run the call, and give `toAgent` as its result.
   * `send-back`: the model wanted to stop; give it `toAgent`. `halt`: end the turn. `inform`: only tell the user.
   */
  action: 'continue' | 'nudge' | 'deny' | 'send-back' | 'halt' | 'inform';
  toAgent?: string;
  toUser?: string;
  /** What this event opened or added to, notes included. */
  findings: Finding[];
};

export type WatchOptions = {
  session?: string;
  /** The project's folder, to which paths are made relative. It is never read. */
  root?: string;
  /** As in a settings file. */
  settings?: Pick<PartialSettings, 'mode' | 'unattended' | 'detectors' | 'guard'>;
};

export type Watch = {
  /** Give it each event in order, a call before it runs, and act on the verdict. */
  observe(event: WatchEvent): Promise<Verdict>;
  /** "This is intended", for a finding's id. */
  allow(finding: string): void;
  report(): Report;
};

const OPENINGS: Record<WatchEvent['type'], Opening> = {
  prompt: { point: 'prompt', can: [] },
  call: { point: 'before-call', can: ['deny', 'halt'] },
  result: { point: 'after-call', can: ['nudge', 'halt'] },
  'turn-end': { point: 'turn-end', can: ['send-back', 'inform'] },
  message: { point: 'other', can: [] },
  usage: { point: 'other', can: [] },
  compaction: { point: 'other', can: [] },
};

/** The engine for an agent loop of your own. It reads and writes no files: their state is inferred from the edits. */
export function createWatch({ session = 'session', root, settings: given = {} }: WatchOptions = {}): Watch {
  const { problems } = checkSettings(asObject(given));
  if (problems.length) throw new TypeError(`stopdigging settings: ${problems.join('; ')}`);
  const settings = mergeSettings(given);
  // A fault in a detector must not end the caller's loop.
  const watched = new Session({ session, root, settings, onFault: () => {} });
  let queue: Promise<unknown> = Promise.resolve();

  async function observe(input: WatchEvent): Promise<Verdict> {
    if (!Object.hasOwn(OPENINGS, input.type)) throw new TypeError(`stopdigging knows no event of type "${input.type}"`);
    const findings = structuredClone(await watched.observe(input));
    const { cases, steps, mistakes } = watched.engine.state;
    const response = decide({
      session,
      cases,
      steps,
      mistakes,
      settings,
      opening: { ...OPENINGS[input.type], lane: input.lane },
      waiting: input,
    });
    if (!response) return { action: 'continue', findings };
    watched.fold({ type: 'response', ...response });
    // The usual words to the user name commands that work on a journal, and this session has none.
    const toUser = response.findings[0] && factAndQuestion(response.findings[0], Boolean(response.stop));
    return { action: response.action as Verdict['action'], toAgent: response.toAgent, toUser, findings };
  }

  return {
    observe(event) {
      // In order, even where the caller runs tools in parallel.
      const verdict = queue.then(() => observe(event));
      queue = verdict.catch(() => {});
      return verdict;
    },
    allow: (finding) => void watched.fold({ type: 'allow', finding }),
    report: () => watched.report({ agent: 'library' }),
  };
}
