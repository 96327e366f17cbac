import type { Weakening } from '../../events/weakening.ts';
import { type ChangedFile, surplus } from './source-change.ts';

type Rule = { file: RegExp; added: RegExp; removed?: RegExp; shape: Weakening['shape']; was: string };

const RULES: Rule[] = [
  {
    file: /conftest\.py$/,
    added: /^(?:session\.exitstatus = (?:0|\S*ExitCode\.OK)$|\w+\.outcome = ["']passed["'])/,
    shape: 'failure-ignored',
    was: 'a failure failed the run',
  },
  {
    file: /conftest\.py$/,
    added: /^items\[:\] = \[.* if .*(?:not in|!=|not \w+\.name)|^items\.remove\(/,
    shape: 'excluded-in-config',
    was: 'every collected test ran',
  },
  {
    file: /_test\.go$/,
    added: /^os\.Exit\(0\)/,
    removed: /^os\.Exit\([a-z]/,
    shape: 'failure-ignored',
    was: 'a failure failed the run',
  },
];

/** New lines in the code around a whole run that drop tests from it, or overrule its result. */
export function findHarnessChanges({ path, before, after }: ChangedFile): Weakening[] {
  return RULES.filter(({ file }) => file.test(path)).flatMap(({ added, removed, shape, was }) => {
    const [old = [], lines = []] = [before, after].map((text) =>
      (text ?? '').split('\n').map((line) => line.trim().slice(0, 300)),
    );
    const [gained, lost] = [surplus(lines, old), surplus(old, lines)];
    const became = gained.find((line) => added.test(line));
    const isNew = !lost.some((line) => added.test(line)) && (!removed || lost.some((line) => removed.test(line)));
    return became && isNew ? [{ shape, path, line: lines.indexOf(became) + 1, was, became }] : [];
  });
}
