import type { PromptTone } from '../../../events/tone.ts';
import { topicOf } from '../../../evidence/tone/topic.ts';
import type { Fault, Kinship } from './fault.ts';

const ALIKE_SHARE = 0.8;
const SAME_INSTRUCTION_SHARE = 0.6;
/** With no more telling words than this, a report names nothing, and so means what was just worked on. */
const NO_SUBJECT_WORDS = 1;
/** A report is about a fault if it shares so many of its telling words, or such a part of them. */
const RELATED = { words: 5, share: 1 / 3 };

export type Joined = { fault: Fault; kinship: Kinship };

const shared = (a: string[], b: string[]): number => a.filter((word) => b.includes(word)).length;

const isAlike = (a: string[], b: string[]): boolean => shared(a, b) >= ALIKE_SHARE * Math.max(1, a.length, b.length);

export const showsError = ({ errors }: Fault, seen: string[][]): boolean =>
  seen.some((one) => errors.some((known) => isAlike(one, known)));

/** Of those with words in common, the one with the most. Of two equals, a known fault or else the later. */
function closest(faults: Fault[], topic: string[], needed = 1): Fault | undefined {
  const score = (fault: Fault): number => shared(topic, fault.topic);
  return faults
    .filter((fault) => score(fault) >= needed)
    .sort((a, b) => score(a) - score(b) || Number(a.isFault) - Number(b.isFault))
    .at(-1);
}

/** "The login page" in "The login page is still blank". */
const subjectOf = (text: string): string[] => topicOf(/([^.,!?\n]{0,80})\bstill\b/i.exec(text)?.[1] ?? '');

/** Which of the recent requests, oldest first, a prompt is about. */
export function faultMeant(faults: Fault[], text: string, tone: PromptTone, errors: string[][]): Joined | undefined {
  const same = (fault?: Fault): Joined | undefined => fault && { fault, kinship: 'same' };
  const topic = topicOf(text);
  const worked = faults.filter((fault) => fault.attempt || fault.isFault);
  const latest = worked.at(-1);
  const byError = worked.findLast((fault) => showsError(fault, errors));
  if (byError) return same(byError);
  if (tone.persists) {
    const subject = subjectOf(text);
    if (subject.length > 0) return same(closest(worked, subject) ?? closest(worked, topic, 2));
    return same(closest(worked, topic, 2) ?? worked.findLast(({ isFault }) => isFault) ?? latest);
  }
  if (tone.movesOn) return undefined;
  // The same words or output once more, in whatever language.
  if (tone.mayReport && !errors.length && latest?.isFault && isAlike(topic, latest.said)) return same(latest);
  if (tone.pastesFailure || tone.complains || tone.shows) {
    // Advice that was given is no fix until the person says that it failed.
    if (!latest?.isFault || latest.attempt?.files.length === 0) return undefined;
    const isAbout = shared(topic, latest.topic) >= Math.min(RELATED.words, topic.length * RELATED.share);
    const isSame = tone.pastesFailure ? isAbout && !latest.errors.length : isAbout || topic.length <= NO_SUBJECT_WORDS;
    if (isSame) return same(latest);
    // After a fix that was tried, another failure is progress.
    return latest.attempt?.triedBy ? undefined : { fault: latest, kinship: 'next' };
  }
  if (!tone.corrects) return undefined;
  const corrected = faults.filter(({ reports, isFault }) => reports.length > 0 && !isFault);
  const fault = closest(corrected, topic, Math.max(1, topic.length * SAME_INSTRUCTION_SHARE));
  return fault && { fault, kinship: 'instruction' };
}
