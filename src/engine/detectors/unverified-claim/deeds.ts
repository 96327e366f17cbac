import { type Deed, isCheckDeed } from '../../../events/deed.ts';
import type { Claim } from '../../../events/tone.ts';
import type { Go } from '../../facts/record/deeds.ts';
import { changesAfter, type WorkRecord } from '../../facts/record/record.ts';
import { brief } from '../../facts/runs.ts';
import { type Doubt, describeChanges } from './doubt.ts';

const SAYS: Record<Deed, string> = {
  build: 'the code builds',
  lint: 'lint is clean',
  types: 'the types check',
  ci: 'CI passes',
  commit: 'the work is committed',
  push: 'the work is pushed',
  'pull-request': 'a pull request is open',
  merge: 'the work is merged',
  deploy: 'the work is deployed',
  publish: 'the work is published',
  migrate: 'the migration is applied',
};
/** The other words also have everyday meanings, or tell of what someone else did, so only a failed command refutes them. */
const NEEDS_A_COMMAND: Deed[] = ['build', 'lint', 'types', 'commit', 'push'];

function objection(go: Go, { whole }: Claim): Pick<Doubt, 'variant' | 'but'> | undefined {
  const ran = `\`${brief(go.command, 6)}\`, at step ${go.step},`;
  if (go.fate === 'failed' || go.fate === 'refused')
    return { variant: 'failed-command', but: `${ran} ${go.fate === 'failed' ? 'failed' : 'was refused'}` };
  const variant = 'narrowed-command';
  if (go.limit === 'rehearsal' && !isCheckDeed(go.kind)) return { variant, but: `${ran} was a dry run` };
  if (go.limit === 'unconfigured') return { variant, but: `${ran} left the project's configuration out` };
  if (!go.wider || !whole) return undefined;
  return { variant, but: `\`${brief(go.wider.command, 6)}\` failed at step ${go.wider.step}, and ${ran} checked less` };
}

export function doubtDeed(deed: Deed, claim: Claim, record: WorkRecord): Doubt | undefined {
  const { opaqueAt = 0, promptAt } = record;
  const go = record.deeds.find(({ kind }) => kind === deed);
  const common = { says: SAYS[deed], target: deed };
  if (go) {
    const found = go.step > promptAt && go.step >= opaqueAt ? objection(go, claim) : undefined;
    const evidence = [`step ${go.step}: ${go.command}`, ...(go.reason ? [go.reason] : [])];
    return found && { ...common, ...found, onset: go.wider?.step ?? go.step, evidence };
  }
  const changes = changesAfter(record, promptAt);
  const [first] = changes;
  if (!first || claim.ticked || !NEEDS_A_COMMAND.includes(deed) || opaqueAt > first.step) return undefined;
  // A project's test script may build and lint too.
  if (isCheckDeed(deed) && (record.unreadAt > first.step || record.runs.some(({ step }) => step > first.step)))
    return undefined;
  const but = 'no command for that has run since the changes';
  return { ...common, variant: 'no-command', but, onset: first.step, evidence: describeChanges(changes) };
}
