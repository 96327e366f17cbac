import { entriesOf, runGit } from '../../base/system/git.ts';
import { answersToOtherCase, folded, spellingIn } from '../../base/system/letter-case.ts';
import { fromBytes } from '../../base/text/names.ts';
import type { TakeBack } from '../../store/changes/take-back.ts';
import type { Store } from '../../store/checkpoints/store.ts';

/**
 * Where case does not count, a file that looks new may be one that `tree` holds under another spelling, as journals of
 * version 0.1.0 record a rename of case. It is removed only if the older name comes back.
 */
export function spareRespelt<Plan extends TakeBack>(store: Store, plan: Plan, tree?: string | null): Plan {
  const written = new Set(plan.writes.flatMap(({ path, to }) => (to ? folded(path) : [])));
  const suspects = plan.writes.filter(
    ({ path, to }) => !to && !written.has(folded(path)) && answersToOtherCase(store.root, path),
  );
  if (!tree || suspects.length === 0) return plan;
  const listing = fromBytes(runGit(['ls-tree', '-r', '-z', '--name-only', tree], store.options()).stdout);
  const [names, spelt] = [new Set(suspects.map(({ path }) => folded(path))), spellingIn(store.root)];
  const held = new Set(entriesOf(listing).flatMap((path) => (names.has(folded(path)) ? spelt(path) : [])));
  const spared = new Set(suspects.filter(({ path }) => held.has(path)));
  return {
    ...plan,
    writes: plan.writes.filter((write) => !spared.has(write)),
    kept: [...plan.kept, ...[...spared].map(({ path }) => path)],
  };
}
