import { asArray, asNumber, asObject, asString, asText, type JsonObject, parseJson } from '../../base/text/json.ts';
import type { Tool } from '../../events/tool.ts';
import type { Result } from '../saved/recorder.ts';
import { editTool, otherTool, readTool, replaceEdit, shellTool } from '../tools/build.ts';
import { patchEdits } from '../tools/patch.ts';

const listOf = (value: unknown): unknown[] => (Array.isArray(value) && value.length ? value : [value]);

/** One call may hold several commands or files. Each has a result of its own, and so is a step of its own. */
export function toolsOf(name: string, given: unknown, cwd?: string): Tool[] {
  const input = asObject(given);
  const path = asText(input.path);
  switch (name) {
    case 'run_commands':
      return listOf(input.commands ?? input.command ?? given).map((one) => {
        const { command = one, args } = asObject(one);
        return shellTool([command, ...asArray(args)].map(asText).join(' '), undefined, cwd);
      });
    case 'read_files':
      return listOf(input.files ?? input.file_paths ?? given).map((one) => {
        const { path: file = one, start_line, end_line } = asObject(one);
        return readTool(asText(file), start_line, end_line);
      });
    case 'editor': {
      const line = asNumber(input.insert_line);
      if (line === undefined) return [editTool(replaceEdit(path, input.old_text ?? '', input.new_text))];
      return [editTool({ op: 'insert', path, line: line - 1, text: asText(input.new_text) })];
    }
    case 'apply_patch':
      return [editTool(...patchEdits(asText(input.input ?? given)))];
    case 'search_codebase':
      return [{ kind: 'search', query: JSON.stringify(input) }];
    case 'spawn_agent':
      return [{ kind: 'delegate', task: asText(input.task) }];
  }
  const [, server, tool] = /^(.+?)__(.+)/.exec(name) ?? [];
  return [server && tool ? { kind: 'mcp', server, tool, input: JSON.stringify(input) } : otherTool(given)];
}

/** The result of each part of a call. One that failed as a whole has a single error for all. */
export function resultsOf({ content, is_error }: JsonObject): (index: number, tool: Tool) => Result {
  const parts = listOf(typeof content === 'string' ? (parseJson(content) ?? content) : content);
  return (index, { kind }) => {
    const part = parts[index] ?? parts[0];
    const { result, text, error, success = !is_error } = asObject(part);
    const output = asText(result ?? text ?? part).replace(/^\[Command exited with code \d+\]\n?/, '');
    if (success) return { status: 'ok', output };
    const why = asString(error) ?? output;
    const code = /^Command exited with code (\d+)/.exec(why)?.[1];
    if (code) return { status: 'failed', exitCode: Number(code), output };
    if (/\b(?:denied|rejected) by (?:the )?user|not approved/i.test(why)) return { status: 'refused', output: why };
    return { status: is_error || kind === 'edit' ? 'rejected' : 'failed', output: output || why };
  };
}
