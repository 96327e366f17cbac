import type { Event } from '../../events/event.ts';
import type { Finding } from '../../events/finding.ts';
import type { Action, Opening, Response } from '../../events/response.ts';
import type { Settings } from '../../events/settings/settings.ts';
import type { Case, Cases } from '../cases.ts';
import { advise, type SessionSummary } from './advice.ts';
import { handlingOf, wordingFor } from './handling.ts';
import * as say from './messages.ts';

/** A finding that could not be delivered for this many steps is no longer news. */
const STALE_STEPS = 25;
/** A call that is denied this often over one finding ends the turn. */
const MAX_DENIALS = 3;

const isAboutPrompt = (finding: Finding): boolean => handlingOf(finding).topic === 'prompt';
const isDigging = (finding: Finding): boolean => handlingOf(finding).topic === 'digging';

export type Situation = Omit<SessionSummary, 'findings'> & {
  cases: Cases;
  settings: Settings;
  opening: Opening;
  /** Whether the agent has our MCP tool for saying that it is blocked. Asked only when there is something to say. */
  hasBlockedTool?(): boolean;
  /** The prompt or call that is waiting for this answer. */
  waiting?: Event;
};

/** What to say at this opening, given what the agent allows there. Pure: the caller journals the response. */
export function decide(situation: Situation): Response | undefined {
  const { settings, opening, cases } = situation;
  if (settings.mode === 'observe' || opening.can.length === 0) return undefined;
  const responses = new Responses(situation);
  if (opening.point === 'prompt') return responses.holdPrompt() ?? responses.endRestarts() ?? responses.nudge();
  if (opening.point === 'turn-end') return responses.endRestarts() ?? responses.finish();
  const stopped = cases.list.find(({ finding }) => finding.id === cases.stop?.finding);
  // A stop ends the lane that dug and the main one. Other subagents may be doing fine.
  if (stopped && (!opening.lane || opening.lane === stopped.finding.lane))
    return responses.keepStopped(stopped.finding);
  return (opening.point === 'before-call' ? responses.holdCall() : undefined) ?? responses.stop() ?? responses.nudge();
}

/** Each method gives one kind of response, or nothing where that kind is not due or not possible. */
class Responses {
  private readonly situation: Situation;
  private readonly summary: SessionSummary;
  private readonly unattended: boolean;
  /** This lane's open alarms. */
  private readonly open: Case[];

  constructor(situation: Situation) {
    const { cases, settings, opening, steps } = situation;
    this.situation = situation;
    this.summary = { ...situation, findings: cases.list.map(({ finding }) => finding) };
    this.unattended = settings.unattended === 'auto' ? Boolean(opening.headless) : settings.unattended;
    this.open = cases.list.filter(
      ({ finding: { state, severity, lane, lastStep = steps } }) =>
        state === 'open' && severity !== 'note' && lane === opening.lane && steps - lastStep <= STALE_STEPS,
    );
  }

  private can(action: Action): boolean {
    return this.situation.opening.can.includes(action);
  }

  holdPrompt(): Response | undefined {
    const { waiting, settings, cases } = this.situation;
    if (waiting?.type !== 'prompt' || this.unattended) return undefined;
    const hostile = this.open.find(({ finding, pending }) => isAboutPrompt(finding) && pending === waiting.id);
    if (!hostile) return undefined;
    const [findings, calm] = [[hostile.finding], waiting.tone?.calm];
    if (settings.hostilePrompts === 'rewrite' && calm && this.can('rewrite-prompt')) {
      return { action: 'rewrite-prompt', findings, toAgent: calm, toUser: say.promptRewritten(calm) };
    }
    // The prompt after a held one always goes through, whether it is the same or has been touched up.
    const heldBefore =
      cases.list.some((other) => other.key === hostile.key && other.held) ||
      cases.heldPromptAt === this.situation.steps - 1;
    if (heldBefore || !this.can('hold-prompt')) return undefined;
    const others = this.summary.findings.filter((finding) => !isAboutPrompt(finding));
    const advice = advise({ ...this.summary, findings: others });
    return {
      action: 'hold-prompt',
      findings,
      held: waiting.id,
      toUser: say.promptHeld(calm, advice, this.summary.spell),
    };
  }

  /** The agent has already stopped and reported, so it is whatever restarts it that must be overruled. */
  endRestarts(): Response | undefined {
    const { waiting, steps } = this.situation;
    const finding = this.open.find(
      ({ finding }) => wordingFor(finding).endsRestarts && finding.severity === 'stop' && finding.lastStep === steps,
    )?.finding;
    if (!finding) return undefined;
    if (waiting?.type !== 'prompt') return this.can('halt') ? this.halt([finding]) : undefined;
    if (this.unattended || !this.can('hold-prompt')) return undefined;
    return {
      action: 'hold-prompt',
      findings: [finding],
      held: waiting.id,
      toUser: say.stopQuestion(finding, this.summary),
    };
  }

  holdCall(): Response | undefined {
    const { waiting } = this.situation;
    if (waiting?.type !== 'call') return undefined;
    const held = this.open.filter(({ finding, pending }) => finding.severity === 'stop' && pending === waiting.id);
    const [first] = held;
    if (!first) return undefined;
    const findings = held.map(({ finding }) => finding);
    if (!this.unattended && this.can('ask')) {
      return {
        action: 'ask',
        findings,
        held: waiting.id,
        toAgent: say.nudge(first.finding),
        toUser: say.holdQuestion(findings),
      };
    }
    if ((first.held ?? 0) >= MAX_DENIALS) return this.beginStop(findings);
    if (!this.can('deny')) return undefined;
    return {
      action: 'deny',
      findings,
      held: waiting.id,
      toAgent: say.denial(first.finding),
      toUser: say.lineToUser(first.finding, 'denied a call', this.summary.spell),
    };
  }

  stop(): Response | undefined {
    // A finding about a call that has not run is a hold, and one about a prompt is not the agent's doing.
    const due = this.open.filter(
      ({ finding, stopped, pending }) => finding.severity === 'stop' && !stopped && !pending,
    );
    // Before a call the agent may be in mid-batch, where it would not read the request before its next call.
    if (due.length === 0 || !this.can('nudge')) return undefined;
    return this.beginStop(due.map(({ finding }) => finding));
  }

  private beginStop(findings: Finding[]): Response {
    const [first] = findings as [Finding];
    if (this.can('halt') && !this.unattended) return this.halt(findings);
    // Where nobody is watching, or the turn cannot be ended, the agent is asked to end it with a report.
    const action = this.situation.opening.point === 'before-call' ? 'deny' : 'nudge';
    return {
      action,
      stop: 'report',
      findings,
      toAgent: say.reportRequest(first),
      toUser: say.stopQuestion(first, this.summary),
    };
  }

  private halt(findings: Finding[]): Response {
    const [first] = findings as [Finding];
    return {
      action: 'halt',
      stop: 'question',
      findings,
      toAgent: say.denial(first),
      toUser: say.stopQuestion(first, this.summary),
    };
  }

  keepStopped(finding: Finding): Response | undefined {
    const { cases, opening } = this.situation;
    const beforeCall = opening.point === 'before-call';
    if (cases.stop?.phase === 'question' && this.can('halt')) return this.halt([finding]);
    const lane = opening.lane ?? '';
    // A read has no hook before it, so an agent that only reads is met afterwards.
    if (!beforeCall && !cases.stop?.carriedOn.includes(lane)) return undefined;
    if (cases.stop?.warned.includes(lane) && this.can('halt')) return this.halt([finding]);
    const action = beforeCall ? 'deny' : 'nudge';
    return this.can(action)
      ? { action, stop: 'report', findings: [finding], toAgent: say.reportRequest(finding) }
      : undefined;
  }

  private untold(): Finding[] {
    return this.open
      .filter(({ toldAt, finding }) => toldAt === undefined && !isAboutPrompt(finding))
      .map(({ finding }) => finding);
  }

  nudge(): Response | undefined {
    const untold = this.untold();
    const [first] = untold;
    if (!first || !this.can('nudge')) return undefined;
    const sameKind = (finding: Finding): boolean =>
      finding.detector === first.detector || (isDigging(finding) && isDigging(first));
    return {
      action: 'nudge',
      findings: untold.filter(sameKind),
      toAgent: say.nudge(first, this.situation.hasBlockedTool?.()),
      toUser: say.besideNudge(first, this.summary),
    };
  }

  finish(): Response | undefined {
    const { cases } = this.situation;
    const untold = this.untold();
    const answerable = untold.find((finding) => handlingOf(finding).sendsBack);
    if (answerable && this.can('send-back') && !cases.sentBack && !cases.stop) {
      const findings = untold.filter(({ detector }) => detector === answerable.detector);
      return {
        action: 'send-back',
        findings,
        toAgent: say.nudge(answerable),
        toUser: say.lineToUser(answerable, 'sent the agent back once', this.summary.spell),
      };
    }
    if (!this.can('inform')) return undefined;
    const stop = this.open.find(
      ({ finding, stopped, pending }) => finding.severity === 'stop' && !stopped && !pending,
    )?.finding;
    if (stop) return { action: 'inform', findings: [stop], toUser: say.stopQuestion(stop, this.summary) };
    const first = untold.find((finding) => wordingFor(finding).besideNudge !== 'nothing');
    if (!first) return undefined;
    const advice = advise(this.summary);
    return {
      action: 'inform',
      findings: [first],
      toUser: [
        say.lineToUser(first, 'noticed', this.summary.spell),
        ...(advice ? [say.adviceLine(advice, this.summary.spell)] : []),
      ].join('\n'),
    };
  }
}
