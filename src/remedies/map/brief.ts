// What an agent is told, so that it writes the map from our skeleton. The terminal, the plugin and MCP share it.

import { count, listed, oneLine } from '../../base/text/plain.ts';
import { isAlarm } from '../../events/finding.ts';
import { MAP_PATH } from '../../watch/map/path.ts';
import type { Draft } from './draft.ts';
import type { Suggestion } from './paths.ts';

export const QUESTION = 'This project has no one main path. Which algorithm do you mean?';

export const suggestionLines = (suggestions: readonly Suggestion[], spell: (entry: string) => string): string[] =>
  suggestions.map(({ entry, functions }) => `  ${spell(oneLine(entry, 300))}  (${count(functions, 'function')})`);

/** `check` says how the agent has its work checked. */
export function briefFor({ entries, map, findings }: Draft, check: string): string {
  const faults = findings.filter(isAlarm).slice(0, 20);
  const room = map.header
    ? ` The whole file must stay under ${count(map.header.maxWords, 'word')}; it has ${map.words}.`
    : '';
  return [
    `Fill each gap marked TODO in ${MAP_PATH}. It is the skeleton of a map of ${oneLine(listed(entries), 300)}, made from the calls in the code. Its reader has not seen the code, and wants to learn what the algorithm does and which stage could be cut.`,
    '',
    "1. Read the code that each stage names, the first stage's above all. The skeleton follows names, so it can miss a step, a loop or a condition, and draws parallel work as a chain. Where the code differs, follow the code.",
    '2. Under the title, say in one sentence what the algorithm is for.',
    '3. Replace each heading that is still a name from the code with a few plain words that say what the stage does. No two alike. Number them in the order in which they run. Merge neighbours that are one idea by joining their lists, unless one of them could be cut alone.',
    '4. In each gap, say what the stage does to the data, in two or three vivid, plain sentences with one everyday metaphor. Say only what the code shows. Put the Runs, In and Out lines into plain words too, and delete the "Its comment" lines.',
    '5. After its words, give each stage the line "- Fits: yes", "partly" or "no", then a full stop and one sentence that begins "Without it," and says what would be lost. "yes" means that the purpose fails without it; "partly", that it adds speed, safety or an option; "no", that the purpose would be met as well without it. Claim no measurement that you have not made.',
    '6. Make the diagram match, with your names in the boxes and, on each arrow, what is handed on, in plain words.',
    `7. Keep every reference in the Code, Helpers and Covers lists, and the comments at the top and bottom. A stage that calls others also lists the helpers that they share. Keep what people have written, and change no other file.${room}`,
    ...(faults.length ? ['', 'Mend these too:', ...faults.map(({ message }) => `- ${oneLine(message, 300)}`)] : []),
    '',
    `Then ${check}, and mend its findings; code that it lists as not reached needs nothing. End by telling me what the algorithm does, and which stages fit least.`,
  ].join('\n');
}

export const needsWriting = ({ map, findings }: Draft): boolean => map.gaps.length > 0 || findings.some(isAlarm);
