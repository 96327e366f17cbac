import { asObject, asText, type JsonObject, parseJson } from '../../../base/text/json.ts';
import { oneLine } from '../../../base/text/plain.ts';
import type { CallEvent } from '../../../events/event.ts';
import type { Finding } from '../../../events/finding.ts';
import { brief } from '../../facts/runs.ts';
import type { Resolution, Sighting } from '../detector.ts';

/** The `variant` of every finding that the judge made. */
export const BY_JUDGE = 'judge';

/** Closes what the judge found, so that a verdict that is waiting to be delivered stops nothing. */
export const settleJudged = (findings: readonly Finding[]): Resolution[] =>
  findings
    .filter(({ variant, state }) => variant === BY_JUDGE && state === 'open')
    .map(({ target = '' }) => ({ key: `judge:${target}`, resolved: true }));

/** The input of a call to one of our own MCP tools. */
export const inputToOurTool = ({ tool }: CallEvent, name: string): JsonObject | undefined =>
  tool.kind === 'mcp' && tool.tool === name && /(?:^|[_:])stopdigging$/.test(tool.server)
    ? asObject(parseJson(tool.input))
    : undefined;

const sentence = (text: string): string => (/[.!?…]$/.test(text) ? text : `${text}.`);

/** The agent's own "I am blocked". Its key is that of an agent's opinion, so the two ways that it can arrive make one finding. */
export function blockedSighting(input: JsonObject): Sighting & { question: string } {
  const [reason = '', first = '', question] = [input.reason, input.first, input.question].map((text) =>
    oneLine(asText(text), 400),
  );
  return {
    key: 'agent:',
    severity: 'stop',
    variant: 'blocked',
    message: [
      reason ? `The agent says it is blocked: ${sentence(brief(reason, 20))}` : 'The agent says it is blocked.',
      first && `First: ${sentence(brief(first, 16))}`,
    ]
      .filter(Boolean)
      .join(' '),
    question: question || 'Should the agent do that first, work around it, or stop here?',
    evidence: [`Blocked by: ${reason || 'no reason was given'}`, ...(first ? [`Should come first: ${first}`] : [])],
  };
}
