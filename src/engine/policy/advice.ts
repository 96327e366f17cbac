import { count, shellQuote } from '../../base/text/plain.ts';
import type { Event } from '../../events/event.ts';
import { type Finding, isAlarm } from '../../events/finding.ts';
import type { Spelling } from '../../events/spelling.ts';

/** With fewer good steps than this, there is no context worth keeping. */
const LITTLE_CONTEXT_STEPS = 4;
/** With no more mistakes than this, a plain correction is cheaper than going back. */
const FEW_MISTAKES = 2;
/** After this many steps with no sighting, a rewind would throw away more good work than bad. */
const MOVED_ON_STEPS = 25;

export type Advice = {
  remedy: 'correct' | 'rewind' | 'start-over';
  reason: string;
  command: string;
};

/** As much of a session as advice depends on. */
export type SessionSummary = {
  session: string;
  steps: number;
  mistakes: readonly number[];
  findings: readonly Finding[];
  /** How the user types our commands, where that is not as in a shell. */
  spell?: Spelling;
};

/** What stays in a model's context and makes its next answer worse: failures, corrections, apologies. */
export function isMistake(event: Event): boolean {
  if (event.type === 'prompt') return Boolean(event.tone?.corrects || event.tone?.hostile);
  if (event.type === 'message' || event.type === 'turn-end') return Boolean(event.tone?.selfBlame?.length);
  return event.type === 'result' && (event.status === 'rejected' || event.outcome?.verdict === 'fail');
}

/** The open finding whose trouble began first. */
export function firstOpenFinding(findings: readonly Finding[]): Finding | undefined {
  return findings
    .filter((finding) => finding.state === 'open' && isAlarm(finding))
    .sort((a, b) => (a.onset ?? 0) - (b.onset ?? 0))[0];
}

export function rewindCommand(session: string, to: number | 'fresh'): string {
  return `stopdigging rewind --session ${shellQuote(shortSession(session))} ${to === 'fresh' ? '--fresh' : `--to ${to}`}`;
}

/** `--session` takes the start or the end of an id. Ids that begin with the time differ only at the end. */
export const shortSession = (session: string): string =>
  /^[0-9a-f]{8}-[0-9a-f]{4}-4/.test(session) ? session.slice(0, 8) : session;

/** Correct, rewind or start over: from how much good context there is, and how many visible mistakes follow it. */
export function advise({ session, steps, mistakes, findings }: SessionSummary): Advice | undefined {
  const first = firstOpenFinding(findings);
  if (!first) return undefined;
  const onset = first.onset ?? steps;
  const lastSeen = Math.max(...findings.filter(({ state }) => state === 'open').map(({ lastStep = 0 }) => lastStep));
  const visible = mistakes.filter((step) => step >= onset).length;
  const marks = count(visible, 'visible mistake');
  const correct = { remedy: 'correct', command: 'stopdigging calm' } as const;
  if (steps - lastSeen > MOVED_ON_STEPS)
    return { ...correct, reason: `${count(steps - lastSeen, 'step')} of work have followed it` };
  if (visible <= FEW_MISTAKES && steps - onset < MOVED_ON_STEPS)
    return { ...correct, reason: `the context holds ${visible ? `only ${marks}` : 'no visible mistakes'}` };
  if (onset - 1 < LITTLE_CONTEXT_STEPS) {
    return { remedy: 'start-over', reason: `little context, then ${marks}`, command: rewindCommand(session, 'fresh') };
  }
  return {
    remedy: 'rewind',
    reason: `${count(onset - 1, 'good step')}, then ${marks}`,
    command: rewindCommand(session, onset),
  };
}
