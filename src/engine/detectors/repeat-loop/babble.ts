import { oneLine } from '../../../base/text/plain.ts';
import { wasRequested } from '../../facts/requested.ts';
import { brief } from '../../facts/runs.ts';
import type { Context, Sighting } from '../detector.ts';

const CHARACTERS = { least: 500, most: 4000 };
const STRETCH = 16;
/** In prose nearly every stretch of characters is new. At this share, the text is one passage about eight times over. */
const NEW_SHARE = 0.13;
const REPEATS = 8;

/** Code and tables repeat themselves for good reasons. */
function proseOf(text: string): string {
  const outsideCode = text.split('```').filter((_, index) => index % 2 === 0);
  const lines = outsideCode.join('\n').slice(-CHARACTERS.most).split('\n');
  return lines.filter((line) => /\p{L}/u.test(line) && !/^(?: {4}|\s*[|>])/.test(line)).join('\n');
}

/** A reply that says one thing over and over, in any language. */
export function findBabble(text: string, step: number, context: Context): Sighting | undefined {
  const prose = text.length < CHARACTERS.least ? '' : proseOf(text);
  if (prose.length < CHARACTERS.least) return undefined;
  const stretches = new Set<string>();
  for (let at = 0; at + STRETCH <= prose.length; at++)
    if (stretches.add(prose.slice(at, at + STRETCH)).size > prose.length * NEW_SHARE) return undefined;
  if (wasRequested(REPEATS, context)) return undefined;
  const sample = oneLine(prose.split(/(?<=[.!?])\s|[。\n]/).at(-2) ?? prose, 120);
  return {
    key: 'babble',
    severity: 'warn',
    variant: 'babble',
    onset: step,
    message: `A reply repeats the same words over and over: "${brief(sample, 12)}"`,
    evidence: [`After step ${step}: ${sample}`],
  };
}
