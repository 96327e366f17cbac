import type { PromptTone } from '../../events/tone.ts';
import { readHostility } from './calm.ts';
import { readIntent } from './intent.ts';
import { type Prose, readProse } from './prose.ts';

/** Nobody types this much in anger. */
const PASTED_LENGTH = 2000;

/** Of a long text, only the first and the last line are surely the user's own. */
function isOnlyInPaste({ text, kept }: Prose): boolean {
  if (text.length < PASTED_LENGTH) return false;
  const lines = text.trim().split('\n');
  return !readHostility({ text: [...new Set([lines[0], lines.at(-1)])].join('\n'), kept });
}

export function promptTone(text: string): PromptTone {
  const prose = readProse(text);
  const intent = readIntent(prose);
  // Of all prompts, "yes" and "go on" are the commonest.
  const hostility =
    intent.continues && /^[a-z ,.]{0,12}$/i.test(text) && !intent.corrects ? undefined : readHostility(prose);
  if (!hostility || isOnlyInPaste(prose)) return intent;
  // Insults alone are no new instruction, so the calm version decides whether the detectors start afresh.
  const calmIntent = hostility.onlyHeat ? { continues: true } : readIntent(readProse(hostility.calm));
  return { ...intent, ...calmIntent, corrects: true, hostile: true, heat: hostility.kinds, calm: hostility.calm };
}
