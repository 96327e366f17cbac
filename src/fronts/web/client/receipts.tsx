import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Receipt } from '../../../events/receipt.ts';
import { FactLine, type StepLink } from '../parts/finding.tsx';

const FIRST = 3;

type Props = { receipts: Receipt[]; step: number; link: StepLink };

/** The latest first, since older ones may no longer hold. */
export function Receipts({ receipts, step, link }: Props): JSX.Element | null {
  const [withAll, setWithAll] = useState(false);
  if (receipts.length === 0) return null;
  const shown = receipts.toReversed().filter((receipt, index) => withAll || index < FIRST || receipt.step === step);
  return (
    <>
      <h2>Receipts</h2>
      {shown.map((receipt) => (
        <article key={receipt.step} class="finding receipt">
          {link(receipt.step, `The turn that ended at step ${receipt.step}`)}
          {receipt.facts.map((fact) => (
            <FactLine fact={fact} />
          ))}
        </article>
      ))}
      {shown.length < receipts.length && (
        <button type="button" class="link" onClick={() => setWithAll(true)}>
          Show {receipts.length - shown.length} earlier
        </button>
      )}
    </>
  );
}
