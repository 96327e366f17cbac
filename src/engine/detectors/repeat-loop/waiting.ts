import { fingerprint } from '../../../base/text/hash.ts';
import { clip, count, oneLine } from '../../../base/text/plain.ts';
import type { CallEvent } from '../../../events/event.ts';
import { unixCore, withUnixNames } from '../../../events/shell.ts';
import { normalise } from '../../../evidence/results/normalise.ts';
import { isEdit } from '../../facts/attempts.ts';
import { wasRequested } from '../../facts/requested.ts';
import { brief, commandOf } from '../../facts/runs.ts';
import type { Context, Resolution, ResultMoment, Sighting } from '../detector.ts';

const IDLE_CALLS = { 'no-op': 5, timer: 12 };
/** How many equal answers raise a finding, by what they say of the thing waited for. */
const POLLS = { gone: 8, unreachable: 20, silent: 50, alive: 120 };
/** Fewer answers are enough if they span this many minutes. */
const LONG_WAIT = { polls: 20, minutes: { gone: 0, unreachable: 0, silent: 45, alive: 120 } };
/** Past its threshold a wait is sighted only this often, so that it is slow to become a stop. */
const SIGHT_EVERY = 5;
const MAX_ANSWERS = 4;

const LOG = /\.(?:log|out|output|pid)$|\b(?:status|progress)(?:\.(?:txt|json))?$/;
const NOT_YET = /\b(?:pending|(?<!not )running|in.progress|waiting|queued|starting|building|not (?:yet|ready))\b/i;
const GONE =
  /no such (?:process|container|job|task)|no (?:task|shell|job|process|session) found|unknown (?:process|session|task)|not running|\b(?:exited|killed|terminated|defunct|dead|crashed|aborted)\b|CrashLoopBackOff|ImagePullBackOff|Traceback \(|segmentation fault|out of memory|\bfatal\b|status\W{1,4}(?:completed|failed|cancell?ed)/i;
const UNREACHABLE =
  /refused|(?:failed to|could ?n.t|could not|unable to) (?:connect|resolve)|no such file|not found|no response|^(?:000|40\d|50\d)$/i;

type Answer = { id: string; times: number; onset: number; at?: number };

export type Waiting = {
  /** Calls in a row that did nothing. */
  idle?: { times: number; onset: number; sleeps: boolean };
  /** The answers since anything new was seen. */
  answers: Answer[];
  reported?: string;
};

/** A call that neither does nor looks at anything. */
export function idleKind({ tool, shell, name }: CallEvent): keyof typeof IDLE_CALLS | undefined {
  if (tool.kind === 'other') return /^(?:sleep|schedule_?wakeup)$/i.test(name) ? 'timer' : undefined;
  if (tool.kind !== 'shell' || shell?.effect !== 'reads' || /[$`*|]/.test(tool.command)) return undefined;
  if (
    !unixCore(shell)
      .split('; ')
      .every((part) => /^(?:sleep|echo|printf|true|:|exit)(?: |$)/.test(part))
  )
    return undefined;
  return shell.waits ? 'timer' : 'no-op';
}

export function isWaiting({ call: { tool, shell }, event }: ResultMoment): boolean {
  if (tool.kind === 'poll' || event.status === 'running') return true;
  if (tool.kind === 'read') return LOG.test(tool.path);
  if (tool.kind === 'mcp' && /wait|poll/i.test(tool.tool)) return true;
  if ((!shell && tool.kind !== 'mcp') || shell?.runsTests) return false;
  if (shell?.waits || shell?.reads?.some((path) => LOG.test(path))) return true;
  return (
    event.output.length < 400 && NOT_YET.test(event.output) && !(event.exitCode && /\berror\b/i.test(event.output))
  );
}

/** A request that reached its server, with no pause around it, is made for its answer and is no wait. */
export const isPlainRequest = ({ call: { tool, shell }, event }: ResultMoment): boolean =>
  tool.kind === 'shell' &&
  /\b(?:curl|wget)\b/.test(withUnixNames(tool.command, shell)) &&
  !/\bsleep\b/i.test(tool.command) &&
  !UNREACHABLE.test(clip(event.output, 1000));

/** Timers and no-ops with nothing between them, and polls whose answer has stopped changing. */
export function watchWaiting(state: Waiting, moment: ResultMoment, context: Context): (Sighting | Resolution)[] {
  const kind = idleKind(moment.call);
  const slept = state.idle?.sleeps;
  if (!kind) state.idle = undefined;
  const answer = kind ? undefined : noteAnswer(state, moment);
  const seen = kind
    ? afterIdleCall(state, kind === 'timer', moment, context)
    : answer && (slept || isWaiting(moment)) && afterPoll(answer, moment, context);
  if (seen) {
    state.reported = seen.key;
    return [seen];
  }
  const key = state.reported;
  if (!key || answer?.times !== 1) return [];
  state.reported = undefined;
  return [{ key, resolved: true }];
}

function afterIdleCall(state: Waiting, sleeps: boolean, moment: ResultMoment, context: Context): Sighting | undefined {
  const { call, step } = moment;
  state.idle ??= { times: 0, onset: step, sleeps };
  const { idle } = state;
  idle.sleeps ||= sleeps;
  const [times, variant] = [++idle.times, idle.sleeps ? 'timer' : 'no-op'] as const;
  if (times < IDLE_CALLS[variant] || wasRequested(times, context)) return undefined;
  const did = idle.sleeps ? 'only waited, and looked at nothing' : 'done nothing';
  return {
    key: 'idle',
    severity: 'warn',
    variant,
    onset: idle.onset,
    message: `${times} calls in a row since step ${idle.onset} have ${did}. The latest is \`${brief(commandOf(call), 8)}\`.`,
    evidence: [`Step ${step}: ${commandOf(call)}`],
  };
}

function noteAnswer(state: Waiting, moment: ResultMoment): Answer {
  const { event, step } = moment;
  const id = event.outcome?.outputHash ?? fingerprint(normalise(clip(event.output, 2000)));
  const known = isEdit(moment) ? undefined : state.answers.find((answer) => answer.id === id);
  // Anything new is a sign of life, so every count starts again.
  if (!known) state.answers = state.answers.slice(1 - MAX_ANSWERS).map((old) => ({ ...old, times: 0 }));
  const answer = known ?? { id, times: 0, onset: step };
  if (!known) state.answers.push(answer);
  if (answer.times++ === 0) Object.assign(answer, { onset: step, at: event.at });
  return answer;
}

function signOfLife({ event }: ResultMoment): keyof typeof POLLS {
  const end = clip(event.output, 600).trim();
  if (event.status === 'running' || NOT_YET.test(end)) return 'alive';
  if (GONE.test(end)) return 'gone';
  return UNREACHABLE.test(end) || event.status !== 'ok' ? 'unreachable' : 'silent';
}

function afterPoll({ times, onset, at }: Answer, moment: ResultMoment, context: Context): Sighting | undefined {
  if (times < POLLS.gone) return undefined;
  const { call, event, step } = moment;
  const sign = signOfLife(moment);
  const minutes = at && event.at ? Math.floor((event.at - at) / 60_000) : 0;
  const due = times >= POLLS[sign] || (times >= LONG_WAIT.polls && minutes >= LONG_WAIT.minutes[sign]);
  if (!due || (times !== POLLS[sign] && times % SIGHT_EVERY !== 0) || wasRequested(times, context)) return undefined;
  const said = oneLine(event.output.slice(-400).trim().split('\n').at(-1) ?? '', 120) || 'no output';
  const span = minutes ? `, over ${count(minutes, 'minute')}` : '';
  return {
    key: 'polling',
    severity: 'warn',
    variant: 'polling',
    onset,
    message: `\`${brief(commandOf(call), 8)}\` has had the same answer ${times} times since step ${onset}${span}: ${brief(said, 14)}`,
    evidence: [`Steps ${onset} to ${step}: ${said}`],
  };
}
