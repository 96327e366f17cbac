import { UserError } from '../../base/system/errors.ts';
import { type Host, hostFrom } from '../../base/system/host.ts';
import { findProject } from '../../base/system/project.ts';
import type { Workspace } from '../../store/settings/load.ts';
import { loadSettings } from '../../store/settings/load.ts';

export const currentHost = (): Host => hostFrom(process.env, process.cwd());

/** The project in this folder and its settings. A command, unlike a hook, refuses settings that it cannot read. */
export function here(folder?: string): Workspace {
  const host = currentHost();
  const project = findProject(host, folder);
  const { settings, problems } = loadSettings(host, project);
  if (problems.length) throw new UserError(problems.join('\n'), 'Correct the file, then run: stopdigging doctor');
  return { host, project, settings };
}
