import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { runGit } from '../../base/system/git.ts';
import type { Host } from '../../base/system/host.ts';
import { findProject, type Project } from '../../base/system/project.ts';
import { fromBytes } from '../../base/text/names.ts';
import { movedTo } from '../../store/journal/moves.ts';
import type { Workspace } from '../../store/settings/load.ts';
import { journalsCalled } from '../../watch/recorded.ts';
import { here } from './context.ts';

/**
 * Where a session of this repository is, by default the latest: in this folder's project, in the worktree into which it
 * has moved, or in the one where it was started.
 */
export function withSession(session?: string): Workspace {
  const where = here();
  const { host, project } = where;
  const [journal] = journalsCalled(project, session);
  if (journal) {
    const root = movedTo(journal.path);
    return root ? here(root) : where;
  }
  const [latest] = workTreesOf(host, project)
    .flatMap((root) => journalsCalled(findProject(host, root), session).map(({ modifiedAt }) => ({ root, modifiedAt })))
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
  return latest ? here(latest.root) : where;
}

function workTreesOf({ env }: Host, { root }: Project): string[] {
  if (!existsSync(join(root, '.git'))) return [];
  const listing = fromBytes(runGit(['worktree', 'list', '--porcelain'], { cwd: root, env }).stdout);
  return [...listing.matchAll(/^worktree (.+)/gm)].flatMap(([, path = '']) => (existsSync(path) ? path : []));
}
