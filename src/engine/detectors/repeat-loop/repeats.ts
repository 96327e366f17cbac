import { fingerprint } from '../../../base/text/hash.ts';
import { projectPath } from '../../../base/text/paths.ts';
import { count, oneLine } from '../../../base/text/plain.ts';
import type { CallEvent } from '../../../events/event.ts';
import type { Outcome } from '../../../events/outcome.ts';
import { withUnixNames } from '../../../events/shell.ts';
import { isEdit } from '../../facts/attempts.ts';
import { wasRequested } from '../../facts/requested.ts';
import { brief, commandId, commandOf, failureOf, keepRecent, toolId } from '../../facts/runs.ts';
import { adviceFrom, firstAttempt, type Trail } from '../../facts/trail.ts';
import type { Context, Resolution, ResultMoment, Sighting } from '../detector.ts';
import { idleKind, isWaiting } from './waiting.ts';

const REPEATS = {
  plain: 5,
  /** A command that succeeds may be repeated on purpose: to be sure of a test, or to step through something. */
  success: 12,
  /** Another tool's answer, where something shows that nothing moved. */
  tool: 8,
  /** A bare "ok" may have done something each time, such as turning a page. */
  blind: 20,
};
/** A loop tolerates `between` new results between two of its failures, and is over after `toEnd` in a row. */
const NEW_RESULTS = { between: 2, toEnd: 6 };
const MAX_REMEMBERED = 60;
const KEY = 'same-result';

/** Tools that only look, so an equal answer means that nothing changed. */
const LOOKS = /get|list|read|search|find|fetch|query|snapshot|view|todo|plan|think/i;
const NO_EFFECT = /\bno changes?\b|unchanged|already|nothing/i;

/** A call with its result. `calls` and `novel` are the lane's totals when it was last seen, `files` the state at its onset. */
type Seen = { id: string; times: number; onset: number; calls: number; novel: number; files?: string };

export type Repeats = {
  calls: number;
  novel: number;
  seen: Seen[];
  /** The last edit's call, so that making it again is no change. */
  edit?: string;
  wroteAt?: number;
  compactedAt?: number;
  loop?: { novel: number; lines: string[] };
};

/** One call that keeps giving one result, with nothing new between. */
export function watchRepeats(
  state: Repeats,
  trail: Trail,
  moment: ResultMoment,
  context: Context,
): Sighting | Resolution | undefined {
  const { step, call, event } = moment;
  state.calls++;
  if (moment.wrote) state.wroteAt = step;
  if (changesFiles(state, moment) || isWaiting(moment)) {
    state.seen = [];
    return endLoop(state);
  }
  const { outcome } = event;
  if (!canLoop(moment, context)) return undefined;

  // A failure is the same however its output was filtered.
  const failed = outcome?.verdict === 'fail';
  const whole = failed && call.shell && !call.shell.filtered;
  const id = fingerprint(whole ? commandId(call) + outcome.signature : toolId(call) + outcome?.outputHash);
  const known = isUnreadable(moment) ? undefined : state.seen.find((one) => one.id === id);
  const fresh = { times: 0, onset: step, files: moment.before.id };
  const seen = keepRecent(state.seen, known ?? { id, calls: 0, novel: 0, ...fresh }, MAX_REMEMBERED);
  if (!known) state.novel++;
  const novel = state.novel - seen.novel;
  const between = state.calls - seen.calls - 1;
  // Coming back to a reference, or to a build that works, between new pieces of work is no loop.
  const busy = novel > (failed ? Math.max(NEW_RESULTS.between, between - novel) : between / 5);
  if (busy && seen.times > 1) Object.assign(seen, fresh);
  Object.assign(seen, { times: seen.times + 1, calls: state.calls, novel: state.novel });

  if (seen.times >= repeatsNeeded(moment, between) && !wasRequested(seen.times, context))
    return report(state, seen, trail, moment, context);
  return state.loop && state.novel - state.loop.novel >= NEW_RESULTS.toEnd ? endLoop(state) : undefined;
}

/** The same edit again leaves a file as it was, unless it appends or is seen to change it. */
function changesFiles(state: Repeats, moment: ResultMoment): boolean {
  if (!isEdit(moment)) return false;
  const { tool, shell } = moment.call;
  const last = state.edit;
  state.edit = toolId(moment.call);
  if (state.edit !== last) return true;
  const appends = tool.kind === 'shell' && />>|\btee -a/.test(withUnixNames(tool.command, shell));
  return shell?.effect === 'writes' && (appends || Boolean(moment.event.changes?.length));
}

function endLoop(state: Repeats): Resolution | undefined {
  const { loop } = state;
  state.loop = undefined;
  return loop && { key: KEY, resolved: true };
}

const isOtherTool = ({ tool }: CallEvent): boolean => tool.kind === 'mcp' || tool.kind === 'other';

/** A screenshot has no text, and may differ each time. */
const isUnreadable = ({ call, event }: ResultMoment): boolean =>
  isOtherTool(call) && (event.output.trim() === '' || /screenshot|computer|image/i.test(call.name));

function canLoop({ call, event }: ResultMoment, context: Context): boolean {
  if (event.status === 'interrupted' || event.status === 'refused' || idleKind(call)) return false;
  // Reruns are how a flake is measured.
  if (call.shell?.runsTests || event.outcome?.runner) return context.flakes().every(({ state }) => state === 'closed');
  return call.tool.kind === 'edit' ? event.status === 'ok' : call.tool.kind !== 'malformed';
}

function repeatsNeeded({ call, event }: ResultMoment, between: number): number {
  const verdict = event.outcome?.verdict;
  if (verdict === 'fail') return REPEATS.plain;
  if (!isOtherTool(call)) return verdict === 'pass' || !verdict ? REPEATS.success : REPEATS.plain;
  const shown = between > 0 || LOOKS.test(call.name) || NO_EFFECT.test(event.output.slice(0, 200));
  return shown ? REPEATS.tool : REPEATS.blind;
}

function describe(call: CallEvent, root?: string): string {
  const { tool } = call;
  if (tool.kind === 'read') return `Reading ${oneLine(projectPath(tool.path, root), 80)}`;
  if (tool.kind === 'edit') return `The same edit to ${oneLine(projectPath(tool.edits[0]?.path ?? '', root), 80)}`;
  return tool.kind === 'search' ? `Searching for ${oneLine(tool.query, 60)}` : `\`${commandOf(call)}\``;
}

/** The failure is one of the code, so the edits before it were attempts. */
const failsCheck = ({ shell }: CallEvent, outcome?: Outcome): boolean =>
  outcome?.verdict === 'fail' && Boolean(shell?.effect === 'checks' || outcome.runner || outcome.failures[0]?.path);

function report(state: Repeats, seen: Seen, trail: Trail, moment: ResultMoment, { root }: Context): Sighting {
  const { call, step, after } = moment;
  const { outcome } = moment.event;
  const what = describe(call, root);
  const result = outcome?.verdict === 'fail' ? failureOf(outcome) : 'the same result';
  const others = state.loop?.lines.filter((line) => !line.startsWith(`${what}: `)) ?? [];
  const lines = [...others, `${what}: ${seen.times} times from step ${seen.onset} to ${step}: ${result}`].slice(-6);
  state.loop = { novel: state.novel, lines };
  const compacted = (state.compactedAt ?? 0) >= seen.onset;
  const unchanged = after.id !== undefined && after.id === seen.files && (state.wroteAt ?? 0) < seen.onset;
  const checked = failsCheck(call, outcome);
  const onset = Math.min(seen.onset, (checked && firstAttempt(trail, call)) || step);
  const next = 'Another run will fail in the same way. Use what it has shown, or take a different step.';
  return {
    key: KEY,
    severity: 'warn',
    variant: compacted ? 'after-compaction' : 'same-result',
    onset,
    message: `${brief(what, 10)} has given the same result ${seen.times} times in the ${count(step - seen.onset + 1, 'step')} since step ${seen.onset}${unchanged ? ', with no file changed' : ''}.`,
    ...(checked && !compacted && { advice: adviceFrom(trail, onset, moment, next, root) }),
    evidence: lines,
  };
}
