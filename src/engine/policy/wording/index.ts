import type { Finding } from '../../../events/finding.ts';
import { CONVERSATION_WORDING } from './conversation.ts';
import { DESTRUCTION_WORDING } from './destruction.ts';
import { DIGGING_WORDING } from './digging.ts';
import { LEDGER_WORDING } from './ledger.ts';
import { LIMITS_WORDING } from './limits.ts';
import { MAP_WORDING } from './map.ts';
import { PREREQUISITES_WORDING } from './prerequisites.ts';
import { TESTS_WORDING } from './tests.ts';
import type { Wording, WordingTable } from './wording.ts';

export const WORDING: WordingTable = {
  ...DIGGING_WORDING,
  ...TESTS_WORDING,
  ...DESTRUCTION_WORDING,
  ...LIMITS_WORDING,
  ...CONVERSATION_WORDING,
  ...MAP_WORDING,
  ...LEDGER_WORDING,
  ...PREREQUISITES_WORDING,
};

const GENERAL: Wording = {
  advice: 'It may help to step back before the next change.',
  question: 'How should the agent go on?',
};

export function wordingFor({ detector, variant, advice, question }: Finding): Wording {
  const wording = WORDING[`${detector}/${variant}`] ?? WORDING[detector] ?? GENERAL;
  return { ...wording, ...(advice && { advice }), ...(question && { question }) };
}
