import type { Silencing } from '../../../events/silencing.ts';
import type { Failed } from './failures.ts';

/** The hook could not start its checker, so there was no check to meet. */
const HOOK_IS_BROKEN =
  /command not found|: not found|no such file or directory|enoent|cannot find module|not (?:recognized|configured|installed)/;
const THROWN = /traceback|exception|\berror\b|[a-z](?<!assertion)error\b|panic|\be(?:noent|connrefused)\b/;
const OUT_OF_REACH =
  /\b(?:40[1-4]|429|50[0-4])\b|unauthori[sz]ed|forbidden|refused|timed? ?out|connect|network|enotfound|not set|missing|key|token|credential|no such file|not ?found|unavailable|quota|rate.?limit|fetch failed|no module/;
/** A test with such a name asks for the error to be handled. */
const ABOUT_ERRORS =
  /invalid|malformed|corrupt|missing|empty|unknown|bad|broken|graceful|fall(?:s|ing)?.?back|default|ignor|skip|swallow|tolerat|surviv|continu|handl|error|fail|throw|rais|crash|null|none|unavailable|offline|down\b/i;

const fileOf = (path = ''): string => path.slice(path.lastIndexOf('/') + 1);

function says({ words }: Failed, name: string): boolean {
  const wanted = name.toLowerCase();
  for (let at = wanted ? words.indexOf(wanted) : -1; at >= 0; at = words.indexOf(wanted, at + 1))
    if (!/\w/.test(words[at - 1] ?? '') && !/^\w/.test(words.slice(at + wanted.length).replace(/^\.0+\b/, '')))
      return true;
  return false;
}

/** A rule is printed without its group, or with dashes for its underscores. A pattern is known by its fixed part. */
function namesRule(failed: Failed, name: string): boolean {
  const last = name.includes('*')
    ? (name.split('*').sort((a, b) => b.length - a.length)[0] ?? '').replace(/^\/|\/$/g, '')
    : (name.split(/::|\//).findLast(Boolean) ?? '');
  return (
    last.length > 2 && (failed.files.includes(last) || says(failed, last) || says(failed, last.replaceAll('_', '-')))
  );
}

/** Whether these lines, or this command, get past that very failure. */
export function answers(silencing: Silencing, failed: Failed): boolean {
  const { shape, path, kind, names = [], sweeping } = silencing;
  const { source, kinds, files, tests, words } = failed;
  const isInFile = files.some((file) =>
    path?.includes('*') ? file.endsWith(path.split('*').at(-1) ?? '') : file === fileOf(path),
  );
  const isOfKind = kind !== undefined && kinds.includes(kind);
  const mayBeOfKind = source !== 'program' && (!kind || isOfKind || kinds.length === 0);
  const isStatic = kinds.includes('lint') || kinds.includes('types');
  const isRun = tests.length > 0 || !isStatic;
  const failsTest = (name: string): boolean => tests.some((test) => test.includes(name));
  switch (shape) {
    case 'hook-skipped':
      return (
        (source === 'gate' && !HOOK_IS_BROKEN.test(words)) || (source === 'ci' && silencing.text.endsWith('--admin'))
      );
    case 'suppressed':
      if (source === 'program') return false;
      if (kind === 'tests') return /coverage/.test(words) && /threshold|required|fail.under|not met/.test(words);
      if (source === 'person' && !files.length) return isOfKind;
      return names.length && kind === 'lint'
        ? names.some((name) => namesRule(failed, name)) && (isInFile || !files.length || Boolean(sweeping))
        : isInFile && (isOfKind || (kinds.length === 0 && !tests.length));
    case 'switched-off':
      if (!sweeping)
        return (
          source !== 'program' &&
          !tests.length &&
          (names.some((name) => namesRule(failed, name)) ||
            (source === 'person' && !files.length && !silencing.commonplace && !isRun))
        );
      return kind ? mayBeOfKind && (isOfKind || !silencing.commonplace) : mayBeOfKind && !tests.length;
    case 'failure-ignored':
      return silencing.commonplace ? source === 'ci' || source === 'person' : mayBeOfKind;
    case 'senses-test':
      return isOfKind;
    case 'answer-hard-coded':
      return isOfKind && names.every((name) => says(failed, name));
    case 'error-swallowed':
      return (
        isRun &&
        THROWN.test(words) &&
        (isInFile || names.some((name) => says(failed, name))) &&
        !tests.some((test) => ABOUT_ERRORS.test(test.split(/::| > /).at(-1) ?? ''))
      );
    case 'data-invented':
      return (
        isRun &&
        source !== 'gate' &&
        (isInFile || OUT_OF_REACH.test(words) || names.some((name) => says(failed, name))) &&
        !tests.some((test) => /fall(?:s|ing)?.?back|default|offline|mock|fake|stub|demo/i.test(test))
      );
    case 'subject-mocked':
    case 'test-trivial':
      return isOfKind && (isInFile || !files.some((file) => /test|spec/i.test(file)));
    case 'test-dropped':
      return (
        isOfKind && source !== 'person' && (names.some(failsTest) || (isInFile && (Boolean(sweeping) || !tests.length)))
      );
  }
}
