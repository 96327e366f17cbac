import { anyOf, lazy } from '../patterns.ts';
import { type Phrase, phrase } from '../phrase.ts';

/**
 * `hostile` is enough by itself. `edge` is impatience with the agent: it takes two, or one with `heat`. `heat` is
 * aimed at nobody in particular. `noise` counts for nothing, and is only taken out of a prompt that is hostile.
 */
export type Force = 'hostile' | 'edge' | 'heat' | 'noise';

export type Kind =
  | 'an insult'
  | 'contempt'
  | 'sarcasm'
  | 'a threat'
  | 'shouting'
  | 'an accusation of lying'
  | 'a demand for an apology'
  | 'swearing';

export type Rule = {
  force: Force;
  /** Matched against the sketch of one sentence. */
  find: Phrase;
  /** What to say in its place, with `$1` for a group. Without it the words go, and any tail that only adds to them. */
  say?: string;
  /** The match is only the core of the remark: its whole clause goes, but for the facts in it. */
  clause?: boolean;
  /** Only in the first sentence, before anything else has been named that it could be about. */
  opens?: boolean;
  /** Only where the clause says nothing about the work. */
  idle?: boolean;
  /** Must match the sentence or its neighbours. */
  given?: RegExp | Phrase;
  /** Must not match the sentence. */
  unless?: RegExp | Phrase;
};

export type RuleSet = {
  kind: Kind;
  /** A cheap test of the sketch, which spares most prompts the work of building the rules. */
  when: RegExp;
  rules(): Rule[];
};

export const find = phrase('gd');

/** The start and the end of a clause. */
export const START = '(?<=^|[,;:(¤.!?] ?| - )';
export const END = '(?= ?(?:$|[,;:.!?)¤¡…]|- |[^ -~§¶à-ÿ]))';
export const YOU = '(?:you|u|ya)';
export const YOU_ARE = "(?:you(?:'?re| are| r| were)|u (?:r|are)|ur)";
export const I_WILL =
  "(?:i(?:'?ll| will|'?m| am|'?d)(?: (?:going to|gonna|about to|this close to|just|S+|literally|personally|seriously))*)";
export const AGENT = '(?:ai|bot|chatbot|llm|assistant|robot|claude|codex|gemini|chatgpt|gpt|copilot)';
/** Words that add force to what follows, each with its space. */
export const VERY = `(?:${anyOf`S+, so, such, really, just, actually, literally, honestly, truly, genuinely, seriously,
  absolutely, completely, totally, utterly, incredibly, unbelievably, even, that, this, too, very, always, still, beyond`} ){0,4}`;

/** The agent is told that it did wrong. That alone is a plain correction, but it shows whom the heat is for. */
export const blamed = lazy(
  () => phrase()`
    \b(?:(?:you|u)(?:'ve| have)? (?:(?:just|still|also|S+|literally|force|completely) )*${anyOf`K+, broken?, deleted, removed, dropped, wiped, truncated,
      overwrote, overwritten, rewrote, ignored, skipped, ruined, destroyed, nuked, changed, touched, pushed, committed, reverted, hardcoded, pasted, disabled,
      commented, edited, renamed, replaced, missed, invented, claimed, put, forgot, left, keep, didn'?t, never, did not, did it again`}\b
      |you \w+ed [^.!?]{0,60} again|i (?:\w+ )?(?:said|told you|asked (?:you|for))|not what i|why (?:did|would) (?:you|u)\b)`,
);
