import { UserError } from '../../base/system/errors.ts';
import { type Host, hostFrom } from '../../base/system/host.ts';
import { findProject, type Project } from '../../base/system/project.ts';
import type { Settings } from '../../events/settings/settings.ts';
import { loadSettings } from '../../store/settings/load.ts';

export const currentHost = (): Host => hostFrom(process.env, process.cwd());

export type Here = { host: Host; project: Project; settings: Settings };

/** The project in this folder and its settings. A command, unlike a hook, refuses settings that it cannot read. */
export async function here(): Promise<Here> {
  const host = currentHost();
  const project = findProject(host);
  const { settings, problems } = await loadSettings(host, project);
  if (problems.length) throw new UserError(problems.join('\n'), 'Correct the file, then run: stopdigging doctor');
  return { host, project, settings };
}
