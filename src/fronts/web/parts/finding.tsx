import type { ComponentChildren, JSX } from 'preact';
import { count } from '../../../base/text/plain.ts';
import { type Finding, isAlarm } from '../../../events/finding.ts';
import type { Overview } from '../model.ts';
import { classes, compact, detectorTitle } from './words.ts';

/** What shows of the evidence at first. One long card would push the other findings out of sight. */
const FIRST = { lines: 4, characters: 420 };

export const onsetOf = ({ onset, step }: Finding): number => onset ?? step ?? 1;
export const endOf = (finding: Finding): number => Math.max(onsetOf(finding), finding.lastStep ?? finding.step ?? 1);

/** Until the user picks a step: where the most pressing trouble began, or else the latest of a watched session. */
export function usualStep({ findings, live, steps, reading }: Overview): number {
  const first = findings.find((finding) => isAlarm(finding) && (!live || finding.state === 'open'));
  return first ? onsetOf(first) : live && !reading ? steps : 1;
}

/** The colour that it is drawn in: none for what the user has allowed. */
export const toneOf = ({ state, severity }: Finding): string => (state === 'allowed' ? 'note' : severity);

function Evidence({ lines }: { lines: string[] }): JSX.Element {
  return (
    <ul class="evidence">
      {lines.map((line) => (
        <li>{line}</li>
      ))}
    </ul>
  );
}

type Props = { finding: Finding; current?: boolean; onStep?(step: number): void; children?: ComponentChildren };

export function FindingCard({ finding, current, onStep, children }: Props): JSX.Element {
  const { detector, severity, state, message, evidence, path, line, spent, question } = finding;
  const [from, to] = [onsetOf(finding), endOf(finding)];
  const steps = from < to ? `Steps ${from}–${to}` : `Step ${from}`;
  const cost = spent && spent.calls > 1 && count(spent.calls, 'call');
  const first = evidence
    .slice(0, FIRST.lines)
    .filter((_, index) => !index || evidence.slice(0, index + 1).join('').length <= FIRST.characters);
  const more = evidence.slice(first.length);
  return (
    <article class={classes('finding', toneOf(finding), current && 'current')} data-detector={detector}>
      <header>
        <h3 title={detector}>{detectorTitle(detector)}</h3>
        <span class={`badge ${toneOf(finding)}`}>{severity}</span>
        {state === 'allowed' && <span class="badge">intended</span>}
        {state === 'closed' && <span class="badge">ended</span>}
      </header>
      <p class="facts">
        {onStep ? (
          <button type="button" class="link" onClick={() => onStep(from)}>
            {steps}
          </button>
        ) : (
          <span>{steps}</span>
        )}
        {cost && <span>{cost}</span>}
        {cost && spent.tokens && <span>{compact(spent.tokens)} tokens</span>}
        <span>{detector}</span>
      </p>
      <p>{message}</p>
      {question && <p class="question">{question}</p>}
      {path && <p class="place">{line ? `${path}:${line}` : path}</p>}
      {evidence.length > 0 && <Evidence lines={first} />}
      {more.length > 0 && (
        <details>
          <summary>{count(more.length, 'more line')} of evidence</summary>
          <Evidence lines={more} />
        </details>
      )}
      {children}
    </article>
  );
}
