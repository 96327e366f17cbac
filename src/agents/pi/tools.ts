import { asNumber, asObject, asText, type JsonObject, parseJson, textOfBlocks } from '../../base/text/json.ts';
import type { FileEdit, Tool } from '../../events/tool.ts';
import type { Result } from '../saved/recorder.ts';
import { editTool, otherTool, readTool, shellTool } from '../tools/build.ts';

/** What the model is told, ahead of our reasons, when the user says no to a held call. */
export const DECLINED = 'The user declined this call.';

/** pi also takes its list of edits as JSON text, as one edit alone, or beside the path. */
function replacements(path: string, input: JsonObject): FileEdit[] {
  const listed = typeof input.edits === 'string' ? parseJson(input.edits) : input.edits;
  const edits = [listed, input]
    .flat()
    .map(asObject)
    .filter(({ oldText }) => typeof oldText === 'string')
    .map(({ oldText, newText }): FileEdit => ({ op: 'replace', path, old: asText(oldText), new: asText(newText) }));
  return edits.length > 0 ? edits : [{ op: 'unknown', path }];
}

export function toTool(name: string, input: JsonObject, cwd?: string): Tool {
  // Models copy the `@` with which people mention a file, and pi drops it.
  const path = asText(input.path).replace(/^@/, '');
  switch (name) {
    case 'bash':
    case 'powershell':
      return shellTool(input.command, undefined, cwd);
    case 'edit':
      return editTool(...replacements(path, input));
    case 'write':
      return editTool({ op: 'write', path, content: asText(input.content) });
    case 'read':
      return readTool(path, input.offset, input.limit);
    case 'grep':
    case 'find':
    case 'ls':
      return { kind: 'search', query: JSON.stringify(input) };
    // From the example extension in pi's package.
    case 'subagent':
      return { kind: 'delegate', task: asText(input.task) || JSON.stringify(input) };
  }
  const [, server, tool] = /^mcp__(.+?)__(.+)/.exec(name) ?? [];
  return server && tool ? { kind: 'mcp', server, tool, input: JSON.stringify(input) } : otherTool(input);
}

const isRefusal = (text: string): boolean =>
  text.startsWith(DECLINED) || /^(?:stopdigging[: ]|Tool execution was blocked$)/.test(text);

/** The last line of a command that did not pass. */
const ENDING =
  /(?:^|\n\n)Command (?:exited with code (-?\d+)|aborted|timed out after .*|terminated without an exit code)$/;
/** After a command it names a new temporary file each time, which would make equal outputs differ. */
const CUT_NOTE = /\n\n\[Showing (?:lines|last) \d.*\]$/;

const printed = (text: string): string => text.replace(CUT_NOTE, '').replace(/^\(no output\)$/, '');

/** A `toolResult` message. */
export function readResult(tool: Tool, { content, isError, durationMs }: JsonObject): Result {
  return { ...statusOf(tool, textOfBlocks(content), isError === true), durationMs: asNumber(durationMs) };
}

function statusOf({ kind }: Tool, output: string, isError: boolean): Result {
  // In the word by which other agents' partial reads are known.
  if (!isError && kind === 'read') return { status: 'ok', output: output.replace(CUT_NOTE, '\n\n[truncated]') };
  if (!isError)
    return kind === 'shell' ? { status: 'ok', exitCode: 0, output: printed(output) } : { status: 'ok', output };
  const ending = kind === 'shell' && ENDING.exec(output);
  if (ending) {
    const rest = printed(output.slice(0, ending.index));
    return ending[1]
      ? { status: 'failed', exitCode: Number(ending[1]), output: rest }
      : { status: 'interrupted', output: rest };
  }
  if (isRefusal(output)) return { status: 'refused', output };
  if (output === 'Operation aborted') return { status: 'interrupted', output };
  const wasNotTaken = /^(?:Validation failed for tool |Tool \S+ not found$|Tool call "\S+" was not executed)/.test(
    output,
  );
  const reportsOwnErrors = kind === 'mcp' || kind === 'other' || kind === 'delegate';
  return { status: reportsOwnErrors && !wasNotTaken ? 'failed' : 'rejected', output };
}
