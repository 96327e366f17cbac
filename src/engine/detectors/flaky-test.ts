import { projectPath } from '../../base/text/paths.ts';
import type { CallEvent, PromptEvent } from '../../events/event.ts';
import type { Outcome } from '../../events/outcome.ts';
import { brief, commandId, commandOf, keepRecent, outcomeOfRun } from '../facts/runs.ts';
import type { Context, Detector, Handling, Resolution, ResultMoment, Sighting } from './detector.ts';
import { doubtsIn, LUCK_KEY, suspicionOf } from './flaky-test/luck.ts';
import { type Flip, flipsBetween, isOfTheMachine, type Run, showsPass, toRun } from './flaky-test/run.ts';
import { noteBetween, noteCall, noteRun, onlyInspects, type Trace, type Traces } from './flaky-test/traces.ts';

const PASSES_TO_RESOLVE = 3;
const PASSES_TO_CLEAR_SUSPICION = 5;
const STEPS_FOR_SERVICE_TO_START = 10;
const MAX = { runs: 4, flakes: 6, trail: 8 };

const NOT_UP_YET = /ECONNREFUSED|connection refused|could not connect|failed to connect|starting up/i;
const NAMES_A_FLAKE = /flak[eyi]|intermit|non-?determin|sporadi|instab|inestab|нестабил|флак|不稳定|偶发|不安定|간헐/i;
const REFRESHES = /update|regen|generate|record|create-db|reset|clear|clean/i;
/** What a run may write that can change the next run's result by design. */
const SOURCE_OR_BASELINE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|c|cc|cpp|h|swift|sh|snap|golden)$|snapshot|baseline|golden/i;
const REPORT_FOLDER = /(?:^|\/)(?:coverage|htmlcov|[\w-]*reports?|test-results|\.?[\w-]*cache_*|build|dist|target)\//;

/** A test that is known to flip. `files` is where it was last seen to. */
type Flake = {
  target: string;
  test?: string;
  command: string;
  files: string;
  onset: number;
  /** The first flip, which is the step that the finding stands at. */
  first: string;
  passes: number;
  trail: string[];
};

type State = {
  /** The latest run of each command on each state of the files, since anything that could explain a flip. */
  runs: (Run & { command: string; files: string })[];
  environment?: string;
  /** A state that differs from `of` only by what test runs left behind. */
  alias?: { id: string; of: string };
  serviceAt?: number;
  /** The last step after which the agent spoke of a flake. */
  namedAt?: number;
  flakes: Flake[];
  traces: Traces;
  /** The one test of this instruction whose pass may be luck. It is `asked` about once the whole run is green. */
  suspect?: { test: string; command: string; sighting: Sighting; asked?: boolean; passes: number };
};

export const flakyTest: Detector<State> = {
  name: 'flaky-test',
  explains: 'flake',
  asks: ['chances'],
  scope: 'session',
  start: () => ({ runs: [], flakes: [], traces: { list: [], replaced: [] } }),
  doubts: ({ traces, suspect, flakes }, call, result) =>
    suspect?.asked || flakes.length > 0 ? [] : doubtsIn(traces.list, call, result, suspect?.test),
  observe(state, moment, context) {
    if (moment.type === 'prompt') noteUser(state, moment.event);
    // Where other tests fail to the end, no green run comes at which to ask.
    if (moment.type === 'turn-end' && !moment.event.lane) return ask(state);
    if (moment.type === 'message' && NAMES_A_FLAKE.test(moment.event.text)) state.namedAt = moment.step;
    if (moment.type !== 'result') return undefined;
    const { step, call, event } = moment;
    const outcome = outcomeOfRun(moment);
    const isTest = call.shell && (call.shell.runsTests || outcome?.runner);
    if (isTest ? changesConditions(state, call) : mayExplain(moment)) state.runs = [];
    if (call.shell?.changesEnvironment || event.status === 'running') state.serviceAt = step;
    noteCall(state.traces, moment, Boolean(isTest), context.root);
    if (!isTest) return undefined;
    state.environment = call.shell?.environment;
    const files = filesOfRun(state, moment);
    const killed = [124, 130, 137, 143].includes(event.exitCode ?? 0);
    if (!outcome || killed) return undefined;

    const command = commandId(call);
    const looped = reportRounds(state, outcome, { command, files: files ?? '' }, moment, context);
    if (looped) return [...settle(state), looped];
    const cleared = countPasses(state, outcome, command, call);
    const run = toRun(step, outcome);
    if (!run) return cleared;
    const traced = outcome.rounds ? [] : noteRun(state.traces, run, command, moment, files);
    const proved = files ? compare(state, run, { command, files }, call, context) : [];
    if (state.flakes.length > 0) return [...settle(state), ...proved];
    suspectAmong(state, traced, moment, context);
    return [...cleared, ...proved, ...(run.verdict === 'pass' ? ask(state) : [])];
  },
};

/** The user may have started or mended anything. */
function noteUser(state: State, { tone }: PromptEvent): void {
  state.runs = [];
  for (const trace of state.traces.list) noteBetween(trace, 'outside');
  if (!tone?.continues)
    Object.assign(state, { flakes: [], namedAt: undefined, suspect: undefined, traces: { list: [], replaced: [] } });
}

/** The tests that flipped since the last run on these files, and what became of the known flakes. */
function compare(
  state: State,
  run: Run,
  where: Conditions,
  call: CallEvent,
  context: Context,
): (Sighting | Resolution)[] {
  const { command, files } = where;
  const earlier = state.runs.find((known) => known.command === command && known.files === files);
  state.runs = state.runs.filter((known) => known !== earlier);
  keepRecent(state.runs, { ...run, command, files }, MAX.runs);
  const flips = earlier ? flipsBetween(earlier, run).filter((flip) => !isExplained(flip, state)) : [];
  // Tests that flip together make one finding, named for a known flake among them or else for the first.
  const flip = flips.find(({ failure }) => state.flakes.some(({ test }) => test === failure.test)) ?? flips[0];
  if (flip) return [reportFlip(state, flip, flips.length - 1, where, call, context)];
  return state.flakes.flatMap((flake) => follow(state, flake, run, where, context) ?? []);
}

function suspectAmong(state: State, traces: Trace[], { event }: ResultMoment, context: Context): void {
  if (state.suspect?.asked) return;
  // Each run judges it afresh: it may have failed again, or been seeded.
  if (traces.some(({ test }) => test === state.suspect?.test)) state.suspect = undefined;
  for (const trace of event.chances ? traces : []) {
    const { test, command, marks } = trace;
    if (marks.at(-1)?.reason !== undefined || state.suspect?.sighting.severity === 'warn') continue;
    const chance = event.chances?.find((one) => one.test === test);
    const sighting = suspicionOf(trace, chance, context.saved);
    if (!sighting) continue;
    if (isNamedByUser(test, context)) sighting.severity = 'note';
    state.suspect = { test, command, sighting, passes: 0 };
  }
}

function ask({ suspect }: State): Sighting[] {
  if (!suspect || suspect.asked) return [];
  Object.assign(suspect, { asked: true, passes: 0 });
  return [suspect.sighting];
}

/** A proof takes the place of a suspicion. */
function settle(state: State): Resolution[] {
  if (state.suspect?.asked) return [{ key: LUCK_KEY, resolved: true }];
  state.suspect = undefined;
  return [];
}

/** Reruns that keep passing clear the suspect, whether they run it alone or with the rest. */
function countPasses(
  { suspect }: State,
  { verdict, rounds, failures, counts }: Outcome,
  command: string,
  call: CallEvent,
): Resolution[] {
  if (!suspect?.asked) return [];
  const names = [titleOf(suspect.test), /[\w-]+(?:\.\w+)+/.exec(suspect.test)?.[0]];
  if (command !== suspect.command && !names.some((name) => name && call.shell?.core.includes(name))) return [];
  const passed = rounds?.every((failed) => failed === 0) || verdict === 'pass';
  const othersFail = counts && failures.length > 0 && failures.every(({ test }) => test && test !== suspect.test);
  if (passed || othersFail) suspect.passes += rounds?.length ?? 1;
  else if (verdict === 'fail') suspect.passes = 0;
  return suspect.passes >= PASSES_TO_CLEAR_SUSPICION ? [{ key: LUCK_KEY, resolved: true }] : [];
}

/** One command that repeats a run, with rounds that went differently. */
function reportRounds(
  state: State,
  { rounds = [], failures }: Outcome,
  where: Conditions,
  { step, call }: ResultMoment,
  context: Context,
): Sighting | undefined {
  const fewest = Math.min(...rounds);
  const worse = rounds.filter((failed) => failed > fewest).length;
  if (worse === 0 || failures.some(({ reason }) => isOfTheMachine(reason) || NOT_UP_YET.test(reason))) return undefined;
  // The output does not say which round a name belongs to, so a name counts only where there is no other.
  const [failure] = failures.length === 1 && fewest === 0 ? failures : [];
  const target = failure?.test ?? commandOf(call);
  const first = `${fewest ? 'had more failures in' : 'failed'} ${worse} of ${rounds.length} runs at step ${step} on identical files, so it is flaky.`;
  const known = state.flakes.find((flake) => flake.target === target);
  const fresh = { target, test: failure?.test, ...where, onset: step, first, passes: 0, trail: [] };
  const flake: Flake = keepRecent(state.flakes, known ?? fresh, MAX.flakes);
  keepRecent(flake.trail, `Step ${step}: ${commandOf(call)}: failures in each run: ${rounds.join(', ')}`, MAX.trail);
  const seen = sightingOf(flake, flake.first, context);
  // An agent that has spoken of a flake, or been told of this one, is measuring it.
  const isMeasured = known !== undefined || (!state.suspect?.asked && state.namedAt !== undefined);
  const path = failure?.path && projectPath(failure.path, context.root);
  return { ...seen, ...(isMeasured && { severity: 'note' }), path, line: failure?.line };
}

function changesConditions(state: State, { shell }: CallEvent): boolean {
  if (shell?.changesEnvironment || shell?.environment !== state.environment) return true;
  const options = shell?.core.match(/ --\S+/g)?.join('') ?? '';
  return REFRESHES.test(options);
}

/** Whether a call can change a result in a way that the files do not show. */
function mayExplain({ call, event }: ResultMoment): boolean {
  const { tool, shell } = call;
  if (event.status === 'refused' || event.status === 'rejected') return false;

  if (!shell) return tool.kind === 'mcp' || tool.kind === 'delegate' || tool.kind === 'poll';
  if (shell.changesEnvironment) return true;
  return shell.effect !== 'reads' && !onlyInspects(call);
}

/** The files that the tests ran on: for `sed -i … && pytest`, those after the call. */
function filesOfRun(state: State, { call, before, after, changed }: ResultMoment): string | undefined {
  if (call.shell?.effect === 'writes') {
    if (before.id === after.id) state.runs = [];
    return after.id;
  }
  const files = state.alias && before.id === state.alias.id ? state.alias.of : before.id;
  if (!files || !after.id || before.id === after.id) return files;
  const artefacts = changed.every((path) => REPORT_FOLDER.test(path) || !SOURCE_OR_BASELINE.test(path));
  if (changed.length === 0 || !artefacts) return undefined;
  state.alias = { id: after.id, of: files };
  return files;
}

function isExplained({ failure, failedAt, passedAt }: Flip, { serviceAt }: State): boolean {
  const starting = serviceAt !== undefined && failedAt < passedAt && failedAt - serviceAt <= STEPS_FOR_SERVICE_TO_START;
  return isOfTheMachine(failure.reason) || (starting && NOT_UP_YET.test(failure.reason));
}

type Conditions = Pick<Flake, 'command' | 'files'>;

function reportFlip(
  state: State,
  flip: Flip,
  others: number,
  where: Conditions,
  call: CallEvent,
  context: Context,
): Sighting {
  const { failure, failedAt, passedAt } = flip;
  const { test, path, line } = failure;
  const target = test ?? commandOf(call);
  const onset = Math.min(failedAt, passedAt);
  const known = state.flakes.find((flake) => flake.target === target);
  const first = `failed at step ${failedAt} and passed at step ${passedAt} on identical files, so it is flaky.`;
  const flake = keepRecent(
    state.flakes,
    known ?? { target, test, ...where, onset, first, passes: 0, trail: [] },
    MAX.flakes,
  );
  const lines = [
    `Step ${failedAt}: ${commandOf(call)}: failed: ${failure.reason}`,
    `Step ${passedAt}: ${commandOf(call)}: passed`,
  ];
  const trail = [...new Set([...flake.trail, ...(failedAt < passedAt ? lines : lines.reverse())])].slice(-MAX.trail);
  Object.assign(flake, { ...where, passes: 0, trail });
  const also = others > 0 ? ` So did ${others} more.` : '';
  const again = ` It ${failedAt > passedAt ? 'failed' : 'passed'} again at step ${Math.max(failedAt, passedAt)}.`;
  const seen = sightingOf(flake, flake.first + (known ? again : also), context);
  // An agent that has called the failure a flake needs no telling, unless it goes on rerunning.
  const isNamed = !known && !state.suspect?.asked && (state.namedAt ?? 0) >= onset;
  return { ...seen, ...(isNamed && { severity: 'note' }), path: path && projectPath(path, context.root), line };
}

/** A known flake that fails on after further changes is being chased; one that keeps passing on new files is mended. */
function follow(
  state: State,
  flake: Flake,
  run: Run,
  where: Conditions,
  context: Context,
): Sighting | Resolution | undefined {
  const failure = run.failures.find(({ test }) => test === flake.test && (test || where.command === flake.command));
  if (failure) flake.passes = 0;
  if (where.files === flake.files) return undefined;
  if (failure) {
    flake.files = where.files;
    keepRecent(flake.trail, `Step ${run.step}: failed after further changes: ${failure.reason}`, MAX.trail);
    const fact = `${flake.first} It failed again at step ${run.step}, after further changes.`;
    return {
      ...sightingOf(flake, fact, context),
      path: failure.path && projectPath(failure.path, context.root),
      line: failure.line,
    };
  }
  if (where.command !== flake.command || !showsPass(run, flake.test) || ++flake.passes < PASSES_TO_RESOLVE)
    return undefined;
  state.flakes = state.flakes.filter((other) => other !== flake);
  return { key: flake.target, resolved: true };
}

const titleOf = (test: string): string => test.split(/ > |::|\./).at(-1) ?? test;

/** The user who names a test as flaky needs no telling. */
function isNamedByUser(test: string, { instructions }: Context): boolean {
  const title = titleOf(test);
  return instructions.some((text) => /flak|intermittent/i.test(text) && title.length > 3 && text.includes(title));
}

function sightingOf({ target, test, onset, trail }: Flake, fact: string, context: Context): Sighting {
  return {
    key: target,
    severity: isNamedByUser(target, context) ? 'note' : 'warn',
    target,
    onset,
    message: `${test ? `The test "${brief(test, 14)}"` : `\`${brief(target, 8)}\``} ${fact}`,
    evidence: [...trail],
  };
}

export const flakyTestHandling: Handling = {
  topic: 'digging',
  sendsBack: true,
  inRunGrid: 'flaky',
  wording: {
    advice:
      'Make the test deterministic before anything else: look for randomness, time, ordering or shared state. Until then, its result says nothing about a change.',
    question: 'Should the agent make this test deterministic first, or leave it and carry on?',
  },
  variants: {
    suspected: {
      advice:
        'Run it ten times on unchanged files, showing each summary. If any run fails, make it deterministic first.',
      question: 'Should the agent rerun this test on unchanged files before its pass is accepted?',
    },
  },
  nextStep: 'Make the test deterministic first. To find the cause: stopdigging flaky -- COMMAND',
};
