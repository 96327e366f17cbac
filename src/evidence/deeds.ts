import type { Deed } from '../events/deed.ts';
import type { Outcome } from '../events/outcome.ts';

/** What the usual programs print, which tells their fate where a pipe or a later command has the exit code. */
const SIGNS: Partial<Record<Deed, { done?: RegExp; failed: RegExp }>> = {
  commit: {
    done: /^\[.{1,200} [\da-f]{7,40}\] |nothing (?:added )?to commit/m,
    failed:
      /^.{0,80}(?:pre-commit|commit-msg) (?:script|hook) (?:failed|exited)|^Author identity unknown|gpg failed to sign/m,
  },
  push: {
    done: /^ [ +*] ?(?:[\da-f]{3,40}\.\.+[\da-f]{3,40}|\[new \w+\]) .{1,200} -> |^Everything up-to-date/m,
    failed:
      /^ ?! \[(?:remote )?rejected\].*|^error: failed to push.*|^fatal: (?:Authentication failed|unable to access|[Cc]ould not read|The current branch|No configured push).*/m,
  },
  'pull-request': { done: /\/(?:pull|merge_requests)\/\d+/, failed: /^pull request create failed.*/m },
  merge: { failed: /^.{0,80}is not mergeable.*/m },
  ci: { failed: /^[^\t\n]{1,200}\tfail\t|^Some checks were not successful|completed with 'failure'/m },
  types: { failed: /^.{0,200}\berror TS\d+.*|^Found [1-9]\d* errors? in \d+ files?/m },
  lint: { failed: /^✖ \d+ problems? \([1-9]\d* errors?.*/m },
};

/** The line that says that a deed failed; or true, where the output says that it was done. */
export function fateOf(deed: Deed, output: string): string | true | undefined {
  const signs = SIGNS[deed];
  return signs?.done?.test(output) || signs?.failed.exec(output)?.[0];
}

const GIT_LINE =
  /^(?:\[.{1,200} [\da-f]{7,40}\] | \d+ files? changed| (?:create|delete) mode | rename | Date: |To \S+$|remote:|branch '|Everything up|https:\S+$|Creating (?:draft )?pull|.{1,60} -> |(?:Enumerating|Counting|Compressing|Writing) objects|Delta compression|Total \d|\s*$)/;

export const isOnlyGit = (output: string): boolean => output.split('\n').every((line) => GIT_LINE.test(line));

export const ranNoTests = (output: string): boolean =>
  /no tests? (?:ran|found|files found)|^Ran 0 tests|^ *0 passing|^[#ℹ] tests 0$|^=* ?\d+ (?:skipped|deselected) in /im.test(
    output.slice(-1000),
  ) && !/^ok\s|\b[1-9]\d* pass/m.test(output);

/** "612/614 matched" or "9 passed, 2 failed", in the last lines of a program that is no known runner. */
export function scoreIn(output: string): Outcome['counts'] {
  for (const line of output.slice(-600).trimEnd().split('\n').slice(-5).reverse()) {
    const ratio =
      /\b(\d{1,7})(?: ?\/ ?| of )(\d{1,7}) (?:\w+ )?(?:pass(?:ed|ing)?|match(?:ed)?|ok|correct)\b/i.exec(line) ??
      /\bpass(?:ed|ing)?:? (\d{1,7})(?: ?\/ ?| of )(\d{1,7})\b/i.exec(line);
    if (ratio && Number(ratio[1]) <= Number(ratio[2]))
      return { passed: Number(ratio[1]), failed: Number(ratio[2]) - Number(ratio[1]), skipped: 0 };
    const figure = (word: string): string | undefined =>
      new RegExp(`\\b${word}[:=] ?(\\d{1,7})\\b`, 'i').exec(line)?.[1] ??
      new RegExp(`\\b(\\d{1,7}) ${word}\\b`, 'i').exec(line)?.[1];
    const [passed, failed] = [figure('pass(?:ed)?'), figure('fail(?:ed|ures?)?')];
    if (passed && failed) return { passed: Number(passed), failed: Number(failed), skipped: 0 };
  }
  return undefined;
}

/** The names of the files of code that a checker's output mentions. */
export function filesNamedIn(output: string): string[] {
  const names = output
    .split(/[\s:()\\/'"]+/)
    .filter((word) => /\w\.(?:[cm]?[jt]sx?|vue|py|go|rs|rb|php|java|kt|cs)$/.test(word));
  return [...new Set(names)];
}
