import { shortId } from '../base/text/hash.ts';
import { oneLine } from '../base/text/plain.ts';
import { redact } from '../base/text/secrets.ts';
import type { ResponseEvent } from '../events/event.ts';
import { type DetectorName, type Finding, SEVERITY_RANK, type Severity } from '../events/finding.ts';
import type { Settings } from '../events/settings/settings.ts';
import type { PromptTone } from '../events/tone.ts';
import type { Resolution, Sighting } from './detectors/detector.ts';

const SIGHTINGS_AFTER_NUDGE = 3;
const MAX_EVIDENCE_LINES = 20;

/** A finding with what has been done about it. */
export type Case = {
  finding: Finding;
  key: string;
  sightings: number;
  /** The call or prompt of the latest sighting, where that came before it ran. */
  pending?: string;
  /** How many sightings there had been when the agent or the user was told. */
  toldAt?: number;
  /** How many calls were held or denied over it. */
  held?: number;
  /** It has stopped the agent, and has not been seen since. */
  stopped?: boolean;
  /** It came between two turns, so it outlives the next prompt, with which the agent is told. */
  late?: boolean;
};

/** The state that the policy decides from. Folding the journal rebuilds it. */
export type Cases = {
  list: Case[];
  /** `detector` and `target` pairs that the user said are intended. */
  allowed: string[];
  /** The stop in force, until the user speaks. */
  stop?: {
    finding: string;
    phase: 'report' | 'question';
    /** The lanes that have had their last warning. The main agent's is ''. */
    warned: string[];
    /** The lanes that have made a call since they last heard of the stop. */
    carriedOn: string[];
  };
  /** The agent has been sent back once since the user last spoke. */
  sentBack?: boolean;
  /** The step of the latest prompt that was held. */
  heldPromptAt?: number;
};

export const startCases = (): Cases => ({ list: [], allowed: [] });

/** Who made a sighting, and where. */
export type Origin = {
  session: string;
  settings: Settings;
  detector: DetectorName;
  step: number;
  lane?: string;
  /** The call or prompt that it concerns, if that has not run yet. */
  pending?: string;
  /** Nobody answers a saved session, so its findings escalate as if the nudge had been delivered at once. */
  saved: boolean;
};

const allowKey = ({ detector, target }: Finding, key: string): string => `${detector}\0${target ?? key}`;
const safe = (text: string, max: number): string => oneLine(redact(text.slice(0, max * 20)), max);

/** Adds a sighting to its finding, or opens one. */
export function record(cases: Cases, seen: Sighting | Resolution, origin: Origin): Finding | undefined {
  const { detector, step, lane } = origin;
  const renewed = 'renews' in seen && seen.renews;
  let known = cases.list.findLast(
    ({ key, finding }) =>
      key === seen.key &&
      finding.detector === detector &&
      finding.lane === lane &&
      (renewed || finding.state !== 'closed'),
  );
  if ('resolved' in seen) {
    if (known?.finding.state === 'open') known.finding.state = 'closed';
    return undefined;
  }
  const { key, renews, ...described } = seen;
  const finding: Finding = {
    id: known?.finding.id ?? shortId(`${origin.session}\0${detector}\0${key}\0${step}`),
    detector,
    ...described,
    message: safe(seen.message, 500),
    evidence: seen.evidence.slice(0, MAX_EVIDENCE_LINES).map((line) => safe(line, 300)),
    ...(seen.advice && { advice: safe(seen.advice, 500) }),
    ...(seen.lessons && { lessons: seen.lessons.map((line) => safe(line, 300)) }),
    ...(seen.target && { target: safe(seen.target, 300) }),
    step: known?.finding.step ?? step,
    onset: Math.min(seen.onset ?? step, known?.finding.onset ?? step),
    lastStep: step,
    ...(lane && { lane }),
    state: 'open',
  };
  if (!known) {
    known = { finding: { ...finding, severity: 'note' }, key, sightings: 0 };
    cases.list.push(known);
  }
  known.sightings++;
  if (renews) known.toldAt = undefined;
  if (cases.allowed.includes(allowKey(finding, key))) Object.assign(finding, { state: 'allowed', severity: 'note' });
  else finding.severity = severityOf(known, seen.severity, origin);
  const quiet = seen.severity === 'note';
  Object.assign(known, {
    finding,
    pending: quiet ? undefined : origin.pending,
    stopped: quiet && known.stopped,
  });
  if (origin.saved && finding.severity !== 'note') known.toldAt ??= known.sightings;
  return finding;
}

function severityOf(known: Case, seen: Severity, { settings, detector }: Origin): Severity {
  if (settings.detectors[detector] === 'note') return 'note';
  const ignored = known.toldAt !== undefined && known.sightings - known.toldAt >= SIGHTINGS_AFTER_NUDGE;
  const now = seen === 'warn' && (ignored || settings.mode === 'strict') ? 'stop' : seen;
  return SEVERITY_RANK[now] > SEVERITY_RANK[known.finding.severity] ? now : known.finding.severity;
}

export function noteResponse(cases: Cases, response: ResponseEvent): void {
  for (const finding of response.findings) {
    let known = cases.list.find((other) => other.finding.id === finding.id);
    if (!known) {
      // Another release's detectors found it. It was said, so it stays in the record.
      known = { finding, key: finding.id, sightings: 1 };
      cases.list.push(known);
    }
    known.toldAt ??= known.sightings;
    if (known.late) known.late = undefined;
    if (response.held) known.held = (known.held ?? 0) + 1;
    if (response.held || response.stop || response.action === 'inform' || response.action === 'send-back')
      known.stopped = true;
  }
  const [first] = response.findings;
  if (response.action === 'send-back') cases.sentBack = true;
  if (response.action === 'hold-prompt') cases.heldPromptAt = first?.lastStep;
  if (response.stop && first) {
    const { warned = [], carriedOn = [] } = cases.stop ?? {};
    const lane = response.lane ?? '';
    const isLastWarning = response.action === 'deny' || carriedOn.includes(lane);
    cases.stop = {
      finding: first.id,
      phase: response.stop,
      warned: isLastWarning ? [...new Set([...warned, lane])] : warned,
      carriedOn: carriedOn.filter((other) => other !== lane),
    };
  }
}

export function noteLate({ list }: Cases, { id }: Finding): void {
  const known = list.find(({ finding }) => finding.id === id);
  if (known) Object.assign(known, { late: true, toldAt: undefined });
}

/** The alarm that came after the turn had ended, and that the agent has yet to hear. */
export const lateAlarm = ({ list }: Cases): Finding | undefined =>
  list.findLast(({ late, finding }) => late && finding.state === 'open' && finding.severity !== 'note')?.finding;

export function noteCall({ stop, list }: Cases, lane = ''): void {
  for (const known of list) if (known.late && !lane) known.late = undefined;
  if (stop && !stop.carriedOn.includes(lane)) stop.carriedOn.push(lane);
}

/** Any prompt lifts a stop. A new instruction also closes what was open. */
export function noteUserSpoke(cases: Cases, { continues, movesOn }: PromptTone = {}): void {
  cases.stop = undefined;
  cases.sentBack = undefined;
  for (const known of cases.list) {
    if (known.finding.severity === 'stop') known.stopped = true;
    const isOver = known.late ? movesOn : !continues;
    if (isOver && known.finding.state === 'open') known.finding.state = 'closed';
  }
}

export function noteAllowed(cases: Cases, id: string): void {
  const known = cases.list.find(({ finding }) => finding.id === id);
  if (!known) return;
  const allowed = allowKey(known.finding, known.key);
  cases.allowed.push(allowed);
  for (const { finding, key } of cases.list) {
    if (allowKey(finding, key) === allowed) finding.state = 'allowed';
  }
  if (cases.stop?.finding === id) cases.stop = undefined;
}

/** The user let a held call run. That settles this one call, and permits no other. */
export function noteApproved(cases: Cases, callId: string): void {
  for (const known of cases.list) {
    if (known.pending === callId && known.held) known.finding.state = 'closed';
  }
}
