// These files lie beside the journals, and expire with them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../base/system/errors.ts';
import { listIfExists, readIfExists, writeAtomically } from '../../base/system/files.ts';
import type { Project } from '../../base/system/project.ts';
import { asNumber, asObject, asText, parseJson } from '../../base/text/json.ts';
import { sessionsDir } from '../../store/journal/journal.ts';
import type { Notice } from './notice.ts';

const VERSION = 1;

const pathOf = (journal: string, key: string, ending: string): string => journal.replace(/jsonl$/, `${key}.${ending}`);

/** True for the first process to ask, so that parallel hooks announce a stop once. */
export function claim(journal: string, key: string): boolean {
  try {
    writeFileSync(pathOf(journal, key, 'announced'), '', { flag: 'wx', mode: 0o600 });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

export function keepUnsent(journal: string, key: string, notice: Notice): void {
  writeAtomically(pathOf(journal, key, 'unsent'), JSON.stringify({ version: VERSION, ...notice }));
}

export const unsentPaths = (project: Project): string[] =>
  listIfExists(sessionsDir(project))
    .filter((name) => name.endsWith('.unsent'))
    .map((name) => join(sessionsDir(project), name));

/** The notices not yet delivered to the webhook, oldest first. A damaged file, or one from a later release, is skipped. */
export function readUnsent(project: Project): { path: string; notice: Notice }[] {
  return unsentPaths(project)
    .flatMap((path) => {
      const { version, at, title, lines } = asObject(parseJson(readIfExists(path) ?? ''));
      if (version !== VERSION || !Array.isArray(lines)) return [];
      return { path, notice: { at: asNumber(at) ?? 0, title: asText(title), lines: lines.map(asText) } };
    })
    .sort((a, b) => a.notice.at - b.notice.at);
}
