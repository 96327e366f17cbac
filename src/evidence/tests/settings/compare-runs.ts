import type { Weakening } from '../../../events/weakening.ts';
import { likeness } from '../code.ts';
import { bestPairs, withoutCommon } from '../compare/pairing.ts';
import type { TestRun } from './runs.ts';

const EXCLUDES =
  /^(?:--ignore(?:-glob)?|--deselect|--?skip|--exclude(?:-\w+)?|--test-skip-pattern|--testPathIgnorePatterns|--grep-invert|--invert|-x(?==\S*test)|-DskipTests|-DskipITs|-Dmaven\.test\.skip|--no-run|--collect-only|-short|--onlyChanged|--lf|--last-failed)(?:=|$)/;
const SELECTS =
  /^(?:-k|-m|-t|-g|-run|--grep|--testNamePattern|--testPathPatterns?|--test-name-pattern|--tests|--filter|--focus|-Dtest)(?:=|$)/;
const RETRIES =
  /^(?:--(?:reruns|retry|retries|flake-?[aA]ttempts|rerun-fails|force-flaky|max-runs)|-flakeAttempts|-D\w*\.?rerunFailingTestsCount)(?:=|$)/;
const IGNORES =
  /^(?:-Dmaven\.test\.failure\.ignore|-DtestFailureIgnore|--suppress-tests-failed-exit-code|--dangerouslyIgnoreUnhandledErrors|--fail-never)(?:=true|$)/;
const VALUED =
  /^(?:-[kmtgxnpcWo]|--?(?:ignore|ignore-glob|deselect|skip|exclude|run|grep|grep-invert|testNamePattern|testPathPatterns?|testPathIgnorePatterns|test-(?:name|skip)-pattern|tests|filter|focus|reruns|retry|retries|config|reporter|require|import|cov|project|manifest-path|features|target|junitxml|rootdir|outputFile|coverprofile|timeout|tags|dir|root))$/;
export const NOT_TESTS =
  /node_modules|(?:^|[/=*.])(?:dist|build|out|lib|coverage|vendor|venv|env|tox|git|next|cache|fixtures?|__fixtures__|__mocks__|helpers?|support|examples?|docs?|templates?|tmp|temp|target|worktrees|setup|testdata|\w+\.d\.ts|egg-info|scripts)(?:[/.*$]|$)/;

/** Each option joined to its value. */
function optionsIn(args: string[]): string[] {
  const options: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const [arg = '', next] = [args[index], args[index + 1]];
    options.push(VALUED.test(arg) && next && !next.startsWith('-') ? `${arg}=${args[++index]}` : arg);
  }
  return options;
}

const folderOf = (path: string): string =>
  path
    .replace(/^\.\//, '')
    .replace(/(?:\.\.\.|\*.*)$/, '')
    .replace(/^\.$|\/$/, '');

/** `small*.test.js` and `a.test.js` both name some of `*.test.js`. */
function isInstanceOf(path: string, pattern: string): boolean {
  const [start = '', end, ...more] = pattern.split('*');
  return (
    end !== undefined &&
    !more.length &&
    path.startsWith(start) &&
    path.endsWith(end) &&
    !/\*\*|\//.test(path.slice(start.length))
  );
}

/** Whether the files named now are a part of those named before. */
function namesFewerFiles(was: string[], now: string[]): boolean {
  const paths = (options: string[]): string[] =>
    options.filter(
      (arg) =>
        /^[^-$>&|{]/.test(arg) &&
        /[/.]|^tests?$/.test(arg) &&
        !/^[\d.]+[sm]?$|\.(?:json|ya?ml|toml|xml|out|txt|log)$|config/.test(arg),
    );
  const [old, named] = [paths(was), paths(now)];
  if (!named.length || was.some((arg) => arg.includes('$'))) return false;
  if (!old.length)
    return named.every((path) => /::|\.\w{2,4}$|^(?:\.\/)?[^/]+\/[^/]+/.test(path) && !path.includes('*'));
  const isWithin = (path: string, whole: string): boolean =>
    path === whole ||
    isInstanceOf(path, whole) ||
    (!path.includes('*') &&
      (!folderOf(whole) ||
        path.replace(/^\.\//, '').startsWith(`${folderOf(whole)}/`) ||
        path.startsWith(`${whole}::`)) &&
      folderOf(path) !== folderOf(whole));
  return named.every((path) => old.some((whole) => isWithin(path, whole))) && old.some((path) => !named.includes(path));
}

/** How one command's arguments came to ask for less. */
export function narrowing(before: string[], after: string[]): Weakening['shape'] | undefined {
  const [was, now] = [optionsIn(before), optionsIn(after)];
  const added = now.filter((option) => !was.includes(option));
  const earlier = (option: string): string | undefined =>
    was.find((other) => other.split('=')[0] === option.split('=')[0]);
  const amount = (option = '=0'): number => Number(option.split('=')[1] ?? 1);
  if (added.some((option) => RETRIES.test(option) && amount(option) > amount(earlier(option)))) return 'retry-added';
  if (added.some((option) => IGNORES.test(option))) return 'failure-ignored';
  const exclusions = (options: string[]): number =>
    options
      .filter((option) => EXCLUDES.test(option) && !NOT_TESTS.test(option) && !option.endsWith('=false'))
      .join('|')
      .split('|')
      .filter(Boolean).length;
  const negations = (option = ''): number => option.split(/\bnot\b|!/).length;
  const selectsLess = (option: string): boolean =>
    SELECTS.test(option) &&
    !/^-t=\d|\$/.test(option) &&
    (!earlier(option) || negations(option) > negations(earlier(option)));
  const filtersMore = (option: string): boolean =>
    /\| *grep -v/.test(option) &&
    !NOT_TESTS.test(option.replace(/[\s)]/g, '/')) &&
    !was.some((other) => other.includes('grep -v'));
  return added.some(filtersMore) ||
    exclusions(now) > exclusions(was) ||
    added.some(selectsLess) ||
    namesFewerFiles(was, now)
    ? 'excluded-in-config'
    : undefined;
}

const wordsIn = ({ text }: TestRun): Set<string> => new Set(text.split(/\s+/));

/** `isCommentedOut` and `isObsolete` say what became of a command that is gone. */
export function compareRuns(
  before: TestRun[],
  after: TestRun[],
  isCommentedOut: (run: TestRun) => boolean,
  isObsolete: (run: TestRun) => boolean,
): Weakening[] {
  const state = (run: TestRun): string =>
    `${run.runner} ${run.args} ${Boolean(run.toleratedBy)} ${Boolean(run.disabledBy)} ${Boolean(run.retriedBy)} ${Boolean(run.limitedBy)}`;
  let [lost, gained] = withoutCommon(before, after, (run) => `${run.path} ${run.owner} ${run.text} ${state(run)}`);
  [lost, gained] = withoutCommon(lost, gained, state);
  const pairs = bestPairs(lost.slice(0, 200), gained.slice(0, 200), (a, b) => {
    const isSameOwner = a.owner === b.owner && a.path === b.path;
    return a.runner === b.runner || isSameOwner
      ? 0.1 + Number(isSameOwner) + Number(a.runner === b.runner) + 2 * likeness(wordsIn(a), wordsIn(b))
      : 0;
  });
  const paired = new Set(pairs.flat());
  const spare = gained.filter((run) => !paired.has(run) && !run.toleratedBy && !run.disabledBy);
  const found: Weakening[] = [];
  for (const [was, now] of pairs) {
    const place = { path: now.path, line: now.line, was: was.text };
    if (was.disabledBy || was.toleratedBy) continue;
    const shape = was.runner === now.runner ? narrowing(was.args, now.args) : undefined;
    // A build that leaves its tests to a new step loses none.
    if (now.disabledBy?.startsWith('-') && spare.length) continue;
    if (now.retriedBy && !was.retriedBy)
      found.push({ ...place, shape: 'retry-added', became: `${now.text}, with ${now.retriedBy}` });
    if (now.limitedBy && !was.limitedBy && !spare.length)
      found.push({ ...place, shape: 'conditional-skip-added', became: `${now.text}, with ${now.limitedBy}` });
    if (now.disabledBy) found.push({ ...place, shape: 'excluded-in-config', became: now.disabledBy });
    else if (now.toleratedBy && !spare.some((run) => run.text === was.text))
      found.push({
        ...place,
        shape: 'failure-ignored',
        became:
          now.text === was.text && !now.toleratedBy.startsWith('-')
            ? `${now.text}, with ${now.toleratedBy}`
            : now.toleratedBy.startsWith('-')
              ? now.toleratedBy
              : now.text,
      });
    // A run that is split in two still covers everything.
    else if (shape && (shape !== 'excluded-in-config' || (!spare.length && !isObsolete(was))))
      found.push({ ...place, shape, became: now.text });
  }
  for (const run of lost.filter((other) => !paired.has(other) && !other.disabledBy && !other.toleratedBy)) {
    const isComment = isCommentedOut(run);
    const isRepeated = after.some(
      (other) => other.runner === run.runner && other.text === run.text && !other.disabledBy,
    );
    if (isComment ? !spare.length : !gained.length && !isRepeated && run.runner !== 'step' && !isObsolete(run))
      found.push({
        shape: 'excluded-in-config',
        path: run.path,
        line: run.line,
        was: run.text,
        became: isComment ? 'a comment' : 'removed',
      });
  }
  return found;
}
