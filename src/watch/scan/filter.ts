import { type Stats, statSync } from 'node:fs';
import type { Source } from '../../agents/saved/format.ts';
import { folderId, isWindowsPath } from '../../base/text/paths.ts';
import type { Report } from '../../events/finding.ts';
import { inputsOf } from './cache.ts';

export type Filter = {
  /** Sessions that ran in one of these folders or below it. A bare name matches any folder of that name. */
  projects?: string[];
  /** Sessions that were active at some time between these, in milliseconds since 1970. */
  since?: number;
  until?: number;
};

const asFolder = (path: string): string => `/${folderId(path)}/`.replace(/\/+/g, '/');

function inProject(project: string | undefined, { projects }: Filter): boolean {
  if (!projects) return true;
  if (!project) return false;
  return projects.some((wanted) =>
    /[\\/]/.test(wanted)
      ? asFolder(project).startsWith(asFolder(wanted))
      : asFolder(project).includes(asFolder(isWindowsPath(project) ? wanted.toLowerCase() : wanted)),
  );
}

const statsOf = (source: Source): Stats[] =>
  inputsOf(source).flatMap((path) => statSync(path, { throwIfNoEntry: false }) ?? []);

export const changedAt = (source: Source): number => Math.max(0, ...statsOf(source).map(({ mtimeMs }) => mtimeMs));

export const bytesOf = (source: Source): number => statsOf(source).reduce((sum, { size }) => sum + size, 0);

/** False where that is plain without reading the file. */
export function mayMatch(source: Source, filter: Filter): boolean {
  const { since, until = Number.POSITIVE_INFINITY } = filter;
  if ((source.project && !inProject(source.project, filter)) || (source.startedAt ?? 0) > until) return false;
  return since === undefined || changedAt(source) >= since;
}

/** A session that saved no times goes by its file's. */
export function matches({ project, startedAt, endedAt }: Report, source: Source, filter: Filter): boolean {
  const { since, until } = filter;
  const time = (iso?: string): number => (iso ? Date.parse(iso) : changedAt(source));
  return (
    inProject(project, filter) &&
    (since === undefined || time(endedAt) >= since) &&
    (until === undefined || time(startedAt) <= until)
  );
}
