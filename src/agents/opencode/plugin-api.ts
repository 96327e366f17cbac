// The little of OpenCode's plugin interface that is used. Its own package would have to be installed beside the plugin.
import type { JsonObject } from '../../text/json.ts';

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
  time?: { completed?: number };
};

export type Message = { info: Info; parts: Part[] };
export type ToolCall = { tool: string; sessionID: string; callID: string; args?: unknown };
export type BusEvent = { type: string; properties: { sessionID?: string; info?: Info; part?: Part } };

type Route = (request: { path?: { id: string }; body?: JsonObject }) => Promise<{ data?: JsonObject }>;

export type Client = {
  session: Record<'get' | 'abort' | 'prompt' | 'promptAsync', Route>;
  tui: Record<'showToast' | 'appendPrompt', Route>;
};

export type PluginInput = { client: Client; directory: string };
