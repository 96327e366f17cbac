import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readIfExists } from '../../../base/system/files.ts';
import type { Host } from '../../../base/system/host.ts';
import { findProject, type Project, realPath } from '../../../base/system/project.ts';
import { isInProject, projectPath } from '../../../base/text/paths.ts';
import {
  effectBeside,
  effectText,
  type LedgerEntry,
  latestVerdicts,
  readLedger,
} from '../../../remedies/prune/ledger.ts';
import { listJournals } from '../../../store/journal/journal.ts';
import { listProjects } from '../../../store/journal/projects.ts';
import { MAP_PATH } from '../../../watch/map/path.ts';
import type { AlgorithmMap, Ledger, ProjectRow, ProjectView } from '../model.ts';
import { projectKey } from '../sessions/overview.ts';
import { safeLine, safeProblem } from '../sessions/safe.ts';
import { readMap } from './map.ts';

const MAX_MAP_BYTES = 256 * 1024;
const MAX_CHANGES = 200;

/** The project in this folder comes first, watched or not: `try` and `map` need no hooks. */
function projectsOf(host: Host): Project[] {
  const here = findProject(host);
  return [here, ...listProjects(host).filter(({ root }) => root !== here.root)];
}

export function projectRows(host: Host): ProjectRow[] {
  return projectsOf(host).map((project) => ({
    key: projectKey(project),
    root: safeLine(project.root, 400),
    sessions: listJournals(project).length,
    hasLedger: readLedger(project).length > 0,
    hasMap: existsSync(join(project.root, MAP_PATH)),
  }));
}

/** One for each metric, the latest used first: effects under different metrics share no scale. */
function ledgersOf(project: Project): Ledger[] {
  const ledgers = new Map<string, Ledger>();
  const latest = new Map<Ledger, LedgerEntry>();
  for (const entry of latestVerdicts(readLedger(project)).reverse()) {
    const { id, metric, direction, added, removed, verdict, time } = entry;
    const ledger = ledgers.get(`${direction} ${metric}`) ?? {
      metric: safeLine(metric, 300),
      ...(!entry.checkOnly && { direction }),
      changes: [],
      earlier: 0,
    };
    ledgers.set(`${direction} ${metric}`, ledger);
    if (ledger.changes.length === MAX_CHANGES) {
      ledger.earlier++;
      continue;
    }
    if (entry.effect && !latest.has(ledger)) latest.set(ledger, entry);
    const effect = effectBeside(entry, latest.get(ledger) ?? entry);
    const apart = entry.effect && !effect ? ` Its effect, ${effectText(entry.effect)}, may be on another scale.` : '';
    ledger.changes.unshift({
      ...{ id, added, removed, verdict, time },
      description: safeLine(entry.description, 300),
      reason: safeLine(entry.reason, 400) + apart,
      files: entry.files.map((file) => safeLine(file)),
      effect: effect && { estimate: effect.estimate, low: effect.low, high: effect.high, text: effectText(effect) },
      holdout: entry.holdout && { text: effectText(entry.holdout), holds: verdict === 'keep' },
    });
  }
  return [...ledgers.values()];
}

/** The page asks every second, and laying out is slow. */
let lastMap: { markdown: string; map: AlgorithmMap; notices: string[] } | undefined;

function mapOf({ root }: Project, notices: string[]): AlgorithmMap | undefined {
  const path = realPath(join(root, MAP_PATH));
  if (!existsSync(path)) return undefined;
  const stats = statSync(path);
  if (!isInProject(projectPath(path, root)) || !stats.isFile())
    throw new Error('it is not a regular file inside the project');
  if (stats.size > MAX_MAP_BYTES) throw new Error(`it is larger than ${MAX_MAP_BYTES >> 10} KB`);
  const markdown = readIfExists(path) ?? '';
  if (lastMap?.markdown !== markdown) {
    const found: string[] = [];
    lastMap = { markdown, map: readMap(markdown, found), notices: found };
  }
  notices.push(...lastMap.notices);
  return lastMap.map;
}

export function projectView(host: Host, key: string): ProjectView | undefined {
  const project = projectsOf(host).find((known) => projectKey(known) === key);
  if (!project) return undefined;
  const view: ProjectView = { root: safeLine(project.root, 400), ledgers: ledgersOf(project), notices: [] };
  try {
    view.map = mapOf(project, view.notices);
  } catch (error) {
    view.notices.push(`${MAP_PATH} cannot be shown: ${safeProblem(error)}.`);
  }
  return view;
}
