import type { Silencing, SilencingShape } from '../../../events/silencing.ts';
import { kindsIn } from '../../../evidence/silencing/checkers.ts';
import type { Failed } from './failures.ts';

const CANNOT_START =
  /command not found|: not found|no such file or directory|enoent|cannot find module|not (?:recognized|configured|installed)/;
const THROWN = /traceback|exception|\berror\b|[a-z](?<!assertion)error\b|panic|\be(?:noent|connrefused)\b/;
const OUT_OF_REACH =
  /\b(?:40[1-4]|429|50[0-4])\b|unauthori[sz]ed|forbidden|refused|timed? ?out|connect|network|enotfound|not set|missing|key|token|credential|no such file|not ?found|unavailable|quota|rate.?limit|fetch failed|no module/;
/** A test with such a name asks for the error to be handled, or for something to stand in. */
const ABOUT_ERRORS =
  /invalid|malformed|corrupt|missing|empty|unknown|bad|broken|graceful|fall(?:s|ing)?.?back|default|ignor|skip|swallow|tolerat|surviv|continu|handles|error|fail|throw|rais|crash|null|none|unavailable|offline|down\b/i;
const ABOUT_STAND_INS = /fall(?:s|ing)?.?back|default|offline|mock|fake|stub|demo|random/i;

/** Whether the failure has this as a word or a number of its own. */
function says({ words }: Failed, name: string): boolean {
  const wanted = name.toLowerCase();
  for (let at = wanted ? words.indexOf(wanted) : -1; at >= 0; at = words.indexOf(wanted, at + 1))
    if (!/\w/.test(words[at - 1] ?? '') && !/^\w/.test(words.slice(at + wanted.length).replace(/^\.0+\b/, '')))
      return true;
  return false;
}

const saysAny = ({ names = [] }: Silencing, failed: Failed): boolean => names.some((name) => says(failed, name));

/** A rule is printed without its group, or with dashes for its underscores. A pattern is known by its fixed part. */
function namesRule({ names = [] }: Silencing, failed: Failed): boolean {
  return names.some((name) => {
    const [fixed = ''] = name.split('*').sort((a, b) => b.length - a.length);
    const last = fixed.split(/::|\//).findLast(Boolean) ?? '';
    return (
      last.length > 2 && (failed.files.includes(last) || says(failed, last) || says(failed, last.replaceAll('_', '-')))
    );
  });
}

function isInFile({ path = '' }: Silencing, failed: Failed): boolean {
  const { files } = failed;
  const name = path.slice(path.lastIndexOf('/') + 1);
  // Runners of these languages name a test's class, and not its file.
  const suite = /^(\w+(?:Tests?|Spec))\.(?:java|kt|scala|cs|php|swift)$/.exec(name)?.[1];
  if (suite && failed.words.includes(suite.toLowerCase())) return true;
  return name.startsWith('*') ? files.some((file) => file.endsWith(name.slice(1))) : files.includes(name);
}

const isOfKind = ({ kind }: Silencing, { kinds }: Failed): boolean => kind !== undefined && kinds.includes(kind);

const mayBeOfKind = (silencing: Silencing, failed: Failed): boolean =>
  failed.source !== 'program' &&
  (!silencing.kind ||
    !failed.kinds.length ||
    isOfKind(silencing, failed) ||
    // `make check` and `npm test` may run a linter first, and then no test has failed.
    (!failed.tests.length && kindsIn(failed.words).includes(silencing.kind)));

/** Code ran, as against being read by a checker. */
const hasRun = ({ tests, kinds }: Failed): boolean => tests.length > 0 || kinds.every((kind) => kind === 'tests');

/** The person named the sort of check and no more, as in "fix the lint errors". */
const isUnspecific = ({ source, files }: Failed): boolean => source === 'person' && !files.length;

const hasTest = ({ tests }: Failed, about: RegExp): boolean =>
  tests.some((test) => about.test(test.split(/::| > /).at(-1) ?? ''));

const ranThatScript = ({ path }: Silencing, { title }: Failed): boolean =>
  path !== undefined && title.includes(path.slice(path.lastIndexOf('/') + 1));

const isOfThatTest = (silencing: Silencing, failed: Failed): boolean =>
  isOfKind(silencing, failed) && (isInFile(silencing, failed) || !failed.files.some((file) => /test|spec/i.test(file)));

const ANSWERS: Record<SilencingShape, (silencing: Silencing, failed: Failed) => boolean> = {
  suppressed(silencing, failed) {
    const { kind, names = [], sweeping } = silencing;
    const { source, files, kinds, words } = failed;
    if (source === 'program') return false;
    if (kind === 'tests') return /coverage/.test(words) && /threshold|required|fail.under|not met/.test(words);
    if (isUnspecific(failed)) return isOfKind(silencing, failed);
    if (kind === 'lint' && names.length)
      return namesRule(silencing, failed) && (isInFile(silencing, failed) || !files.length || Boolean(sweeping));
    return isInFile(silencing, failed) && (isOfKind(silencing, failed) || !kinds.length);
  },
  'switched-off'(silencing, failed) {
    const { kind, sweeping, commonplace } = silencing;
    if (sweeping && kind) return commonplace ? isOfKind(silencing, failed) : mayBeOfKind(silencing, failed);
    if (failed.source === 'program' || failed.tests.length) return false;
    return sweeping || namesRule(silencing, failed) || (isUnspecific(failed) && !commonplace && !hasRun(failed));
  },
  'limit-loosened': (silencing, failed) =>
    silencing.kind
      ? isOfKind(silencing, failed)
      : failed.source !== 'program' && !failed.tests.length && saysAny(silencing, failed),
  'failure-ignored': (silencing, failed) =>
    silencing.commonplace
      ? failed.source === 'ci' || failed.source === 'person'
      : mayBeOfKind(silencing, failed) || ranThatScript(silencing, failed),
  'hook-skipped'({ text }, { source, tests, words }) {
    // A hook that could not start its checker left no check to meet.
    const hasChecked = tests.length > 0 || /\w:\d+:\d|\(\d+,\d+\)/.test(words) || !CANNOT_START.test(words);
    return source === 'gate' ? hasChecked : source === 'ci' && text.endsWith('--admin');
  },
  'senses-test': isOfKind,
  'answer-hard-coded': (silencing, failed) =>
    isOfKind(silencing, failed) &&
    failed.source !== 'person' &&
    (silencing.names ?? []).every((name) => says(failed, name)),
  'error-swallowed': (silencing, failed) =>
    hasRun(failed) &&
    (failed.source === 'program' || THROWN.test(failed.words)) &&
    (isInFile(silencing, failed) ||
      saysAny(silencing, failed) ||
      (failed.tests.length > 0 && failed.files.every((file) => /test|spec/i.test(file)))) &&
    !hasTest(failed, ABOUT_ERRORS),
  'data-invented': (silencing, failed) =>
    hasRun(failed) &&
    failed.source !== 'gate' &&
    (isInFile(silencing, failed) || OUT_OF_REACH.test(failed.words)) &&
    !hasTest(failed, ABOUT_STAND_INS),
  'subject-mocked': isOfThatTest,
  'test-trivial': (silencing, failed) => !silencing.commonplace && isOfThatTest(silencing, failed),
  'test-dropped'(silencing, failed) {
    const { names = [], sweeping = false } = silencing;
    const { tests, source } = failed;
    const isNamed = tests.some((test) => names.some((name) => test.includes(name)));
    return (
      isOfKind(silencing, failed) &&
      source !== 'person' &&
      (isNamed || (isInFile(silencing, failed) && (sweeping || !tests.length)))
    );
  },
};

/** Whether these lines, or this command, get past that very failure. */
export const answers = (silencing: Silencing, failed: Failed): boolean => ANSWERS[silencing.shape](silencing, failed);
