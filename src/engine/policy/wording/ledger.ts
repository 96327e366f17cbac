import type { WordingTable } from './wording.ts';

export const LEDGER_WORDING: WordingTable = {
  'dead-weight': {
    advice:
      'Before adding more, find out which changes matter: `stopdigging prune --metric CMD` with `--higher` or `--lower` measures each one in a copy.',
    question:
      'The recent changes show no gain. Should the agent prune them, or are they groundwork for something else?',
  },
  'dead-weight/no-baseline': {
    advice:
      'Measure the untouched code before adding more: `stopdigging prune --metric CMD` with `--higher` or `--lower` does that for each change, in a copy.',
    question: 'These changes were never compared with the untouched code. Should the agent measure that first?',
  },
};
