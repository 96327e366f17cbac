// Whether a limit is still in force after the person has spoken again. In doubt it is not.
import type { Limit } from '../../events/limit.ts';
import { isAbout } from './subjects.ts';

const MAX_READ = 4000;

const ENGLISH =
  /\b(?:the|and|it|that|this|is|are|to|of|for|with|you|now|please|what|why|how|yes|ok|okay|thanks|continue|go|next|fix|add)\b/i;
/** The prompt is in another language, or is a slash command whose text we cannot see. */
const UNREADABLE = /^\s*[/$]\w|[À-ÖØ-öø-ɏͰ-\u1fff\u3040-\ud7ff]/;
const INQUIRY =
  /^(?:(?:ok|okay|and|so|but|hm+|also|please),? )*(?:(?:why|what|where|which|who|how|is|are|does|did|was)\b.*\?|(?:explain|tell me|show me)\b.*|thanks\W*|i see\W*)$/i;
const SUGGESTS =
  /\b(?:why not|why don'?t|how about|what about|what if|fix|change|add|implement|apply|waiting|then|do it)\b/i;
const OFFER =
  /\?|\b(?:want me|shall i|i (?:can|could|would|need|have to)|i'd|needs?|requires?|propose|recommend|suggest|let me know|say the word|option|next step)\b/i;
const REFUSAL = /^\W*(?:no|nope|not yet|don'?t|do not)\b/i;
const FREE_HAND =
  /\b(?:whatever (?:you|it|is)|anything you|(?:ignore|forget) (?:what|my|that|the)|never ?mind|scratch that|you (?:can|may) now)\b/i;
/** A general go-ahead. It lifts a limit on a step, such as a push, but none on which files may change. */
const APPROVAL = /\b(?:go ahead|go for it|do it|proceed|looks good|lgtm|approved?|finish)\b/i;

/** The sentences in which the agent offers something, or asks for leave. */
export const offersIn = (closingWords: string): string =>
  closingWords
    .slice(-MAX_READ)
    .split(/(?<=[.!?])\s+|\n/)
    .filter((sentence, index, all) => OFFER.test(sentence) || all[index + 1]?.endsWith('?'))
    .join('\n');

const onlyInquires = (text: string): boolean =>
  !SUGGESTS.test(text) && text.split(/(?<=[.!?])\s+|\n+/).every((sentence) => INQUIRY.test(sentence));

/** `offered`: the agent's last words proposed to cross this limit. */
export function survives(limit: Limit, prompt: string, offered: boolean): boolean {
  const text = prompt.trim();
  if (text.length > MAX_READ || UNREADABLE.test(text) || !ENGLISH.test(text)) return false;
  if (onlyInquires(text)) return true;
  if (limit.lasts === 'request' || isAbout(limit, text)) return false;
  if (REFUSAL.test(text)) return true;
  const onFiles = limit.kind === 'paths' || limit.kind === 'tests';
  return !offered && !FREE_HAND.test(text) && (onFiles || !APPROVAL.test(text));
}
