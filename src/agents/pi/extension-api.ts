// The little of pi's extension interface that is used. Its own package would be a large dependency for a few types.
import type { JsonObject } from '../../base/text/json.ts';

export type Context = {
  cwd: string;
  mode?: 'tui' | 'rpc' | 'json' | 'print';
  hasUI: boolean;
  signal?: AbortSignal;
  abort(): void;
  sessionManager: { getSessionId(): string; getSessionFile(): string | undefined };
  ui: {
    notify(message: string, level: 'warning'): void;
    select(title: string, options: string[], more: { signal?: AbortSignal }): Promise<string | undefined>;
    setEditorText(text: string): void;
  };
};

export type Input = { text: string; images?: unknown[]; source: string; streamingBehavior?: string };
export type InputAnswer = { action: 'handled' } | { action: 'transform'; text: string };

export type ToolEvent = { toolCallId: string; toolName: string };
export type ToolStart = ToolEvent & { args: unknown };
export type ToolCall = ToolEvent & { input: unknown };
export type ToolEnd = ToolEvent & { result?: JsonObject; isError: boolean; durationMs?: number };
export type Block = { block: true; reason?: string };

/** What pi calls a turn is one reply of the model with its calls. `entries` are what extensions want appended. */
export type ReplyEnd = { message: JsonObject; entries?: JsonObject[] };
export type ReplyEndAnswer = { entries: JsonObject[]; continue: true };

export type ExtensionApi = { on(name: string, handler: (event: never, context: Context) => Promise<unknown>): void };
