import { union } from './candidates.ts';
import type { Effect } from './ledger.ts';
import { allowingForNoise, type Sampler } from './sampler.ts';
import type { Found } from './search.ts';

export type Holdout = { index: number; holds: 'yes' | 'no' | 'unclear'; effect?: Effect };

/** Measures each gain again on the holdout. One that does not hold becomes `overfit`. */
export async function testOnHoldout({ rulings, removed }: Found, sampler: Sampler): Promise<Holdout[]> {
  const gains = [...rulings.entries()].filter(([, { why }]) => why === 'gain' || why === 'spare');
  if (gains.length === 0) return [];
  const questions = gains.map(([, { group }]) => ({ removal: union(removed, group) }));
  const answers = await allowingForNoise(() => sampler.compare(removed, questions));
  return gains.map(([index, ruling], at): Holdout => {
    const { outcome = 'unclear', effect } = answers[at] ?? {};
    if (effect && effect.low > 0) return { index, holds: 'yes', effect };
    if (outcome === 'unclear') return { index, holds: 'unclear', effect };
    ruling.why = 'overfit';
    return { index, holds: 'no', effect };
  });
}
