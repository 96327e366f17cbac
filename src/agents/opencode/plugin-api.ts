// The little of OpenCode's plugin interface that is used. Its own package would have to be installed beside the plugin.
import type { JsonObject } from '../../base/text/json.ts';

export type Part = JsonObject & {
  type: string;
  sessionID: string;
  messageID: string;
  text?: string;
  state?: { status: string; input?: unknown; output?: string; error?: string; metadata?: JsonObject };
};

export type Info = JsonObject & {
  id: string;
  role: string;
  sessionID: string;
  agent?: string;
  model?: { variant?: string };
  summary?: unknown;
  time?: { created?: number; completed?: number };
};

export type Message = { info: Info; parts: Part[] };
export type ToolCall = { tool: string; sessionID: string; callID: string; args?: unknown };
export type BusEvent = { type: string; properties: { sessionID?: string; info?: Info; part?: Part } };

type Route = (request: { path?: { id: string }; query?: JsonObject; body?: JsonObject }) => Promise<{ data?: unknown }>;

export type Client = {
  session: Record<'get' | 'messages' | 'abort' | 'prompt' | 'promptAsync', Route>;
  tui: Record<'showToast' | 'appendPrompt', Route>;
};

export type PluginInput = { client: Client; directory: string };

/** A request for a message of ours. OpenCode takes agent and model from the latest message, so it keeps the user's. */
export function messageAfter(
  prompt: Info | undefined,
  id: string,
  part: JsonObject,
  noReply = false,
): Parameters<Route>[0] {
  const { agent, model, variant = model?.variant, system, tools, format }: Partial<Info> = prompt ?? {};
  return {
    path: { id },
    body: { agent, model, variant, system, tools, format, noReply, parts: [{ type: 'text', ...part }] },
  };
}
