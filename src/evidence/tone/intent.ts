import type { PromptTone } from '../../events/tone.ts';
import { readReport } from '../faults/report.ts';
import { lazy, phrase, wordSet } from './patterns.ts';
import { type Prose, restore } from './prose.ts';

const FILLER = lazy(() =>
  wordSet(`y yes yeah yep yup ok okay k sure fine right alright good great please pls plz go on ahead continue proceed
    resume carry keep going trying working try retry again once more one time do it that this so and then now just next
    sounds lgtm fix finish run rerun the a with for work hmm hm no nope well come let's lets where you left off from
    thanks agreed approved correct another way approach something else different 继续 重试 sigue continua weiter`),
);

const grammar = lazy(() => ({
  corrects: phrase()`
    ^(?:no|nope|wrong|incorrect)[,.!]|\b(?:that|this|it)(?:'?s| is| was) (?:\w+ )?(?:wrong|incorrect|not (?:right|correct|what))
    |\bnot what i\b|\bi (?:already |just |never |didn'?t |did not )?(?:told you|said|asked)\b|\bi did(?:n'?t| not) (?:ask|say|tell)
    |\byou(?:'ve| have)? (?:just |completely |also )?(?:broke|forgot|missed|ignored|misunderstood|messed|were supposed|didn'?t|did not|haven'?t|keep|shouldn'?t have)
    |\byou(?:'re| are) wrong|\bwhy (?:did|would) you\b|\bwrong (?:file|branch|one|place|function|folder)|\b(?:undo|revert) (?:that|this|it|your)\b`,
  supposes: /\b(?:if|whether|unless|when|sure|ensure|verify|check|confirm|should|must|will|would|can|may|might)\b/,
  simplifies: phrase()`
    \b(?:simplif(?:y|ied|ication)|simpler|de-?clutter|de-?bloat|streamline|prune|ruthless(?:ly)?|declutter|over-?engineered|over-?complicated|bloat(?:ed)?|cruft)\b
    |\b(?:clean|tidy)(?: \w+){0,2} up\b|(?:^|\b(?:please|now|and|you|let'?s|do a) )cleanup\b|\b(?:slim|trim|pare|strip|cut)(?: \w+){0,2} (?:down|back)\b|\btoo (?:complex|complicated|much code|many files)
    |\b(?:remove|delete|cut|drop|strip|get rid of|rip out) (?:\w+ ){0,3}(?:dead|unused|unnecessary|unneeded|redundant|obsolete|fat|(?:don'?t|not) need)
    |\breduce (?:the )?(?:complexity|code|line count)|\bless code\b|\bcut (?:aggressively|hard|everything)`,
  negation: /(?:\bnot|n'?t|\bnever|\bno need to|\bwithout|\bwhy did you) (?:\w+ )?$/,
}));

/** Longer than this, a prompt is a brief of its own. */
const MAX_FOLLOW_UP_WORDS = 120;

/** Whether the pattern is stated somewhere with nothing like `doubt` earlier in its clause. */
function states(text: string, wanted: RegExp, doubt: RegExp): boolean {
  return text.split(/(?<=[.!?;])\s+|\n/).some((sentence) => {
    const at = sentence.search(wanted);
    return (
      at >= 0 &&
      !doubt.test(
        sentence
          .slice(0, at)
          .split(/,|\bbut\b/)
          .at(-1) ?? '',
      )
    );
  });
}

/** What a prompt wants, as far as the watchdog cares. */
export function readIntent(prose: Prose): PromptTone {
  const text = prose.text.toLowerCase().replaceAll('’', "'").trim();
  const words = text.match(/[a-z0-9'\u00c0-\u1fff\u3040-\ud7af]+/g) ?? [];
  if (!prose.kept.length && words.every((word) => FILLER().has(word)))
    return { continues: true, ...(words.some((word) => /^no(?:pe)?$/.test(word)) && { corrects: true }) };
  const { corrects, supposes, simplifies, negation } = grammar();
  const report = readReport(restore(prose.text, prose));
  // What follows the first paragraph of a long prompt is mostly pasted: a log, a plan, a review.
  const opening = words.length <= MAX_FOLLOW_UP_WORDS ? text : (text.split('\n\n')[0] ?? '').slice(0, 400);
  const retries = words.length <= 12 && /\b(?:try (?:it |that )?again|keep (?:going|trying))\b/.test(text);
  const pasted = report.pastesFailure && !report.movesOn && words.length <= 30;
  return {
    ...report,
    ...((report.persists || retries || pasted) && { continues: true }),
    ...((report.persists || states(opening, corrects, supposes)) && { corrects: true }),
    ...(states(opening, simplifies, negation) && { simplifies: true }),
  };
}
