// The records of a session's log, as `scan`, the hooks and `rewind` all read them.
import { amount, asObject, asString, asText, type JsonObject } from '../../base/text/json.ts';
import type { Tool } from '../../events/tool.ts';
import type { Ending } from '../live/dialect.ts';
import type { Tokens } from '../saved/format.ts';
import { inputOf, readError, readStatus, toTool } from './tools.ts';

/** A finished background job, autopilot's urging, and what our own hook sent back. */
const MACHINE_MADE =
  /^(?:<system_notification>|You have not yet marked the task as complete|stopdigging(?: \([a-z-]+\))?: )/;

export const typedPart = (prompt: string): string => (MACHINE_MADE.test(prompt) ? '' : prompt);

export const laneOf = ({ agentId, data }: JsonObject): string | undefined =>
  asString(agentId ?? asObject(data).parentToolCallId);

/** What a person typed, if this is the record of it. */
export function typedIn(record: JsonObject): string {
  const { content, source = 'user' } = asObject(record.data);
  return record.type === 'user.message' && source === 'user' && !laneOf(record) ? typedPart(asText(content)) : '';
}

/** The reason for which a stop hook sent the agent back, if this is the record of it. It comes again as a prompt. */
export function stopReasonIn({ type, data }: JsonObject): string | undefined {
  const { hookType, output } = asObject(data);
  return type === 'hook.end' && hookType === 'agentStop' ? asString(asObject(output).reason) : undefined;
}

/** From the data of `tool.execution_start`. */
export function toolOf({ toolName, arguments: given, mcpServerName, mcpToolName }: JsonObject, cwd?: string): Tool {
  if (!mcpServerName) return toTool(asText(toolName), inputOf(given), cwd);
  return {
    kind: 'mcp',
    server: asText(mcpServerName),
    tool: asText(mcpToolName ?? toolName),
    input: JSON.stringify(inputOf(given)),
  };
}

/** From the data of `tool.execution_complete`. */
export function resultOf({ success, result, error }: JsonObject, tool?: Tool): Ending {
  if (success !== false) return readStatus(asText(asObject(result).content));
  const { message, code } = asObject(error);
  const output = asText(message);
  return code === 'denied' || code === 'rejected' ? { status: 'refused', output } : readError(tool, output);
}

/** From the data of `session.usage_record`, whose input tokens include the cached ones. */
export function tokensOf({ usage }: JsonObject): Tokens {
  const { inputTokens, outputTokens, cacheReadTokens } = asObject(usage);
  const cached = amount(cacheReadTokens);
  return { input: amount(inputTokens) - cached, output: amount(outputTokens), cached };
}
