// Runs inside pi, which refuses a call if a handler throws.
import { logFault } from '../../base/system/faults.ts';
import { type Env, hostFrom } from '../../base/system/host.ts';
import type { JsonObject } from '../../base/text/json.ts';
import { Hook } from '../in-process/hook.ts';
import { verdictsFrom } from '../in-process/verdict.ts';
import type { Context, ExtensionApi, Input, ReplyEnd, ToolCall, ToolEnd, ToolStart } from './extension-api.ts';
import { tellUser } from './extension-user.ts';
import { Watcher } from './extension-watcher.ts';

const HOOK_TIMEOUT_MS = 15_000;
/** `init` and `init --project` each leave an extension, and pi loads both. The first marks the session's start. */
const WATCHED = Symbol.for('stopdigging.watched');
const TOO_OLD = 'stopdigging cannot watch this session: it needs pi 0.87.0 or later.';

export type ExtensionOptions = { env: Env; hookArgv: string[]; timeoutMs?: number };

/** pi loads its extensions anew for each session. */
export function extend(pi: ExtensionApi, { env, hookArgv, timeoutMs = HOOK_TIMEOUT_MS }: ExtensionOptions): void {
  const onFault = (error: unknown): void => logFault(hostFrom(env, '.'), 'pi extension', error);
  let watcher: Watcher | undefined;
  let isOff = false;

  function watcherIn({ cwd }: Context): Watcher {
    const host = hostFrom(env, cwd);
    return new Watcher(new Hook(host, hookArgv, timeoutMs, onFault), verdictsFrom(hookArgv[0] ?? 'node', host));
  }

  function on<Event>(name: string, handle: (watcher: Watcher, event: Event, context: Context) => unknown): void {
    pi.on(name, async (event: Event, context) => {
      try {
        watcher ??= watcherIn(context);
        return isOff ? undefined : await handle(watcher, event, context);
      } catch (error) {
        onFault(error);
        return undefined;
      }
    });
  }

  on<object>('session_start', (watcher, event, context) => {
    isOff = Reflect.has(event, WATCHED);
    Reflect.set(event, WATCHED, true);
    if (!isOff) watcher.start(context);
  });
  on<Input>('input', (watcher, event, context) => watcher.input(event, context));
  on('before_agent_start', (watcher) => watcher.beforeRun());
  on<{ message: JsonObject }>('message_end', (watcher, { message }, context) => watcher.message(message, context));
  on<ToolStart>('tool_execution_start', (watcher, event) => watcher.callStarted(event));
  on<ToolCall>('tool_call', (watcher, event, context) => watcher.beforeCall(event, context));
  on<ToolEnd>('tool_execution_end', (watcher, event, context) => watcher.afterCall(event, context));
  on<ReplyEnd>('turn_end', (watcher, event, context) => {
    if (event.entries) return watcher.afterReply(event, context);
    // Older releases take no answer here, so the agent would be stopped for ignoring words that it never got.
    isOff = true;
    tellUser(context, TOO_OLD);
    return watcher.end(context);
  });
  on<{ compactionEntry: JsonObject }>('session_compact', (watcher, { compactionEntry }, context) =>
    watcher.compacted(compactionEntry, context),
  );
  on('agent_settled', (watcher, _, context) => watcher.settled(context));
  on('session_shutdown', (watcher, _, context) => watcher.end(context));
}
