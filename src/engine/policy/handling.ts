import type { Finding } from '../../events/finding.ts';
import type { Handling, Wording } from '../detectors/detector.ts';
import { HANDLING } from '../detectors/index.ts';

/** For a finding in a later release's journal, from a detector that this release does not have. */
const GENERAL: Handling = {
  wording: { advice: 'It may help to step back before the next change.', question: 'How should the agent go on?' },
};

export const handlingOf = ({ detector }: Pick<Finding, 'detector'>): Handling =>
  Object.hasOwn(HANDLING, detector) ? HANDLING[detector] : GENERAL;

/** A finding's own advice and question come first, then its variant's, then its detector's. */
export function wordingFor(finding: Finding): Wording {
  const { variant = '', advice, question } = finding;
  const { wording, variants } = handlingOf(finding);
  return { ...(variants?.[variant] ?? wording), ...(advice && { advice }), ...(question && { question }) };
}
