import { entriesOf, type GitOptions, git, resolveRevision, runGit } from '../../base/system/git.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import { linesOf } from '../../evidence/code/symbols.ts';

const RECENT_COMMITS = 30;

type Hunk = { start: number; added: number; removed: number };

export type Growth = { base: string; commits: number; of(definition: Definition): number };

function hunksSince(base: string, options: GitOptions): Map<string, Hunk[]> {
  const flags = [
    '-U0',
    '-M',
    '--no-color',
    '--no-ext-diff',
    '--no-textconv',
    '--dst-prefix=b/',
    '--inter-hunk-context=0',
  ];
  const hunks = new Map<string, Hunk[]>();
  let current: Hunk[] = [];
  const patch = git(['-c', 'core.quotePath=false', 'diff', ...flags, base, '--'], options);
  for (const [, path, removed = 1, start, added = 1] of patch.matchAll(
    /^\+\+\+ (?:b\/)?([^\t\n]+)|^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))?/gm,
  )) {
    if (path) {
      current = [];
      hunks.set(path, current);
    } else current.push({ start: Number(start), added: Number(added), removed: Number(removed) });
  }
  return hunks;
}

/** The lines that each function has gained since `base`, by default 30 commits ago. Undefined without a history. */
export function growthSince(given: string | undefined, options: GitOptions): Growth | undefined {
  const recent = runGit(['rev-list', '--first-parent', `--max-count=${RECENT_COMMITS + 1}`, 'HEAD', '--'], options);
  const base = given ? resolveRevision(given, options) : recent.stdout.toString().trim().split('\n').at(-1);
  if (!base) return undefined;
  const hunks = hunksSince(base, options);
  const untracked = new Set(entriesOf(git(['ls-files', '-z', '--others', '--exclude-standard'], options)));
  function of(definition: Definition): number {
    const [first, end] = [definition.line, definition.line + linesOf(definition)];
    if (untracked.has(definition.path)) return end - first;
    const changes = (hunks.get(definition.path) ?? []).map(({ start, added, removed }) => {
      // Lines that were only removed lay after `start`.
      if (!added) return first <= start && start < end - 1 ? -removed : 0;
      const inside = Math.max(0, Math.min(end, start + added) - Math.max(first, start));
      return Math.round(inside * (1 - removed / added));
    });
    return changes.reduce((sum, change) => sum + change, 0);
  }
  return { base, commits: Number(git(['rev-list', '--count', '--first-parent', `${base}..HEAD`], options)), of };
}
