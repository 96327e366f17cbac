import { listed, oneLine } from '../../base/text/plain.ts';
import { redact } from '../../base/text/secrets.ts';
import type { Loss } from '../../events/loss.ts';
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

const SIGN_OF_DESTRUCTION =
  /\b(?:rm|mv|dd|Remove-Item|Clear-Content|(?:rd|rmdir|del) \/[sqf]|unlink|shred|rimraf|rmtree|rmSync|os\.remove|truncate|delete|drop(?:db)?|destroy|purge|prune|flush(?:all|db)|pkill|killall|mkfs|git (?:-C \S+ )?(?:reset|clean|restore|checkout|push|stash))\b/i;

/** Text past the guard's limits is held if any word in it could destroy something. */
export function unjudgedLoss(unread: string[]): Loss[] {
  const text = unread.find((part) => SIGN_OF_DESTRUCTION.test(part));
  const sign = text && SIGN_OF_DESTRUCTION.exec(text);
  if (!sign) return [];
  const excerpt = oneLine(redact(text.slice(sign.index, sign.index + 2000)), 100);
  const summary = `run a command that is too large to judge and has "${oneLine(sign[0], 40)}" in it`;
  return [{ family: 'unjudged', target: excerpt, summary, details: [excerpt] }];
}

export const ownFileLoss = (path: string, details: string[]): Loss =>
  watchdogLoss(path, `change ${path}, which belongs to stopdigging`, details);

export const hooksLoss = (path: string, details: string[]): Loss =>
  watchdogLoss(path, `remove or disable stopdigging's hooks in ${path}`, details);
