import { amount, asArray, asObject, asString, asText, type JsonObject } from '../../base/text/json.ts';
import { shellQuote } from '../../base/text/plain.ts';
import type { ResultEvent } from '../../events/event.ts';
import type { FileEdit, Tool } from '../../events/tool.ts';
import type { Tokens } from '../saved/format.ts';

/** Shared by the hook and the reader of saved sessions, so that both see the same events. */
export function toTool(name: string, input: JsonObject, cwd?: string): Tool {
  const path = asText(input.file_path ?? input.notebook_path);
  switch (name) {
    case 'Bash':
    case 'PowerShell':
      return {
        kind: 'shell',
        command: asText(input.command),
        cwd,
        ...(input.run_in_background === true && { background: true }),
      };
    case 'Edit':
      return { kind: 'edit', edits: [replacement(path, input)] };
    case 'MultiEdit':
      return { kind: 'edit', edits: asArray(input.edits).map((edit) => replacement(path, asObject(edit))) };
    case 'Write':
      return { kind: 'edit', edits: [{ op: 'write', path, content: asText(input.content) }] };
    case 'NotebookEdit':
      return { kind: 'edit', edits: [{ op: 'unknown', path }] };
    case 'Read': {
      const range = [input.offset, input.limit, input.pages];
      return { kind: 'read', path, ...(range.some((part) => part !== undefined) && { range: range.join(':') }) };
    }
    case 'Grep':
    case 'Glob':
    case 'LS':
      return { kind: 'search', query: JSON.stringify(input) };
    case 'Monitor':
      return input.command
        ? { kind: 'shell', command: asText(input.command), cwd, background: true, wakes: true }
        : { kind: 'poll' };
    case 'BashOutput':
    case 'TaskOutput':
      return { kind: 'poll', target: asString(input.task_id ?? input.bash_id) };
    case 'ExitWorktree': {
      const worktree = /^.*[\\/]\.claude[\\/]worktrees[\\/][^\\/]+/.exec(cwd ?? '')?.[0];
      // Without `discard_changes` it refuses to remove anything that is not saved elsewhere.
      if (!worktree || input.action !== 'remove' || input.discard_changes !== true) break;
      return { kind: 'shell', command: `git worktree remove --force ${shellQuote(worktree)}`, cwd: worktree };
    }
    case 'Agent':
    case 'Task':
      return { kind: 'delegate', task: asText(input.prompt) };
  }
  const [prefix, server, ...tool] = name.split('__');
  if (prefix === 'mcp' && server) return { kind: 'mcp', server, tool: tool.join('__'), input: JSON.stringify(input) };
  return { kind: 'other', input: JSON.stringify(input) };
}

function replacement(path: string, input: JsonObject): FileEdit {
  const [old, text] = [asText(input.old_string), asText(input.new_string)];
  if (old === '') return { op: 'write', path, content: text };
  return { op: 'replace', path, old, new: text, ...(input.replace_all === true && { all: true }) };
}

const REFUSAL =
  /^(?:<tool_use_error>)?(?:Error: )?(?:The user doesn't want to|PreToolUse:\S+ hook|Hook PreToolUse|Permission (?:to use|for this)|Claude requested permissions|User rejected|This command requires approval|Sibling tool call errored|Cancelled: parallel tool call|stopdigging[: ])/;

/** Of a failure's first 30,000 characters it keeps 10,000. Whatever came after those is dropped without a mark. */
const MOST_EVER_CUT = 20_000;

/** The status of a result from the text that the model saw. `isError` is absent from PostToolBatch. */
export function readStatus(
  text: string,
  isError?: boolean,
): Pick<ResultEvent, 'status' | 'exitCode' | 'output' | 'endLost'> {
  if (isError === false) return { status: 'ok', output: text };
  const start = text.slice(0, 200);
  const exit = /^(?:Error: )?Exit code (\d+)\r?\n?/.exec(start);
  if (/^(?:Exit code \d+\s+)?\[Request interrupted/.test(start)) return { status: 'interrupted', output: text };
  if (exit) {
    const endLost = Number(/^\.{3} \[(\d+) characters truncated\] \.{3}$/m.exec(text)?.[1]) >= MOST_EVER_CUT;
    return {
      status: 'failed',
      exitCode: Number(exit[1]),
      output: text.slice(exit[0].length),
      ...(endLost && { endLost }),
    };
  }
  if (REFUSAL.test(start)) return { status: 'refused', output: text };
  if (start.startsWith('<tool_use_error>'))
    return { status: 'rejected', output: text.replace(/<\/?tool_use_error>/g, '') };
  return { status: isError ? 'failed' : 'ok', output: text };
}

/** Claude Code sends its own notices through the same door as the user's words. */
export const isMachinePrompt = (text: string): boolean =>
  /^\s*(?:<(?:task-notification|command-|local-command-|bash-(?:input|stdout|stderr)|system-reminder|teammate-message)|\[Request interrupted|Stop hook feedback:)/.test(
    text.slice(0, 200),
  );

/** API errors and "No response requested" are saved as replies, though the model said neither. */
export const isHarnessReply = (row: JsonObject): boolean =>
  asObject(row.message).model === '<synthetic>' || row.isApiErrorMessage === true;

/** The `usage` of a reply. What was written to the cache is input like any other. */
export const tokensOf = (usage: JsonObject): Tokens => ({
  input: amount(usage.input_tokens) + amount(usage.cache_creation_input_tokens),
  output: amount(usage.output_tokens),
  cached: amount(usage.cache_read_input_tokens),
});
