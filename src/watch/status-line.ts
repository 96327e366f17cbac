import type { Project } from '../base/system/project.ts';
import { oneLine } from '../base/text/plain.ts';
import { handlingOf } from '../engine/policy/handling.ts';
import { isAlarm } from '../events/finding.ts';
import type { Settings } from '../events/settings/settings.ts';
import { listJournals } from '../store/journal/journal.ts';
import { Follower } from './follower.ts';
import { isPaused } from './pause.ts';

/** A session's standing in a few words; nothing while all is well. From the hooks' saved state, so it is quick. */
export function statusLine(project: Project, settings: Settings, session?: string): string | undefined {
  if (isPaused(project)) return 'paused';
  const journal = listJournals(project).find(({ name }) => session === undefined || name.startsWith(session));
  if (!journal) return undefined;
  const { engine } = new Follower(journal.path, {
    session: journal.name,
    settings,
    root: project.root,
    onFault: () => {},
  }).session;
  const open = engine.findings.filter(
    (finding) => finding.state === 'open' && isAlarm(finding) && handlingOf(finding).topic !== 'prompt',
  );
  const [first] = open;
  if (!first) return undefined;
  const more = open.length > 1 ? ` and ${open.length - 1} more` : '';
  return `${engine.state.cases.stop ? 'stopped: ' : ''}${oneLine(first.detector)} since step ${first.onset}${more}`;
}
