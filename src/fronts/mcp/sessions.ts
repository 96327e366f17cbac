import { AGENTS } from '../../agents/registry.ts';
import type { Project } from '../../base/system/project.ts';
import { inputToOurTool } from '../../engine/detectors/missing-prerequisite/opinions.ts';
import type { Settings } from '../../events/settings/settings.ts';
import { listJournals } from '../../store/journal/journal.ts';
import { type Recorded, replay } from '../../watch/recorded.ts';
import { isAtWork } from '../../watch/working.ts';

const MAX_SESSIONS = 6;

/**
 * MCP does not say which session calls. `hook`: its hook has journalled this very call. `work`: it is the only one
 * at work in the project. `guess`: it is just the latest.
 */
export type Caller = { recorded: Recorded; by: 'hook' | 'work' | 'guess' };

export function findCaller(project: Project, settings: Settings, tool: string, client = ''): Caller | undefined {
  const agent = AGENTS.find(({ mcp }) => mcp?.client.test(client))?.name;
  const working: Recorded[] = [];
  let latest: Recorded | undefined;
  for (const journal of listJournals(project)
    .filter((known) => !agent || known.agent === agent)
    .slice(0, MAX_SESSIONS)) {
    const recorded = replay(project, journal, settings);
    latest ??= recorded;
    if (!isAtWork(recorded)) continue;
    if (recorded.state.open.some(({ call }) => inputToOurTool(call, tool))) return { recorded, by: 'hook' };
    working.push(recorded);
  }
  const recorded = working[0] ?? latest;
  return recorded && { recorded, by: working.length === 1 ? 'work' : 'guess' };
}
