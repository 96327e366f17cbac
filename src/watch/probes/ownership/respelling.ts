import { folded } from '../../../base/system/letter-case.ts';
import type { Attribution, FileChange } from '../../../events/event.ts';
import { isOwned } from '../../../store/checkpoints/changes.ts';

/** For each file that came, the one that went whose name differs only in case. */
export function respellings(changes: readonly FileChange[]): Map<string, FileChange> {
  const gone = new Map(changes.flatMap((change) => (change.after ? [] : [[folded(change.path), change] as const])));
  return new Map(
    changes.flatMap(({ path, before }) => {
      const earlier = before ? undefined : gone.get(folded(path));
      return earlier ? [[path, earlier] as const] : [];
    }),
  );
}

/** Where case does not count, such a pair is one file. To take back only its coming would delete it. */
export function withWholeRespellings(attribution: Attribution, changes: readonly FileChange[]): Attribution {
  if (attribution.owner !== 'session') return attribution;
  const halves = [...respellings(changes)]
    .map(([path, earlier]) => [path, earlier.path])
    .filter((pair) => pair.some((path) => isOwned(path, attribution)))
    .flat();
  if (halves.length === 0) return attribution;
  const { only, except } = attribution;
  return {
    ...attribution,
    ...(only && { only: [...new Set([...only, ...halves])] }),
    ...(except && { except: except.filter((path) => !halves.includes(path)) }),
  };
}
