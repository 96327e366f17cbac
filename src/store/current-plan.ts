import { basename, join } from 'node:path';
import { messageOf } from '../base/system/errors.ts';
import { readIfExists, readWhole, writeAtomically } from '../base/system/files.ts';
import type { Project } from '../base/system/project.ts';
import { decodeText } from '../base/text/encoding.ts';
import { asNumber, asObject, asString, parseJson } from '../base/text/json.ts';
import type { Step } from '../engine/timeline.ts';

const FRESH_MS = 24 * 3600_000;
const MAX_PLAN_MEGABYTES = 16;
/** From this heading on, a plan holds material for the agent, which the judge can do without. */
export const MATERIAL_HEADING = '## Code that the task touches';

const pointerPath = ({ stateDir }: Project): string => join(stateDir, 'plan.json');

export const rememberPlan = (project: Project, path: string): void =>
  writeAtomically(pointerPath(project), JSON.stringify({ version: 1, path, at: Date.now() }));

/** The project's latest plan as the file now reads, if it is under a day old or the session refers to it. */
export function planInForce(project: Project, steps: readonly Step[]): string | undefined {
  const pointer = asObject(parseJson(readIfExists(pointerPath(project)) ?? ''));
  const path = asString(pointer.path);
  if (!path) return undefined;
  const names = ({ prompt, call }: Step): boolean =>
    (prompt?.text ?? JSON.stringify(call?.tool)).includes(basename(path));
  if (Date.now() - (asNumber(pointer.at) ?? 0) > FRESH_MS && !steps.some(names)) return undefined;
  try {
    const bytes = readWhole(path, MAX_PLAN_MEGABYTES);
    return (bytes && decodeText(bytes).split(MATERIAL_HEADING)[0]) || undefined;
  } catch (error) {
    return `The plan in ${basename(path)} was not read (${messageOf(error)}).`;
  }
}
