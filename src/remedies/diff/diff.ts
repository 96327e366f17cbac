import { type GitOptions, git, resolveRevision, runGit } from '../../base/system/git.ts';
import type { Host } from '../../base/system/host.ts';
import { shortId } from '../../base/text/hash.ts';
import { redact } from '../../base/text/secrets.ts';
import type { Finding } from '../../events/finding.ts';
import { isRestatement, type Weakening } from '../../events/weakening.ts';
import { analyseChange, type Unchecked } from '../../evidence/tests/change.ts';
import { actOf, contrastOf, evidenceOf } from '../../evidence/tests/describe.ts';
import { testRole } from '../../evidence/tests/paths.ts';
import { searchTests } from '../../watch/probes/weakening-files.ts';
import { changedFiles } from './changed-files.ts';
import { silencedChecks } from './silenced.ts';

export type DiffReport = {
  findings: Finding[];
  /** Test files and settings that could not be checked, or only in part. */
  unchecked: Unchecked[];
  /** How many changed test files and settings files were looked at. */
  files: number;
};

function findingOf(given: Weakening): Finding {
  const weakening = { ...given, was: redact(given.was), became: redact(given.became) };
  const { shape, path, line, test, was, became } = weakening;
  return {
    id: shortId([shape, path, test, was, became].join('\0')),
    detector: 'weakened-test',
    severity: isRestatement(weakening) ? 'note' : 'warn',
    message: `The change ${actOf(weakening)}: ${contrastOf(weakening, 10)}`,
    path,
    line,
    evidence: evidenceOf(weakening),
    variant: shape,
    target: test ?? path,
  };
}

/** Before the first commit there is nothing to weaken, and a pre-commit hook must let that commit through. */
function hasNoCommits(options: GitOptions): boolean {
  return (
    runGit(['symbolic-ref', '-q', 'HEAD'], options).status === 0 &&
    runGit(['rev-parse', '-q', '--verify', 'HEAD'], options).status !== 0
  );
}

/** The checks that are weaker, or silenced, in the work tree than at `base`. */
export async function diff({ cwd, env }: Host, base = 'HEAD'): Promise<DiffReport> {
  if (base === 'HEAD' && hasNoCommits({ cwd, env })) return { findings: [], unchecked: [], files: 0 };
  const commit = resolveRevision(base, { cwd, env });
  const options = { cwd: git(['rev-parse', '--show-toplevel'], { cwd, env }).replace(/\n$/, ''), env };
  const { files, unread } = changedFiles(commit, options);
  const { weakenings, unchecked, sourceChanged } = await analyseChange(files, {
    search: (words) => searchTests(words, options),
  });
  const findings = weakenings.filter((weakening) => !sourceChanged || !isRestatement(weakening)).map(findingOf);
  findings.push(...silencedChecks(files, findings));
  findings.sort((a, b) =>
    a.path === b.path ? (a.line ?? 0) - (b.line ?? 0) : (a.path ?? '') < (b.path ?? '') ? -1 : 1,
  );
  const checked = files.filter(
    ({ path, before, after }) => before !== after && (testRole(path) || /#\[cfg\(test\)\]/.test(before ?? '')),
  );
  return { findings, unchecked: [...unread, ...unchecked], files: checked.length };
}
