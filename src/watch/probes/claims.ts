import { withinTime } from '../../base/system/time-limit.ts';
import { claimsOfCall } from '../../evidence/tone/call-claims.ts';
import type { Probe } from './probe.ts';

const SHELL_MS = 300;
const WRITES_MESSAGE = /\bcommit\b|\b[pm]r (?:create|edit|comment)\b/;
const OPENS_REQUEST = /(?:create|update)_?(?:pull|merge)_?request$/i;

/** Reads the message of a commit or a pull request, before it is capped. */
export const claimsProbe: Probe = {
  gives: 'claims',
  find(event) {
    if (event.type !== 'call') return undefined;
    const { tool } = event;
    const text = tool.kind === 'shell' ? tool.command : tool.kind === 'mcp' ? tool.tool : '';
    if (!(tool.kind === 'shell' ? WRITES_MESSAGE : OPENS_REQUEST).test(text)) return undefined;
    const claims = withinTime(text, SHELL_MS, () => claimsOfCall(tool));
    return claims?.length ? { claims } : undefined;
  },
};
