import type { ComponentChildren, JSX } from 'preact';
import { count } from '../../../base/text/plain.ts';
import type { Fact } from '../../../events/receipt.ts';
import type { ShownFinding } from '../model.ts';
import { onsetOf, piecesOf, stepOf, toneOf } from './findings.ts';
import { amounts, classes, detectorTitle } from './words.ts';

/** What shows of the evidence at first. One long card would push the other findings out of sight. */
const FIRST = { lines: 4, characters: 420 };
const SEVERITIES = { note: 'Only noted', warn: 'Worth a word to the agent', stop: 'Worth stopping the agent for' };

/** Makes a link to a step: to its place in the page, or in the report. */
export type StepLink = (step: number, label?: ComponentChildren) => JSX.Element;

export function FactLine({ fact: { message } }: { fact: Fact }): JSX.Element {
  return <p>{message.split('`').map((part, index) => (index % 2 ? <code>{part}</code> : part))}</p>;
}

type Props = { finding: ShownFinding; link: StepLink; current?: boolean; children?: ComponentChildren };

export function FindingCard({ finding, link, current, children }: Props): JSX.Element {
  const { detector, severity, state, message, evidence, path, line, spent, question, next } = finding;
  const [onset, step] = [onsetOf(finding), stepOf(finding)];
  const linked = (text: string): ComponentChildren =>
    piecesOf(text, step).map((piece) => (piece.step ? link(piece.step, piece.text) : piece.text));
  const lines = (some: string[]): JSX.Element => (
    <ul class="evidence">
      {some.map((text) => (
        <li>{linked(text)}</li>
      ))}
    </ul>
  );
  const first = evidence
    .slice(0, FIRST.lines)
    .filter((_, index) => !index || evidence.slice(0, index + 1).join('').length <= FIRST.characters);
  const more = evidence.slice(first.length);
  return (
    <article class={classes('finding', toneOf(finding), current && 'current')} data-detector={detector}>
      <header>
        <h3 title={detector}>{link(step, detectorTitle(detector))}</h3>
        {state === 'allowed' ? (
          <span class="badge">intended</span>
        ) : (
          <span class={`badge ${severity}`} title={SEVERITIES[severity]}>
            {severity}
          </span>
        )}
      </header>
      <p class="facts">
        <span>
          {link(step, `Step ${step}`)}
          {onset < step && <>, from {link(onset, `step ${onset}`)}</>}
        </span>
        {spent && spent.calls > 1 && <span>{amounts(spent)}</span>}
      </p>
      <p>{linked(message)}</p>
      {question && <p class="question">{question}</p>}
      {path && <p class="place">{line ? `${path}:${line}` : path}</p>}
      {evidence.length > 0 && lines(first)}
      {more.length > 0 && (
        <details>
          <summary>{count(more.length, 'more line')} of evidence</summary>
          {lines(more)}
        </details>
      )}
      {next && (
        <p class="next">
          <strong>What to do:</strong> {next}
        </p>
      )}
      {children}
    </article>
  );
}
