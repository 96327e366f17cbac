import { readLimits } from '../../evidence/limits/read.ts';
import type { Probe } from './probe.ts';

/** No limit is worded without one of these, and most prompts have none. */
const MAY_LIMIT =
  /\b(?:no|not|don.?t|mustn.t|never|nothing|only|just|leave|keep|stay|off|avoid|without|limit|restrict|confine|nao|nichts?|rien|pas)\b|[À-\u1fff\u3040-\ud7ff]/i;

/** The limits that a prompt sets, read before its text is capped. */
export const limitsProbe: Probe = {
  gives: 'limits',
  find(event) {
    if (event.type !== 'prompt' || !MAY_LIMIT.test(event.text)) return undefined;
    const limits = readLimits(event.text);
    return limits.length ? { limits } : undefined;
  },
};
