import type { WordingTable } from './wording.ts';

export const MAP_WORDING: WordingTable = {
  'map-drift': {
    advice:
      'Update docs/algorithm-map.md: list each function under the stage that it serves, and correct the words. If one serves no stage, say so.',
    question: 'Should the map follow this change?',
  },
  'map-drift/too-long': {
    advice:
      'Shorten docs/algorithm-map.md, and leave its cap as it is. Keep what the code does today; history belongs elsewhere.',
    question: 'Should the map be shortened, or its cap raised?',
  },
};
