import { clip, listed } from '../../base/text/plain.ts';
import { handlingOf } from '../../engine/policy/handling.ts';
import { type Finding, isAlarm } from '../../events/finding.ts';
import { calm } from '../../evidence/tone/calm.ts';

/** The prompt travels as one argument of a command, and systems cap those. */
const MAX_PROMPT_BYTES = 100_000;
/** Their messages are about the conversation's tone, which is exactly what should stay behind. */
const isAboutTone = (finding: Finding): boolean => ['tone', 'prompt'].includes(handlingOf(finding).topic ?? '');
const BARE_GO_ON =
  /^\W*(?:yes|yep|ok(?:ay)?|sure|go(?: on| ahead)?|continue|carry on|proceed|try again|do it|thanks?(?: you)?)(?:,? please)?\W*$/i;

export type PromptParts = {
  /** The user's requests that were cut, oldest first. */
  requests: string[];
  /** The findings of the part that was cut. */
  findings: Finding[];
  /** Files that went back, and files that still hold some of the attempt. */
  restored: string[];
  untouched: string[];
  /** Files with changes from the same trouble that were made before the cut. */
  earlier: string[];
  diffPath?: string;
  /** The conversation went back and the files did not, or the reverse. */
  only?: 'files' | 'conversation';
};

function requestPart(requests: string[]): string[] {
  const calmed = [...new Set(requests.map((text) => calm(text).text.trim()))].filter(
    (text, index) => text && (index === 0 || !BARE_GO_ON.test(text)),
  );
  if (calmed.length < 2) return calmed;
  const items = calmed.map((text, index) => `${index + 1}. ${text.replaceAll('\n', '\n   ')}`);
  return [
    `This is everything asked for so far, in order. Where two points differ, the later one holds.\n\n${items.join('\n')}`,
  ];
}

/** Describes the attempt and quotes none of its code: a model repeats what it is shown. */
function notePart({ findings, restored, untouched, earlier, diffPath, only }: PromptParts): string[] {
  const alarms = findings.filter((finding) => isAlarm(finding) && !isAboutTone(finding));
  const lessons = alarms.flatMap(({ lessons = [] }) => lessons.map((line) => calm(line).text));
  const facts = [...new Set(lessons.length ? lessons : alarms.slice(0, 3).map(({ message }) => message))];
  if (facts.length + restored.length + untouched.length === 0) return [];
  const sentences = [
    'For reference: an earlier attempt was set aside.',
    ...(facts.length ? [`What it showed:${facts.length > 1 ? '\n' : ' '}${facts.join('\n')}`] : []),
    ...(restored.length
      ? [
          `Its changes to ${listed(restored, 6)} were taken back${facts.length ? ' and can be treated as ruled out' : ''}.`,
        ]
      : []),
    ...(untouched.length
      ? [
          `Its changes to ${listed(untouched, 6)} are still in place${only === 'conversation' ? '' : ', mixed with later edits'}.`,
        ]
      : []),
    ...(earlier.length ? [`Earlier attempts, in ${listed(earlier, 6)}, were not taken back.`] : []),
    ...(diffPath ? [`Its diff is kept at ${diffPath}`] : []),
  ];
  return [sentences.join('\n')];
}

/** The request that was cut, and a neutral note of what was ruled out. `standIn` is said where there is no correction. */
export type Generated = { request: string; standIn: string; note: string };

export function generatedParts(parts: PromptParts): Generated {
  const [request = ''] = requestPart(parts.requests);
  const standIn = request ? '' : 'Please carry on with the task from here, by a different approach.';
  return { request, standIn, note: notePart(parts)[0] ?? '' };
}

export const amendedPrompt = ({ request, standIn, note }: Generated, correction = ''): string =>
  [request, (correction && calm(correction).text.trim()) || standIn, note].filter(Boolean).join('\n\n');

/** Fit to be the last argument of an agent's command line. */
export function asArgument(prompt: string): string {
  const text = prompt.replaceAll('\0', '');
  const fitted =
    Buffer.byteLength(text) > MAX_PROMPT_BYTES
      ? clip(text, Math.floor((text.length * MAX_PROMPT_BYTES) / Buffer.byteLength(text)))
      : text;
  // A leading dash would be an option, and a single word could be a subcommand.
  return /^-|^\S*$/.test(fitted) ? ` ${fitted}` : fitted;
}
