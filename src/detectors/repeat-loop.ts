import type { CallEvent } from '../events/event.ts';
import type { Outcome } from '../events/outcome.ts';
import { fingerprint } from '../text/hash.ts';
import { projectPath } from '../text/paths.ts';
import { count, oneLine } from '../text/plain.ts';
import type { Context, Detector, Resolution, ResultMoment, Sighting } from './detector.ts';
import { isEdit } from './digging/attempts.ts';
import { type Rejections, watchRejections } from './digging/rejections.ts';
import { brief, commandId, commandOf, failureOf, keepRecent } from './digging/runs.ts';

const REPEATS = 5;
/** A command that succeeds may be repeated on purpose: to be sure of a test, or to step through something. */
const REPEATS_OF_SUCCESS = 12;
/** So many new results between two repeats still leave it a loop; so many in a row end one. */
const NEW_RESULTS = { between: 2, toEnd: 6 };
const MAX_REMEMBERED = 60;
const KEY = 'same-result';

const LOG = /\.(?:log|out|output|pid)$|\b(?:status|progress)(?:\.(?:txt|json))?$/;
const NOT_YET = /\b(?:pending|running|in.progress|waiting|queued|starting|building|not (?:yet|ready))\b/i;

/** A call with its result. `calls` and `novel` are the lane's totals when it was last seen. */
type Seen = { id: string; times: number; onset: number; calls: number; novel: number };

type State = {
  calls: number;
  novel: number;
  seen: Seen[];
  rejections: Rejections;
  /** The last edit's call, so that making it again is no change. */
  edit?: string;
  compactedAt?: number;
  loop?: { novel: number; lines: string[] };
};

export const repeatLoop: Detector<State> = {
  name: 'repeat-loop',
  scope: 'streak',
  start: () => ({ calls: 0, novel: 0, seen: [], rejections: { recent: [], reported: [] } }),
  observe(state, moment, context) {
    if (moment.type === 'compaction') state.compactedAt = moment.step;
    if (moment.type !== 'result') return undefined;
    state.calls++;
    const rejections = watchRejections(state.rejections, moment, state.calls, context.root);
    const repeat = watchRepeats(state, moment, context);
    return repeat ? [...rejections, repeat] : rejections;
  },
};

function watchRepeats(state: State, moment: ResultMoment, context: Context): Sighting | Resolution | undefined {
  const { step, call, event } = moment;
  const edit = isEdit(moment) ? fingerprint(JSON.stringify(call.tool)) : state.edit;
  if (edit !== state.edit || isWaiting(moment)) {
    Object.assign(state, { edit, seen: [] });
    return endLoop(state);
  }
  const { outcome } = event;
  if (!outcome || !canLoop(moment, outcome, context)) return undefined;

  // A failure is the same however its output was filtered.
  const failed = call.shell && outcome.verdict === 'fail' && !call.shell.filtered;
  const id = fingerprint(failed ? commandId(call) + outcome.signature : JSON.stringify(call.tool) + outcome.outputHash);
  const known = state.seen.find((one) => one.id === id);
  const seen = keepRecent(state.seen, known ?? { id, times: 0, onset: step, calls: 0, novel: 0 }, MAX_REMEMBERED);
  if (!known) state.novel++;
  const novel = state.novel - seen.novel;
  // Coming back to a file between new discoveries is study, not a loop.
  const busy = novel > Math.max(NEW_RESULTS.between, state.calls - seen.calls - 1 - novel);
  if (busy && seen.times > 1) Object.assign(seen, { times: 0, onset: step });
  Object.assign(seen, { times: seen.times + 1, calls: state.calls, novel: state.novel });

  if (seen.times >= (outcome.verdict === 'pass' ? REPEATS_OF_SUCCESS : REPEATS))
    return report(state, seen, moment, outcome, context);
  return state.loop && state.novel - state.loop.novel >= NEW_RESULTS.toEnd ? endLoop(state) : undefined;
}

function endLoop(state: State): Resolution | undefined {
  const { loop } = state;
  state.loop = undefined;
  return loop && { key: KEY, resolved: true };
}

function isWaiting({ call: { tool, shell }, event }: ResultMoment): boolean {
  if (tool.kind === 'poll' || event.status === 'running') return true;
  if (tool.kind === 'read') return LOG.test(tool.path);
  if (!shell || shell.runsTests) return false;
  if (shell.waits || shell.reads?.some((path) => LOG.test(path))) return true;
  return event.output.length < 400 && NOT_YET.test(event.output);
}

function canLoop({ call: { tool, shell }, event }: ResultMoment, outcome: Outcome, { findings }: Context): boolean {
  if (event.status === 'interrupted') return false;
  // Reruns are how a flake is measured.
  if (shell?.runsTests || outcome.runner)
    return !findings.some(({ detector, state }) => detector === 'flaky-test' && state !== 'closed');
  // Nothing tells what another tool's "ok" did: it may turn a page each time.
  if (tool.kind === 'mcp' || tool.kind === 'other') return outcome.verdict === 'fail';
  return tool.kind === 'shell' || tool.kind === 'read' || tool.kind === 'search';
}

function describe(call: CallEvent, root?: string): string {
  const { tool } = call;
  if (tool.kind === 'read') return `Reading ${oneLine(projectPath(tool.path, root), 80)}`;
  return tool.kind === 'search' ? `Searching for ${oneLine(tool.query, 60)}` : `\`${commandOf(call)}\``;
}

function report(state: State, seen: Seen, { call, step }: ResultMoment, outcome: Outcome, context: Context): Sighting {
  const what = describe(call, context.root);
  const result = outcome.verdict === 'fail' ? failureOf(outcome) : 'the same result';
  const others = state.loop?.lines.filter((line) => !line.startsWith(`${what}: `)) ?? [];
  const lines = [...others, `${what}: ${seen.times} times from step ${seen.onset} to ${step}: ${result}`].slice(-6);
  state.loop = { novel: state.novel, lines };
  const compacted = (state.compactedAt ?? 0) >= seen.onset;
  return {
    key: KEY,
    severity: 'warn',
    variant: compacted ? 'after-compaction' : 'same-result',
    onset: seen.onset,
    message: `${brief(what, 10)} has given the same result ${seen.times} times in the ${count(step - seen.onset + 1, 'step')} since step ${seen.onset}, with no file changed.`,
    evidence: lines,
  };
}
