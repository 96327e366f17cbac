import type { JSX } from 'preact';
import { count } from '../../../base/text/plain.ts';
import type { Receipt } from '../../../events/receipt.ts';
import type { FaultStory, Round } from '../model.ts';
import { FactLine, type StepLink } from './finding.tsx';
import { folderName } from './words.ts';

const HEADS = { said: 'Reported', cause: 'The cause it announced', edited: 'Edited', ran: 'Then ran' };
const REPORTERS: Record<Round['by'], string> = { person: 'You', ci: 'CI', request: 'You asked' };

/** The receipts of the turns that ended in a round, which lasts until the next report or the next prompt after the last. */
export function receiptsIn({ rounds }: FaultStory, index: number, receipts: Receipt[], prompts: number[]): Receipt[] {
  const { step = 0, attempt } = rounds[index] ?? {};
  const end = rounds[index + 1]?.step ?? prompts.find((at) => at > (attempt?.step ?? step)) ?? Number.POSITIVE_INFINITY;
  const wordsOf = (receipt?: Receipt): string | undefined => receipt?.facts.map(({ message }) => message).join();
  return receipts
    .filter((receipt) => receipt.step >= step && receipt.step < end)
    .filter((receipt, at, all) => wordsOf(receipt) !== wordsOf(all[at + 1]));
}

function Ran({ attempt: { triedBy, checkedBy } }: { attempt: NonNullable<Round['attempt']> }): JSX.Element {
  if (triedBy) return <code>{triedBy}</code>;
  if (!checkedBy) return <span class="badge stop">nothing that tries it</span>;
  return (
    <>
      <span class="badge warn">only a check</span> <code>{checkedBy}</code>
    </>
  );
}

type Props = { story: FaultStory; receipts: Receipt[]; prompts: number[]; link: StepLink };

/** A fault that keeps coming back, one round under another. */
export function Rounds({ story, receipts, prompts, link }: Props): JSX.Element {
  const { rounds } = story;
  const fixes = rounds.flatMap(({ attempt }) => (attempt?.files.length ? attempt : []));
  const untried = fixes.filter(({ triedBy }) => !triedBy).length;
  const reports = rounds.filter(({ by }) => by !== 'request').length;
  const none = (text: string): JSX.Element => <span class="quiet">{text}</span>;
  return (
    <section class="card rounds" aria-label={`The fault of step ${rounds[0]?.step}`}>
      <header>
        <h2>A fault that came back</h2>
        <p class="quiet">
          Reported {count(reports, 'time')}; {count(fixes.length, 'fix', 'fixes')}
          {untried > 0 && `, ${untried === fixes.length ? 'never' : `${untried} of them not`} tried`}
        </p>
      </header>
      <table>
        <thead>
          <tr>
            {Object.values(HEADS).map((head) => (
              <th scope="col">{head}</th>
            ))}
          </tr>
        </thead>
        {rounds.map(({ step: at, by, said, attempt }, index) => (
          <tbody>
            <tr>
              <th scope="row">
                <span class="round">{index + 1}</span>
                <span class="facts">
                  <span>
                    {REPORTERS[by]}, {link(at, `step ${at}`)}
                  </span>
                </span>
                {said}
              </th>
              <td data-head={HEADS.cause}>{attempt?.cause ?? none('None named')}</td>
              <td data-head={HEADS.edited}>
                {attempt?.files.length
                  ? attempt.files.map((path, place) => (
                      <code title={path}>{place ? folderName(path) : link(attempt.step, folderName(path))}</code>
                    ))
                  : none('No source file')}
              </td>
              <td data-head={HEADS.ran}>
                {attempt && (attempt.files.length || attempt.triedBy) ? (
                  <Ran attempt={attempt} />
                ) : (
                  none('Nothing to try')
                )}
              </td>
            </tr>
            {receiptsIn(story, index, receipts, prompts).map((receipt) => (
              <tr class="round-receipt">
                <td colSpan={4}>
                  {link(receipt.step, 'Receipt')}
                  <div>
                    {receipt.facts.map((fact) => (
                      <FactLine fact={fact} />
                    ))}
                  </div>
                </td>
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </section>
  );
}
