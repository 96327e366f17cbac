import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../../../base/text/plain.ts';
import { type Finding, isAlarm } from '../../../events/finding.ts';
import type { Overview } from '../model.ts';
import { FindingCard, type StepLink } from '../parts/finding.tsx';
import { isShown, onsetOf, stepOf } from '../parts/findings.ts';
import { Icon } from '../parts/icon.tsx';
import { Alert } from './common.tsx';
import { type Failure, post } from './data.ts';
import { Receipts } from './receipts.tsx';

const PAGE = 12;

type Props = {
  session: Overview;
  step: number;
  link: StepLink;
  onRewind(step: number): void;
  onChange(): void;
};

export function Findings({ session, step, link, onRewind, onChange }: Props): JSX.Element {
  const { key, findings, live, reading } = session;
  const [limit, setLimit] = useState(PAGE);
  const [withNotes, setWithNotes] = useState(false);
  const [failure, setFailure] = useState<Failure>();
  const alarms = findings.filter(isShown);
  const notes = findings.length - alarms.length;
  const listed = withNotes ? findings : alarms;
  const isCurrent = (finding: Finding): boolean => onsetOf(finding) <= step && step <= stepOf(finding);

  async function allow({ id }: Finding): Promise<void> {
    setFailure(undefined);
    await post(`/sessions/${key}/allow`, { finding: id }).catch(setFailure);
    onChange();
  }

  return (
    <section class="findings" aria-label="Findings">
      <h2>
        Findings{' '}
        <span class="quiet" role="status">
          {alarms.length > 0 && alarms.length}
        </span>
      </h2>
      <Alert problem={failure} />
      {alarms.length === 0 && (
        <p class="card all-clear">
          {!reading && <Icon name="check" />}
          {reading
            ? 'Still reading…'
            : live
              ? 'No sign of digging. A finding appears here as it happens.'
              : 'No sign of digging in this session.'}
        </p>
      )}
      {listed
        .filter((finding, index) => index < limit || stepOf(finding) === step)
        .map((finding) => (
          <FindingCard key={finding.id} finding={finding} current={isCurrent(finding)} link={link}>
            {live && isAlarm(finding) && finding.state !== 'allowed' && (
              <footer>
                {finding.state === 'open' && (
                  <button
                    type="button"
                    title="Stay quiet about this for the rest of the session"
                    onClick={() => allow(finding)}
                  >
                    <Icon name="check" />
                    This is intended
                  </button>
                )}
                <button type="button" onClick={() => onRewind(onsetOf(finding))}>
                  <Icon name="rewind" />
                  Rewind to step {onsetOf(finding)}…
                </button>
              </footer>
            )}
          </FindingCard>
        ))}
      {listed.length > limit && (
        <button type="button" onClick={() => setLimit(limit + PAGE * 4)}>
          Show more ({listed.length - limit} left)
        </button>
      )}
      {notes > 0 && (
        <button type="button" class="link" aria-expanded={withNotes} onClick={() => setWithNotes(!withNotes)}>
          {withNotes ? 'Hide' : 'Show'} {count(notes, 'note')}
        </button>
      )}
      {!live && alarms.length > 0 && (
        <p class="quiet">
          This session was not watched, so it cannot be rewound. To watch the next one, run{' '}
          <code>stopdigging init</code>.
        </p>
      )}
      <Receipts receipts={session.receipts} step={step} link={link} />
    </section>
  );
}
