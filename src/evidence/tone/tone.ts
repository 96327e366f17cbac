import type { MessageTone, PromptTone } from '../../events/tone.ts';

// Not built yet.
export const promptTone = (_text: string): PromptTone => ({});
export const messageTone = (_text: string): MessageTone => ({});
