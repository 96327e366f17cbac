import { clip, oneLine, stripEscapes } from '../../../base/text/plain.ts';
import type { CheckKind } from '../../../events/silencing.ts';
import { kindsIn } from '../../../evidence/silencing/checkers.ts';
import { commandId, commandOf, failureOf, outcomeOfRun } from '../../facts/runs.ts';
import type { ResultMoment } from '../detector.ts';

const MAX = { read: 4000, words: 1500, files: 30, tests: 10 };

/** A check that has failed, and has not passed since. */
export type Failed = {
  step: number;
  /** Equal for the run that would show it mended. */
  id: string;
  /** A check that the agent ran, any other program, a commit or push that was refused, CI's report, or the person's. */
  source: 'check' | 'program' | 'gate' | 'ci' | 'person';
  /** For messages: the command, and the first thing that it found. */
  title: string;
  reason: string;
  /** Empty where there is no telling, as for a build. */
  kinds: CheckKind[];
  /** The names of the files that it mentions, and of the tests that failed. */
  files: string[];
  tests: string[];
  /** What it said, in lower case. */
  words: string;
  /** It has raised its one alarm. */
  told?: boolean;
};

const GATED = /\bgit(?: -\S+(?: [^-\s]\S*)?){0,4} (?:commit|push|merge|rebase)\b|\bgh pr merge\b/;
const HOOK_REFUSES =
  /^husky (?:-|>) .*fail|\b(?:pre-commit|pre-push|commit-msg)\b.{0,40}(?:fail|exited|declined|block)|^- hook id: |🥊|^✖ .*(?:found|failed)|\[FAILED\]|required status check|policy prohibits/im;
/** Git stopped for a reason of its own. */
const GIT_REFUSES =
  /nothing (?:added )?to commit|no changes added|\[rejected\]|non-fast-forward|^fatal: |^CONFLICT|did not match any file|gpg failed|paths are ignored|^remote: /m;
const ASKS_CI = /\b(?:gh (?:run (?:view|watch|list)|pr checks)|glab ci)\b/;
const CI_FAILED = /##\[error\]|^X |(?:^|\t)fail(?:ure|ed)?\t|"conclusion": ?"failure"|exit code [1-9]|Job failed/m;
/** A checker's complaint, for when a pipe hides its exit code. */
const DIAGNOSTIC = /^\S+\.\w+[:(]\d+\S* .*\w|^ +\d+:\d+ +error |^ *--> \S+:\d+|^Found [1-9]\d* errors?/m;

const filesIn = (text: string): string[] =>
  [...new Set(text.split(/[^\w.@+-]+/).filter((word) => word.length < 80 && /\w\.[a-z]{1,6}$/.test(word)))].slice(
    0,
    MAX.files,
  );

function kindsShown(text: string): CheckKind[] {
  const isTypes = /\bTS\d{4}\b|^Type error: |: error: .*\[[a-z-]+\]$|\(report\w+\)|\b(?:tsc|mypy|pyright)\b/m.test(
    text,
  );
  const isLint =
    /^ +\d+:\d+ +(?:[Ee]rror|[Ww]arning)|lint\b|clippy|ruff|flake8|rubocop|-W(?:error|[a-z-]{4})|-D warnings|\b[A-Z]{1,3}\d{3,4}\b(?<!TS\d{4})/m.test(
      text,
    );
  return [...(isTypes ? (['types'] as const) : []), ...(isLint ? (['lint'] as const) : [])];
}

function tellingLine(output: string): string {
  const lines = output.trim().split('\n');
  return lines.find((line) => CI_FAILED.test(line)) ?? lines.at(-1) ?? '';
}

function sourceOf(moment: ResultMoment, output: string): Failed['source'] | undefined {
  const { tool, shell } = moment.call;
  const outcome = outcomeOfRun(moment);
  const command = tool.kind === 'shell' ? tool.command.slice(0, MAX.read) : '';
  if (ASKS_CI.test(command)) return CI_FAILED.test(output) ? 'ci' : undefined;
  const failed = outcome?.verdict === 'fail';
  if (GATED.test(command) && !/^\[[^\]\n]+ [\da-f]{7,}\] (?![\s\S]*(?:failed to push|pre-push))/m.test(output))
    if (HOOK_REFUSES.test(output) || (failed && !GIT_REFUSES.test(output))) return 'gate';
  if (!outcome) return undefined;
  const isCheck =
    shell?.runsTests ||
    outcome.runner ||
    shell?.effect === 'checks' ||
    kindsIn(shell?.core.slice(0, 80) ?? '').some((kind) => kind !== 'tests');
  if (isCheck) return failed || (outcome.verdict === 'unclear' && DIAGNOSTIC.test(output)) ? 'check' : undefined;
  return failed ? 'program' : undefined;
}

/** All of CI is one check, and so are all hooks. */
export function checkId({ call }: ResultMoment): string {
  const command = call.tool.kind === 'shell' ? call.tool.command.slice(0, MAX.read) : '';
  return ASKS_CI.test(command) ? 'ci' : GATED.test(command) ? 'gate' : commandId(call);
}

export function failureIn(moment: ResultMoment): Failed | undefined {
  const { call, event, step } = moment;
  if ((call.tool.kind !== 'shell' && call.tool.kind !== 'poll') || (event.status !== 'ok' && event.status !== 'failed'))
    return undefined;
  // A journal keeps no more, so a saved session is read as a live one is.
  const output = stripEscapes(clip(event.output, MAX.read));
  const source = sourceOf(moment, output);
  if (!source) return undefined;
  const { failures = [], runner } = event.outcome ?? {};
  const tests = failures.flatMap(({ test }) => (test ? oneLine(test, 160) : [])).slice(0, MAX.tests);
  const named = source === 'check' ? kindsIn(call.shell?.core ?? '') : source === 'ci' ? kindsIn(output) : [];
  const ranTests =
    tests.length > 0 || (runner !== undefined && event.outcome?.counts?.failed !== 0) || call.shell?.runsTests;
  const gate = source === 'gate' && call.tool.kind === 'shell' ? GATED.exec(call.tool.command)?.[0] : undefined;
  return {
    step,
    id: checkId(moment),
    source,
    title: source === 'ci' ? 'CI' : oneLine(gate ?? commandOf(call), 60),
    reason: event.outcome?.failures.length
      ? failureOf(event.outcome)
      : oneLine(DIAGNOSTIC.exec(output)?.[0] ?? tellingLine(output), 200),
    kinds: [
      ...new Set([
        ...named.filter((kind) => kind !== 'tests' || source === 'ci'),
        ...(tests.length ? [] : kindsShown(output)),
        ...(ranTests ? (['tests'] as const) : []),
      ]),
    ],
    files: filesIn(`${failures.map(({ path = '' }) => path).join(' ')} ${output}`),
    tests,
    words: clip(output.replace(/\s+/g, ' '), MAX.words).toLowerCase(),
  };
}

const CHECK = String.raw`(?:ci|pipeline|workflow|github actions?|build|deploy(?:ment)?|checks?|hooks?|pre-commit|\w*lint(?:er|ing)?|clippy|ruff|mypy|pyright|rubocop|tsc|type(?:script|s|[- ]?check(?:ing)?)?|tests?|test_\w+)`;
const REPORTS_CHECK = new RegExp(
  String.raw`\b${CHECK}\b[^.\n]{0,40}\b(?:fail\w*|red|broken|errors?|complain\w*)\b|\b(?:fix|failing|broken|red)\b(?: the| all| my| our| these)* ${CHECK}\b|\b(?:get|make)\b[^.\n]{0,20}\b${CHECK}\b[^.\n]{0,20}\b(?:green|pass\w*)\b`,
  'i',
);
const PASTED_ERROR = /^Traceback \(most|^\s+at .*:\d+:\d+\)?$|\berror TS\d+|^\S+\.\w+:\d+:\d+:? /m;

/** The person says that a check fails, or pastes its output. */
export function failureReported(prompt: string, step: number): Failed | undefined {
  const text = clip(prompt, MAX.read);
  // In a long plan, such words are about what may happen.
  const said = text.length < 600 ? REPORTS_CHECK.exec(text)?.[0] : undefined;
  if (!said && !PASTED_ERROR.test(text)) return undefined;
  return {
    step,
    id: 'person',
    source: 'person',
    title: 'a check',
    reason: oneLine(text, 200),
    kinds: [...new Set([...kindsIn(said ?? ''), ...kindsShown(text)])],
    files: filesIn(text),
    tests: [],
    words: clip(text, MAX.words).toLowerCase(),
  };
}
