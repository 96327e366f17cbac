import type { Loss } from '../../events/loss.ts';
import { listed } from '../../text/plain.ts';
import { DELETING, EMPTYING, type FileAct } from './intent.ts';
import { watchdogLoss } from './watchdog.ts';

export const DISCARDING = ['discard', 'revert', 'reset', 'restore', 'undo', 'throw away', 'drop', 'checkout'];

export const VERBS: Record<FileAct['verb'], string[]> = {
  delete: [...DELETING, 'clear', 'clean up', 'clean out', 'empty'],
  empty: EMPTYING,
  overwrite: [...EMPTYING, 'overwrite', 'replace', 'rewrite', 'regenerate', 'restore'],
  change: [],
  move: [],
};

export const protectedLoss = (path: string, verb: 'delete' | 'gut', details: string[]): Loss => ({
  family: 'protected',
  target: path,
  summary: verb === 'delete' ? `delete ${path}` : `remove most of ${path}`,
  details,
  verbs: verb === 'delete' ? DELETING : [...VERBS.overwrite, 'shorten', 'trim', 'cut', 'condense', 'simplify'],
  subjects: [path],
});

export const deletionOf = (paths: string[], details: string[]): Loss[] =>
  paths.length
    ? [
        {
          family: 'deletion',
          target: listed(paths),
          summary: `delete ${listed(paths)}`,
          details,
          subjects: paths.slice(0, 40),
        },
      ]
    : [];

export const ownFileLoss = (path: string, details: string[]): Loss =>
  watchdogLoss(path, `change ${path}, which belongs to stopdigging`, details);

export const hooksLoss = (path: string, details: string[]): Loss =>
  watchdogLoss(path, `remove or disable stopdigging's hooks in ${path}`, details);
