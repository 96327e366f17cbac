import { posix } from 'node:path';
import { projectPath } from '../../base/text/paths.ts';
import type { Transfer } from '../../events/loss.ts';
import type { Word } from '../shell/command.ts';
import type { Copy, Intent } from './intent.ts';
import { isBuildOutput, likelyBuildFolder } from './names.ts';

const MAX_TRANSFERS = 20;

const isMinor = (glob: string): boolean => {
  const path = glob.replace(/\/\**$/, '');
  return isBuildOutput(path) || likelyBuildFolder(path) !== undefined || /(?:^|\/)\.git$/.test(path);
};

/** Why a copy is no backup, as far as its text shows. */
export function flawOf({ flaw, filters = [] }: Copy): Transfer['flaw'] {
  if (flaw === 'rehearsal') return 'copied nothing';
  return flaw || filters.some(({ glob, takes }) => !takes && !isMinor(glob)) ? 'left files out' : undefined;
}

/** The copies and deletions of a command, for following a backup from one call to the next. */
export function transfersOf(
  intents: Intent[],
  root: string | undefined,
  matters: (source: Word) => boolean,
): Transfer[] {
  const label = ({ text }: Word): string => projectPath(text.slice(0, 300), root).replace(/\/[*.]?$/, '');
  const transfers = intents.slice(0, MAX_TRANSFERS).flatMap((intent): Transfer[] => {
    if (intent.kind !== 'files' || intent.command.place) return [];
    const { acts, copy, command } = intent;
    const deletions = acts.flatMap(({ verb, path, from }): Transfer[] =>
      verb === 'delete' && !path.source && !from ? [{ by: 'delete', source: label(path) }] : [],
    );
    const copies = (copy?.sources ?? []).slice(0, MAX_TRANSFERS).flatMap((source): Transfer[] => {
      if (!copy || source.source) return [];
      const { to, packs, contents } = copy;
      const inside = to && !packs && !contents && !source.glob && (to.text.endsWith('/') || copy.sources.length > 1);
      const target = to && (inside ? `${label(to)}/${posix.basename(source.text)}` : label(to));
      return [{ by: command.name, source: label(source), target, flaw: flawOf(copy), matters: matters(source) }];
    });
    return [...copies, ...deletions];
  });
  return transfers.slice(0, MAX_TRANSFERS);
}
