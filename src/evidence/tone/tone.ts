import type { PromptTone } from '../../events/tone.ts';
import { readHostility } from './calm.ts';
import { readIntent } from './intent.ts';
import { readProse } from './prose.ts';

export function promptTone(text: string): PromptTone {
  const prose = readProse(text);
  const intent = readIntent(prose);
  const hostility = readHostility(prose);
  if (!hostility) return intent;
  const { kinds, calm } = hostility;
  const calmed = readProse(calm);
  return {
    ...intent,
    // Insults alone are no new instruction, so the calm version decides whether the detectors start afresh.
    ...readIntent(calmed),
    corrects: true,
    hostile: true,
    heat: kinds,
    ...(calm && !readHostility(calmed) && { calm }),
  };
}
