// Which steps a finding is about. The page and the report both go by these.
import { type Finding, isAlarm } from '../../../events/finding.ts';
import type { Overview } from '../model.ts';

/** Our own words name a step at the start of a line or after these. Quoted words may speak of steps of their own. */
const CITATION = /"[^"]*"|`[^`]*`|(?<=^|\b(?:[Aa]fter|at|since|from|where|and) )[Ss]teps? \d+(?: (?:and|to) \d+)?\b/g;

export const onsetOf = ({ onset, step }: Finding): number => onset ?? step ?? 1;

/** Its last sighting, which is the step that its message describes. */
export const stepOf = (finding: Finding): number => Math.max(onsetOf(finding), finding.lastStep ?? finding.step ?? 1);

/** What the user has allowed goes on as a note, and stays in view. */
export const isShown = (finding: Finding): boolean => isAlarm(finding) || finding.state === 'allowed';

/** The colour that it is drawn in: none for what the user has allowed. */
export const toneOf = ({ state, severity }: Finding): string => (state === 'allowed' ? 'note' : severity);

/** Until the user picks a step: that of the most pressing finding, or else the latest of a watched session. */
export function usualStep({ findings, live, steps, reading }: Overview): number {
  const first = findings.find((finding) => isAlarm(finding) && (!live || finding.state === 'open'));
  return first ? stepOf(first) : live && !reading ? steps : 1;
}

export type Piece = { text: string; step?: number };

/** A line of a finding, cut so that each step that it cites is a piece. None is later than `last`. */
export function piecesOf(line: string, last: number): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const { 0: citation, index } of line.matchAll(CITATION)) {
    if (/^["`]/.test(citation)) continue;
    for (const { 0: text, 1: number, index: within } of citation.matchAll(/(?:[Ss]teps? )?(\d+)/g)) {
      if (Number(number) < 1 || Number(number) > last) continue;
      pieces.push({ text: line.slice(from, index + within) }, { text, step: Number(number) });
      from = index + within + text.length;
    }
  }
  return [...pieces, { text: line.slice(from) }];
}

export function citedSteps(finding: Finding): number[] {
  const last = stepOf(finding);
  const inWords = [finding.message, ...finding.evidence].flatMap((line) => piecesOf(line, last));
  return [onsetOf(finding), last, ...inWords.flatMap(({ step }) => step ?? [])];
}
