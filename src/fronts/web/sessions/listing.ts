// Filters, groups and orders the sessions, and adds up what they wasted.
import { folderId } from '../../../base/text/paths.ts';
import { causesOf, isTrouble, sum, wasteOf, worstFirst } from '../../../engine/waste.ts';
import { GROUPS, type Group, type ListQuery, type SessionList, type SessionRow, WAITING } from '../model.ts';
import type { Listed } from './summaries.ts';

const DAY_MS = 24 * 3600_000;
/** After this long, an open finding in a session that nobody went back to is history. */
const STILL_CURRENT_MS = 2 * DAY_MS;

function groupOf({ standing, alarms, activeAt }: SessionRow): Group {
  const isCurrent = (standing === 'working' || standing === 'idle') && Date.now() - activeAt < STILL_CURRENT_MS;
  if (WAITING.includes(standing) || (isCurrent && alarms.some(({ open }) => open))) return 'needs';
  if (standing === 'working') return 'working';
  return alarms.length ? 'dug' : 'rest';
}

function matches({ row, words }: Listed, { search, agent, project, days }: ListQuery): boolean {
  if ((agent && row.agent !== agent) || (project && folderId(row.project ?? '') !== folderId(project))) return false;
  // What waits for the user is never hidden by its age.
  if (days && row.activeAt < Date.now() - days * DAY_MS && !WAITING.includes(row.standing)) return false;
  const wanted = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (wanted.length === 0) return true;
  const detectors = row.alarms.map(({ detector }) => detector);
  const about = [row.title, row.project, row.session, row.agent, ...detectors].join(' ').toLowerCase();
  return wanted.every((word) => about.includes(word) || words.includes(word));
}

/** A fork or a rewound session has its source's past, whose findings are left to the one that ended first. */
function withoutRepeats(sessions: Listed[]): Listed['findings'][] {
  const seen = new Set<string>();
  return sessions
    .toSorted((a, b) => a.row.activeAt - b.row.activeAt)
    .map(({ findings }) => {
      const own = findings.filter(({ mark }) => !mark || !seen.has(mark));
      for (const { mark } of own) if (mark) seen.add(mark);
      return own;
    });
}

const distinct = (values: (string | undefined)[]): string[] =>
  [...new Set(values.flatMap((value) => value || []))].sort();

/** The first spelling of each, which in sorted order is one that has kept its capitals. */
const onePerFolder = (paths: string[]): string[] =>
  [...new Map(paths.toReversed().map((path) => [folderId(path), path])).values()].sort();

export function listOf(all: Listed[], query: ListQuery): Omit<SessionList, 'unread' | 'problems'> {
  const found = all.filter((session) => matches(session, query));
  const rank = ({ group, standing }: SessionList['rows'][number]): number =>
    GROUPS.indexOf(group) - Number(WAITING.includes(standing));
  const rows = worstFirst(found, ({ row }) => row.activeAt)
    .map(({ row }) => ({ ...row, group: groupOf(row) }))
    .sort((a, b) => rank(a) - rank(b));
  const counts = { needs: 0, working: 0, dug: 0, rest: 0 };
  for (const { group } of rows) counts[group]++;
  const own = withoutRepeats(found);
  return {
    search: query.search,
    rows: rows.slice(0, query.limit),
    counts,
    waste: sum(own.map(wasteOf)),
    causes: causesOf(own),
    troubled: own.filter((findings) => findings.some(isTrouble)).length,
    total: all.length,
    waiting: all.filter(({ row }) => groupOf(row) === 'needs').length,
    agents: distinct(all.map(({ row }) => row.agent)),
    projects: onePerFolder(distinct(all.map(({ row }) => row.project))),
  };
}
