import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { UserError } from '../../base/system/errors.ts';
import type { Host } from '../../base/system/host.ts';
import { dirname, join, relative, resolve } from '../../base/system/path.ts';
import { type Project, realPath } from '../../base/system/project.ts';
import { requireRoomForUndo } from '../../base/system/state-access.ts';
import { isInProject, projectPath } from '../../base/text/paths.ts';
import { listed } from '../../base/text/plain.ts';
import type { JudgeSettings } from '../../events/settings/settings.ts';
import { changeFiles } from '../../store/changes/undo.ts';
import { isBlocked, readContent } from '../../store/changes/work-tree.ts';
import { rememberPlan } from '../../store/current-plan.ts';
import { JudgeError } from '../../watch/judge/providers/provider.ts';
import { failIfRefused } from '../../watch/judge/refusal.ts';
import { MAP_PATH } from '../../watch/map/path.ts';
import { findTestCommand, takeBaseline } from './baseline.ts';
import { type Facts, planText } from './document.ts';
import { askForPlan } from './planner.ts';
import { sourcesIn } from './sources.ts';
import { touchedBy } from './touched.ts';

export const PLAN_FILE = 'stopdigging-plan.md';
const NOT_WRITTEN = 'The prerequisites, the steps, their checks and when to stop and ask have not been written';

export type PlanOptions = {
  task: string;
  judge?: JudgeSettings;
  /** The test command; by default the project's usual one. */
  check?: string;
  runs: number;
  timeoutMs: number;
  out?: string;
  onProgress?(done: number, doing: string): void;
};

/** Unless a model has `written` its part, the file holds only facts. */
export type Plan = { path: string; text: string; replaced: boolean; written: boolean };

/** Checked before the slow work, so that none of it is lost to a bad `--out`. */
function destination(host: Host, { root }: Project, out?: string): string {
  const path = realPath(out ? resolve(host.cwd, out) : join(root, PLAN_FILE));
  const inside = projectPath(path, root);
  const taken = isInProject(inside)
    ? isBlocked(root, inside, new Set()) || /^\.git(?:\/|$)/.test(inside)
    : existsSync(path);
  if (taken)
    throw new UserError(
      `The plan cannot be written to ${path}: something else is there.`,
      'Name another file with --out.',
    );
  return path;
}

function save(project: Project, path: string, text: string): boolean {
  const inside = projectPath(path, project.root);
  if (!isInProject(inside)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: 'wx' });
    return false;
  }
  const from = readContent(project.root, inside);
  changeFiles(project, {
    what: 'the plan',
    writes: [{ path: inside, from, to: { bytes: Buffer.from(text), mode: from?.mode ?? '100644' } }],
  });
  return from !== null;
}

async function modelsPart(
  host: Host,
  judge: JudgeSettings | undefined,
  facts: Facts,
): Promise<{ written?: string; missing?: string }> {
  if (!judge)
    return {
      missing: `${NOT_WRITTEN}, because no model is set. The agent can write them here before it starts, or a judge can: \`stopdigging init --judge PROVIDER\`.`,
    };
  try {
    const { written, leftOut } = await askForPlan(host, judge, facts);
    return { written, missing: leftOut.length ? `The model left out ${listed(leftOut)}.` : undefined };
  } catch (error) {
    if (!(error instanceof JudgeError)) throw error;
    failIfRefused(error);
    return { missing: `${NOT_WRITTEN}, because the model failed: ${error.message}. \`stopdigging doctor\` tests it.` };
  }
}

/** Gathers the facts, has the model plan from them if there is one, and writes the file that the judge then watches against. */
export async function makePlan(host: Host, project: Project, options: PlanOptions): Promise<Plan> {
  const { task, judge, runs, timeoutMs, onProgress } = options;
  const path = destination(host, project, options.out);
  requireRoomForUndo(project);
  const sources = sourcesIn(project.root, host.env);
  // In a package of a larger repository, the package's own tests come first.
  const folder = relative(project.root, realPath(host.cwd));
  const nearby = findTestCommand(
    host,
    sources.paths.filter((file) => !folder || file.startsWith(`${folder}/`)),
  );
  const where = options.check || nearby ? host : { ...host, cwd: project.root };
  const command = options.check ?? nearby ?? findTestCommand(where, sources.paths);
  const baseline = await takeBaseline(where, command, {
    runs,
    timeoutMs,
    onProgress: (done) => onProgress?.(done, command ?? ''),
  });
  const facts = { task, baseline, touched: await touchedBy(task, sources), map: sources.read(MAP_PATH) };
  if (judge) onProgress?.(runs, 'asking the model');
  const part = await modelsPart(host, judge, facts);
  const text = planText(facts, part);
  const replaced = save(project, path, text);
  rememberPlan(project, path);
  return { path, text, replaced, written: part.written !== undefined };
}
