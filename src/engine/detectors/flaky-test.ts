import { fingerprint } from '../../base/text/hash.ts';
import { projectPath } from '../../base/text/paths.ts';
import { oneLine } from '../../base/text/plain.ts';
import type { CallEvent } from '../../events/event.ts';
import type { Outcome } from '../../events/outcome.ts';
import { brief, commandId, commandOf, keepRecent, outcomeOfRun } from '../facts/runs.ts';
import type { Context, Detector, Handling, Resolution, ResultMoment, Sighting } from './detector.ts';

const PASSES_TO_RESOLVE = 3;
const STEPS_FOR_SERVICE_TO_START = 10;
const MAX = { runs: 4, flakes: 6, trail: 8 };

/** Failures that come from the machine or from a first run, and that a rerun cures for a reason. */
const NOT_THE_TEST =
  /not permitted|permission denied|EPERM|EACCES|sandbox|read-only file system|no space left|ENOSPC|ENOTFOUND|EAI_AGAIN|could not (?:resolve|transfer)|no such host|no module named|cannot find module|command not found|missing script|(?:snapshot|baseline|golden).{0,80}(?:n't exist|not exist|written|writing|created)/i;
const NOT_UP_YET = /ECONNREFUSED|connection refused|could not connect|failed to connect|starting up/i;
const NAMES_A_FLAKE = /flak[eyi]|intermit|non-?determin|sporadi|instab|inestab|нестабил|флак|不稳定|偶发|不安定|간헐/i;
const ONLY_INSPECTS = /lint|--noEmit|mypy|pyright|flake8|ruff|\b(?:vet|clippy|type-?check|biome)\b|--check/;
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
};

export const flakyTest: Detector<State> = {
  name: 'flaky-test',
  explains: 'flake',
  scope: 'session',
  start: () => ({ runs: [], flakes: [] }),
  observe(state, moment, context) {
    // The user may have started or mended anything.
    if (moment.type === 'prompt') Object.assign(state, { runs: [] }, !moment.event.tone?.continues && { flakes: [] });
    if (moment.type === 'message' && NAMES_A_FLAKE.test(moment.event.text)) state.namedAt = moment.step;
    if (moment.type !== 'result') return undefined;
    const { step, call, event } = moment;
    const outcome = outcomeOfRun(moment);
    const isTest = call.shell && (call.shell.runsTests || outcome?.runner);
    if (isTest ? changesConditions(state, call) : mayExplain(moment)) state.runs = [];
    if (call.shell?.changesEnvironment || event.status === 'running') state.serviceAt = step;
    if (!isTest) return undefined;
    state.environment = call.shell?.environment;
    const files = filesOfRun(state, moment);
    const killed = [124, 130, 137, 143].includes(event.exitCode ?? 0);
    const run = outcome && !killed && toRun(step, outcome);
    if (!run || !files) return undefined;

    const command = commandId(call);
    const earlier = state.runs.find((known) => known.command === command && known.files === files);
    state.runs = state.runs.filter((known) => known !== earlier);
    keepRecent(state.runs, { ...run, command, files }, MAX.runs);
    const flips = earlier ? flipsBetween(earlier, run).filter((flip) => !isExplained(flip, state)) : [];
    // Tests that flip together make one finding, named for a known flake among them or else for the first.
    const flip = flips.find(({ failure }) => state.flakes.some(({ test }) => test === failure.test)) ?? flips[0];
    if (flip) return [reportFlip(state, flip, flips.length - 1, { command, files }, call, context)];
    return state.flakes.flatMap((flake) => follow(state, flake, run, { command, files }, context) ?? []);
  },
};

function changesConditions(state: State, { shell }: CallEvent): boolean {
  if (shell?.changesEnvironment || shell?.environment !== state.environment) return true;
  const options = shell?.core.match(/ --\S+/g)?.join('') ?? '';
  return REFRESHES.test(options);
}

/** Whether a call can change a result in a way that the files do not show. */
function mayExplain({ call: { tool, shell }, event }: ResultMoment): boolean {
  if (event.status === 'refused' || event.status === 'rejected') return false;

  if (!shell) return tool.kind === 'mcp' || tool.kind === 'delegate' || tool.kind === 'poll';
  if (shell.changesEnvironment) return true;
  return shell.effect !== 'reads' && !(shell.effect === 'checks' && ONLY_INSPECTS.test(shell.core));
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
  return NOT_THE_TEST.test(failure.reason) || (starting && NOT_UP_YET.test(failure.reason));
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
  const isNamed = !known && (state.namedAt ?? 0) >= onset;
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

function sightingOf({ target, test, onset, trail }: Flake, fact: string, { instructions }: Context): Sighting {
  const title = target.split(/ > |::|\./).at(-1) ?? target;
  const known = instructions.some(
    (text) => /flak|intermittent/i.test(text) && title.length > 3 && text.includes(title),
  );
  return {
    key: target,
    // The user who names a test as flaky needs no telling.
    severity: known ? 'note' : 'warn',
    target,
    onset,
    message: `${test ? `The test "${brief(test, 14)}"` : `\`${brief(target, 8)}\``} ${fact}`,
    evidence: [...trail],
  };
}

export const flakyTestHandling: Handling = {
  topic: 'digging',
  inRunGrid: 'flaky',
  wording: {
    advice:
      'Make the test deterministic before anything else: look for randomness, time, ordering or shared state. Until then, its result says nothing about a change.',
    question: 'Should the agent make this test deterministic first, or leave it and carry on?',
  },
  nextStep: 'Make the test deterministic first. To find the cause: stopdigging flaky -- COMMAND',
};

const MAX_FAILURES = 8;

/** A test run, in as little as a later one needs to be compared with it. */
type Run = {
  step: number;
  verdict: 'pass' | 'fail';
  /** A failure without `test` is that of the whole command. */
  failures: { test?: string; reason: string; path?: string; line?: number }[];
  /** Fingerprints of the names that passed, and that were skipped. */
  passed: string;
  skipped: string;
  counts?: Outcome['counts'];
  /** A known runner reported on it. */
  known: boolean;
  /** The list of failures is whole. */
  complete: boolean;
};

const mark = (test: string): string => `${fingerprint(test).slice(-6)},`;

function toRun(step: number, outcome: Outcome): Run | undefined {
  const { verdict, counts, partial } = outcome;
  if (verdict === 'unclear') return undefined;
  const named = outcome.failures.filter(({ test }) => test);
  const failures = (named.length > 0 ? named : [outcome.failures[0] ?? { reason: '' }])
    .slice(0, verdict === 'fail' ? MAX_FAILURES : 0)
    .map((failure) => ({ ...failure, reason: oneLine(failure.reason, 160) }));
  const complete =
    verdict === 'pass' ? !partial || Boolean(counts) : counts?.failed === named.length && named.length <= MAX_FAILURES;
  const [passed = '', skipped = ''] = [outcome.passed, outcome.skipped].map((names) => names.map(mark).join(''));
  return { step, verdict, failures, passed, skipped, counts, complete, known: Boolean(outcome.runner) };
}

/** Whether `run` shows a pass of a test that failed in `other`: by name, or because it ran the same tests. */
function showsPass(run: Run, test: string | undefined, other?: Run): boolean {
  if (test && run.passed.includes(mark(test))) return true;
  // A run that never reached its tests says nothing about them, whichever way it ended.
  if (other && (run.known !== other.known || (other.known && !test && !other.counts?.failed))) return false;
  if (!run.complete || (test && run.skipped.includes(mark(test)))) return false;
  const [mine, theirs] = [run.counts, other?.counts];
  if (mine && theirs && mine.skipped > theirs.skipped && theirs.passed + theirs.failed > mine.passed) return false;
  if (run.verdict === 'pass') return true;
  const sameTests = mine && theirs && mine.passed + mine.failed === theirs.passed + theirs.failed;
  return Boolean(test && sameTests) && !run.failures.some((failure) => failure.test === test);
}

type Flip = { failure: Run['failures'][number]; failedAt: number; passedAt: number };

/** The tests that failed in one of two runs and passed in the other. */
function flipsBetween(earlier: Run, later: Run): Flip[] {
  const oneWay = (failing: Run, passing: Run): Flip[] =>
    failing.failures
      .filter(({ test }) => showsPass(passing, test, failing))
      .map((failure) => ({ failure, failedAt: failing.step, passedAt: passing.step }));
  return [...oneWay(earlier, later), ...oneWay(later, earlier)];
}
