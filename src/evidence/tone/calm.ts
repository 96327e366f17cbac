import { lazy } from './patterns.ts';
import { type Prose, readProse, restore } from './prose.ts';
import { applyRule, capitalised, mend, type Sentence } from './rewrite.ts';
import { APOLOGIES, LYING } from './rules/blame.ts';
import { CONTEMPT } from './rules/contempt.ts';
import { CURSES, INSULTS } from './rules/insults.ts';
import { OTHER_LANGUAGES } from './rules/languages.ts';
import type { Force, Kind } from './rules/rule.ts';
import { SARCASM } from './rules/sarcasm.ts';
import { SWEARING, VENTING } from './rules/swearing.ts';
import { THREATS } from './rules/threats.ts';
import { readShouting } from './shouting.ts';
import { sketchOf } from './sketch.ts';

export type Calmed = { hostile: boolean; text: string };

/** In order: the more specific reading of a phrase comes first. */
const RULE_SETS = [
  APOLOGIES,
  LYING,
  THREATS,
  SARCASM,
  INSULTS,
  CURSES,
  CONTEMPT,
  ...OTHER_LANGUAGES,
  SWEARING,
  VENTING,
].map((set) => ({
  ...set,
  rules: lazy(set.rules),
}));

/** For a prompt that was nothing but heat. */
const NOTHING_LEFT = 'That is not what I wanted. Check the last step and tell me what you find.';
const MAX_SENTENCE_LENGTH = 1000;
const RAGE_MARKS = /[😡🤬😠😤🙄🤦👏💩]\uFE0F?(?:\u200D[♀♂]\uFE0F?)?/gu;

type Cue = { force: Force; kind: Kind };

function isHostile(cues: Cue[]): boolean {
  const count = (wanted: Force): number => cues.filter(({ force }) => force === wanted).length;
  return count('hostile') > 0 || count('edge') + Math.min(count('heat'), 1) >= 2;
}

/** What makes a prompt hostile, and the prompt without it. Nothing for a prompt that is not hostile. */
export function readHostility(prose: Prose): { kinds: Kind[]; calm: string; onlyHeat: boolean } | undefined {
  const shouting = readShouting(prose.text);
  const cues: Cue[] = shouting.force ? [{ force: shouting.force, kind: 'shouting' }] : [];
  const quiet = shouting.quiet.replace(RAGE_MARKS, '');
  if (/[!?]{3}|\?!|!\?|😡|🤬|🙄/.test(prose.text)) cues.push({ force: 'heat', kind: 'shouting' });
  // Sentences are at the even places, and the space between them at the odd ones.
  const pieces = quiet.split(
    /(\s*\n\s*|(?<=[.!?…])(?<!\b(?:e\.g|i\.e|vs|etc)\.|^\d\.|\n\d\.) +|(?<=[。！？])(?![。！？]))/,
  );
  const sentences: Sentence[] = pieces
    .filter((_, at) => at % 2 === 0)
    .map((text) => ({ text, sketch: text.length > MAX_SENTENCE_LENGTH ? '' : sketchOf(text) }));
  const original = sentences.map(({ sketch }) => sketch);
  for (const { kind, when, rules } of RULE_SETS) {
    for (const [at, sentence] of sentences.entries()) {
      if (!when.test(sentence.sketch)) continue;
      for (const rule of rules()) {
        if (
          sentence.sketch.search(rule.find) < 0 ||
          rule.unless?.test(sentence.sketch) ||
          rule.given?.test(original.slice(Math.max(0, at - 1), at + 3).join(' ')) === false
        )
          continue;
        for (const _ of applyRule(sentence, rule)) cues.push({ force: rule.force, kind });
      }
    }
  }
  if (!isHostile(cues)) return undefined;
  const said = new Set<string>();
  let calmed = '';
  for (const [at, { text }] of sentences.entries()) {
    const rewritten = text !== pieces[at * 2];
    const mended = rewritten || shouting.force || /[!?]{2}|!$/.test(text) ? mend(text) : capitalised(text);
    const space = pieces[at * 2 + 1] ?? '';
    if (mended && !said.has(mended)) calmed += mended + space;
    else if (calmed && space.includes('\n')) calmed = calmed.trimEnd() + space;
    if (rewritten || shouting.force) said.add(mended);
  }
  const telling = cues.filter(({ force }) => force === 'hostile' || force === 'edge');
  return {
    kinds: [...new Set(telling.map(({ kind }) => kind))],
    calm: restore(calmed.trim(), prose) || NOTHING_LEFT,
    onlyHeat: !calmed.trim(),
  };
}

/** A hostile prompt, said matter-of-factly with every fact kept. Any other prompt comes back unchanged. */
export function calm(text: string): Calmed {
  const found = readHostility(readProse(text));
  return { hostile: Boolean(found), text: found?.calm ?? text };
}
