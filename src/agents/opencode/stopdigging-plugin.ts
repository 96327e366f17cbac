// Runs inside OpenCode, which waits for a handler for ever and fails the turn if one throws.
import { logFault } from '../../base/system/faults.ts';
import { type Env, hostFrom } from '../../base/system/host.ts';
import { Hook } from '../in-process/hook.ts';
import { verdictsFrom } from '../in-process/verdict.ts';
import type { BusEvent, Message, PluginInput, ToolCall } from './plugin-api.ts';
import { sendAmendedPrompt } from './plugin-resume.ts';
import { Refusal, Watcher } from './plugin-watcher.ts';

const DEADLINE_MS = 30_000;
/** `init` and `init --project` each leave a plugin, and OpenCode loads both. */
const WATCHED = Symbol.for('stopdigging.watched');

type Handler = (input: never, output: never) => Promise<void>;

export type PluginOptions = { env: Env; hookArgv: string[]; deadlineMs?: number };

/** Only a refusal that was meant, and came in time, gets out. */
function guarded(name: string, handler: Handler, deadlineMs: number, onFault: (error: unknown) => void): Handler {
  return async (input, output) => {
    let timer: NodeJS.Timeout | undefined;
    const deadline = new Promise<void>((_, late) => {
      timer = setTimeout(() => late(new Error(`${name} took over ${deadlineMs} ms`)), deadlineMs);
    });
    try {
      await Promise.race([handler(input, output), deadline]);
    } catch (error) {
      if (error instanceof Refusal) throw new Error(error.message);
      onFault(error);
    } finally {
      clearTimeout(timer);
    }
  };
}

export function createPlugin(input: PluginInput, options: PluginOptions): Record<string, Handler> {
  if (Reflect.has(input.client, WATCHED)) return {};
  Reflect.set(input.client, WATCHED, true);
  const { env, hookArgv, deadlineMs = DEADLINE_MS } = options;
  const host = hostFrom(env, input.directory);
  const onFault = (error: unknown): void => logFault(host, 'opencode plugin', error);
  // Not awaited: OpenCode answers no request until its plugins have loaded.
  sendAmendedPrompt(input.client).catch(onFault);
  const watcher = new Watcher(input, new Hook(host, hookArgv, deadlineMs / 2, onFault));
  watcher.awaitVerdict = verdictsFrom(hookArgv[0] ?? 'node', host);
  const handlers: Record<string, Handler> = {
    'chat.message': async (_, { message, parts }: { message: Message['info']; parts: Message['parts'] }) =>
      watcher.prompt({ info: message, parts }),
    'tool.execute.before': async (call: ToolCall, { args }: { args: unknown }) => watcher.beforeCall({ ...call, args }),
    'tool.execute.after': async (call: ToolCall, result: Record<string, unknown>) => watcher.afterCall(call, result),
    'experimental.chat.messages.transform': async (_, { messages }: { messages: Message[] }) =>
      watcher.beforeRequest(messages),
    'experimental.session.compacting': async ({ sessionID }: { sessionID: string }) => watcher.compacting(sessionID),
    event: async ({ event }: { event: BusEvent }) => watcher.event(event),
  };
  return Object.fromEntries(
    Object.entries(handlers).map(([name, handler]) => [name, guarded(name, handler, deadlineMs, onFault)]),
  );
}
