import type { PromptTone } from '../../events/tone.ts';
import { readHostility } from './calm.ts';
import { readIntent } from './intent.ts';
import { readProse } from './prose.ts';

export function promptTone(text: string): PromptTone {
  const prose = readProse(text);
  const intent = readIntent(prose);
  // Of all prompts, "yes" and "go on" are the commonest.
  const hostility =
    intent.continues && /^[a-z ,.]{0,12}$/i.test(text) && !intent.corrects ? undefined : readHostility(prose);
  if (!hostility) return intent;
  // The heat is no new instruction, so the calm version decides whether the counts go on.
  const calmIntent = hostility.onlyHeat ? { continues: true } : readIntent(readProse(hostility.calm));
  return { ...intent, ...calmIntent, corrects: true, hostile: true, heat: hostility.kinds, calm: hostility.calm };
}
