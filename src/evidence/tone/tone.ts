import type { MessageTone, PromptTone } from '../../events/tone.ts';
import { readIntent } from './intent.ts';
import { readProse } from './prose.ts';

export const promptTone = (text: string): PromptTone => readIntent(readProse(text));
// Not built yet.
export const messageTone = (_text: string): MessageTone => ({});
