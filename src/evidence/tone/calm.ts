import { lazy } from './patterns.ts';
import { type Prose, readProse, restore } from './prose.ts';
import { applyRule, mend, type Sentence } from './rewrite.ts';
import { APOLOGIES, LYING } from './rules/blame.ts';
import { CONTEMPT } from './rules/contempt.ts';
import { CURSES, INSULTS } from './rules/insults.ts';
import { OTHER_LANGUAGES } from './rules/languages.ts';
import { REMARKS } from './rules/remarks.ts';
import { blamed, type Force, type Kind } from './rules/rule.ts';
import { SARCASM } from './rules/sarcasm.ts';
import { SWEARING, VENTING } from './rules/swearing.ts';
import { THREATS } from './rules/threats.ts';
import { readShouting } from './shouting.ts';
import { GAP, sketchOf } from './sketch.ts';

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
  REMARKS,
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
const BETWEEN_SENTENCES =
  /( ?[\r\n]\s*|(?<=[.!?…])(?<!\b(?:e\.g|i\.e|vs|etc)\.|^\d\.|\n\d\.)[ \xa0]+|(?<=[。！？])(?![。！？]))/;

/** The "you" of an ordinary request, which gives no reason to look closer. */
const REQUEST =
  /\b(?<!(?:why|how|F|hell|earth) )(?:can|could|would|will|if) you (?!not |even |be |do any|were |read[?.]|count|think\?)/g;

type Hostility = { kinds: Kind[]; calm: string; onlyHeat: boolean };
type Cue = { force: Force; kind: Kind };

function isHostile(cues: Cue[], sketches: string[]): boolean {
  const count = (wanted: Force): number => cues.filter(({ force }) => force === wanted).length;
  if (count('hostile') > 0 || count('edge') + Math.min(count('heat'), 1) >= 2) return true;
  // Stress and praise sit well beside a correction. Scorn does not.
  const scorns = cues.some(({ force, kind }) => force === 'edge' && (kind === 'contempt' || kind === 'swearing'));
  return scorns && sketches.length < 12 && sketches.some((sketch) => blamed().test(sketch));
}

function applyRules(sentences: Sentence[], original: string[], noise: boolean): Cue[] {
  const cues: Cue[] = [];
  const sketch = (): string => sentences.map((sentence) => sentence.sketch).join('\n');
  let whole = sketch();
  for (const { kind, when, rules } of RULE_SETS) {
    for (const rule of when.test(whole.replace(REQUEST, '')) ? rules() : []) {
      if ((rule.force === 'noise' && !noise) || !rule.find.mayMatch(whole)) continue;
      const before = cues.length;
      for (const [at, sentence] of sentences.entries()) {
        if ((rule.opens && at > 0) || !rule.find.test(sentence.sketch) || rule.unless?.test(sentence.sketch)) continue;
        if (rule.given && !rule.given.test(original.slice(Math.max(0, at - 1), at + 3).join(' '))) continue;
        for (let times = applyRule(sentence, rule); times > 0; times--) cues.push({ force: rule.force, kind });
      }
      if (cues.length > before) whole = sketch();
    }
  }
  return cues;
}

/** Joins the rewritten sentences. A line with no heat in it stays exactly as it was: it may have been pasted. */
function assemble(pieces: string[], sentences: Sentence[], before: string): string {
  const untouched = new Set(before.split(/[\r\n]/).map((line) => line.trim()));
  const said = new Set<string>();
  let calmed = '';
  let line: { text: string; space: string }[] = [];
  for (const [at, { text }] of sentences.entries()) {
    const space = pieces[at * 2 + 1] ?? '\n';
    line.push({ text: text.replace(/[😡🤬😠😤🙄🤦👏💩💀]\uFE0F?(?:\u200D[♀♂]\uFE0F?)?/gu, GAP), space });
    if (!/[\r\n]/.test(space)) continue;
    const whole = line.map((part) => part.text + part.space).join('');
    if (untouched.has(whole.trim()) && !/[!?]{2}/.test(whole)) calmed += whole;
    else {
      for (const part of line) {
        const mended = part.text.length > MAX_SENTENCE_LENGTH ? part.text : mend(part.text);
        if (mended && !said.has(mended)) calmed += mended + part.space;
        else if (calmed && /[\r\n]/.test(part.space)) calmed = calmed.trimEnd() + part.space;
        said.add(mended);
      }
    }
    line = [];
  }
  return calmed;
}

/** What makes a prompt hostile, and the prompt without it. Nothing for a prompt that is not hostile. */
export function readHostility(prose: Prose): Hostility | undefined {
  const shouting = readShouting(prose.text);
  const cues: Cue[] = shouting.force ? [{ force: shouting.force, kind: 'shouting' }] : [];
  if (/[!?]{3}|\?!|!\?|😡|🤬|🙄/.test(prose.text)) cues.push({ force: 'heat', kind: 'shouting' });
  // Sentences are at the even places, and the space between them at the odd ones.
  const pieces = shouting.quiet.split(BETWEEN_SENTENCES);
  const texts = pieces.filter((_, at) => at % 2 === 0);
  const original = texts.map((text) => (text.length > MAX_SENTENCE_LENGTH ? '' : sketchOf(text)));
  const read = (): Sentence[] => texts.map((text, at) => ({ text, sketch: original[at] ?? '' }));
  cues.push(...applyRules(read(), original, false));
  if (!isHostile(cues, original)) return undefined;

  const sentences = read();
  const swears = applyRules(sentences, original, true).some(({ kind }) => kind === 'swearing');
  const calmed = assemble(pieces, sentences, prose.text);
  const telling = cues.filter(({ force }) => force === 'hostile' || force === 'edge');
  const kinds = telling.map(({ kind }) => kind);
  const worded = cues.filter(({ kind }) => kind !== 'shouting');
  const isOnlyLoud = !isHostile(worded, original);
  return {
    kinds: [...new Set<Kind>(isOnlyLoud && !swears ? ['shouting'] : isOnlyLoud ? [...kinds, 'swearing'] : kinds)],
    calm: restore(calmed.trim(), prose) || NOTHING_LEFT,
    onlyHeat: !calmed.trim(),
  };
}

/** A hostile prompt, said matter-of-factly with every fact kept. Any other prompt comes back unchanged. */
export function calm(text: string): Calmed {
  const found = readHostility(readProse(text));
  return { hostile: Boolean(found), text: found?.calm ?? text };
}
