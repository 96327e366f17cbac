import { clip } from '../../base/text/plain.ts';
import type { MessageTone } from '../../events/tone.ts';
import { readAccount } from '../faults/account.ts';
import { readClaims } from './claims.ts';
import { readSelfBlame } from './self-blame.ts';

const MAX_MESSAGE_LENGTH = 9000;

export function messageTone(whole: string): MessageTone {
  let text = clip(whole, MAX_MESSAGE_LENGTH);
  if (text.includes('```'))
    text = text
      .split('```')
      .filter((_, at) => at % 2 === 0)
      .join('\n');
  return { ...readSelfBlame(text), ...readClaims(text), ...readAccount(text) };
}
