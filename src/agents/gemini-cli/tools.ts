import { asArray, asNumber, asObject, asString, asText, type JsonObject, textOfBlocks } from '../../base/text/json.ts';
import type { ResultEvent } from '../../events/event.ts';
import type { Tool } from '../../events/tool.ts';
import type { Tokens } from '../saved/format.ts';
import { editTool, otherTool, readTool, replaceEdit, shellTool } from '../tools/build.ts';

export function toTool(name: string, input: JsonObject, cwd?: string): Tool {
  const path = asText(input.file_path ?? input.absolute_path);
  switch (name) {
    case 'run_shell_command':
      return shellTool(input.command, input.dir_path ?? input.directory, cwd, input.is_background === true);
    case 'replace': {
      const all =
        input.allow_multiple === true ||
        (typeof input.expected_replacements === 'number' && input.expected_replacements > 1);
      return editTool(replaceEdit(path, input.old_string, input.new_string, all));
    }
    case 'write_file':
      return editTool({ op: 'write', path, content: asText(input.content) });
    case 'read_file':
      return readTool(path, input.start_line ?? input.offset, input.end_line ?? input.limit);
    case 'glob':
    case 'grep_search':
    case 'search_file_content':
    case 'list_directory':
    case 'read_many_files':
      return { kind: 'search', query: JSON.stringify(input) };
    case 'read_background_output':
    case 'list_background_processes':
      return { kind: 'poll', target: JSON.stringify(input.pid) };
    case 'invoke_agent':
    case 'delegate_to_agent':
    case 'codebase_investigator':
      return { kind: 'delegate', task: asText(input.prompt ?? input.objective) };
  }
  const [, server, tool] = /^mcp_([^_]+)_(.+)/.exec(name) ?? /^([^_]+)__(.+)/.exec(name) ?? [];
  return server && tool ? { kind: 'mcp', server, tool, input: JSON.stringify(input) } : otherTool(input);
}

type Status = Pick<ResultEvent, 'status' | 'exitCode' | 'output'>;

const SHELL_FOOTER =
  /^(?:Exit Code|Signal|Background PIDs|Process Group PGID): |^(?:Error|Stderr): \((?:none|empty)\)$/;
const REFUSAL =
  /^(?:Tool execution (?:blocked|denied)|\[Operation Cancelled\].{0,40}User (?:denied|did not allow)|Agent execution stopped)/;

/** The status of a result from the text that the model saw, and that text without Gemini CLI's frame. */
export function readStatus(tool: Tool, text: string, isError: boolean): Status {
  if (isError) {
    if (REFUSAL.test(text)) return { status: 'refused', output: text };
    if (/^(?:\[Operation Cancelled\]|Response was lost)/.test(text)) return { status: 'interrupted', output: text };
    return { status: tool.kind === 'mcp' ? 'failed' : 'rejected', output: text };
  }
  const framed = text.startsWith('<untrusted_context>\n');
  const end = framed ? text.lastIndexOf('\n</untrusted_context>') : text.indexOf('\n\n<hook_context>');
  const output = text.slice(framed ? '<untrusted_context>\n'.length : 0, end < 0 ? undefined : end);
  return tool.kind === 'shell' ? readShell(output) : { status: 'ok', output };
}

/** The result of a call in the session log, once it has one. */
export function readRecordedCall(tool: Tool, call: JsonObject): Status | undefined {
  if (!['success', 'error', 'cancelled'].includes(asText(call.status))) return undefined;
  const { output, error } = asObject(asObject(asObject(asArray(call.result)[0]).functionResponse).response);
  const result = readStatus(tool, asText(error ?? output ?? call.resultDisplay), call.status !== 'success');
  return call.status === 'cancelled' && result.status !== 'refused' ? { ...result, status: 'interrupted' } : result;
}

function readShell(text: string): Status {
  if (/^Command was (?:automatically )?cancelled/.test(text)) return { status: 'interrupted', output: text };
  if (/^Command (?:is running in|moved to) (?:the )?background/.test(text)) return { status: 'running', output: text };
  const lines = text
    .slice(/^(?:Command: [\s\S]{0,20000}?\nDirectory: .{0,1000}\n)?(?:Output|Stdout): /.exec(text)?.[0].length)
    .split('\n');
  const footer = lines.splice(lines.findLastIndex((line) => !SHELL_FOOTER.test(line)) + 1).join('\n');
  const output = lines.join('\n').replace(/^\(empty\)$/, '');
  const exitCode = Number(/^Exit Code: (\d+)/m.exec(footer)?.[1] ?? 0);
  if (/^Signal: (?!\(none\)|0)/m.test(footer)) return { status: 'failed', output };
  return { status: exitCode === 0 ? 'ok' : 'failed', exitCode, output };
}

/** The whole file around an edit, from what Gemini CLI shows the user. */
export function contentsOf(display: unknown, path: string | undefined): ResultEvent['contents'] {
  const { originalContent, newContent, isNewFile } = asObject(display);
  if (!path || typeof newContent !== 'string') return undefined;
  return [
    {
      path,
      before: isNewFile === true || originalContent === null ? null : asString(originalContent),
      after: newContent,
    },
  ];
}

/** Gemini CLI sends its own notices as user messages. */
const isMachinePrompt = (text: string): boolean =>
  /^\s*(?:<session_context>|<state_snapshot>|System: |Please continue\.$|This is the Gemini CLI\. We are setting up)/.test(
    text.slice(0, 200),
  );

/** When we send the agent back, our reason returns as a prompt. A user who quotes it adds words of their own. */
const isOurOwn = (text: string): boolean =>
  /^stopdigging \([a-z-]+\): /.test(text) && text.endsWith('is a good outcome.');

const HOOK_CONTEXT = /<hook_context>[^<]*<\/hook_context>/g;
const FILE_CONTENTS = '\n--- Content from referenced files ---';

/** What a person typed in a prompt. Empty where nobody did. */
export function typedPart(prompt: string): string {
  const text = (prompt.replace(HOOK_CONTEXT, '').split(FILE_CONTENTS)[0] ?? '').trim();
  return isMachinePrompt(text) || isOurOwn(text) ? '' : text;
}

export const typedIn = ({ displayContent, content }: JsonObject): string =>
  typedPart(textOfBlocks(displayContent ?? content));

export const spokenText = ({ content }: JsonObject): string =>
  textOfBlocks(Array.isArray(content) ? content.filter((part) => !asObject(part).thought) : content);

export function tokensOf({ tokens }: JsonObject): Tokens {
  const count = (name: string): number => asNumber(asObject(tokens)[name]) ?? 0;
  const cached = count('cached');
  return { input: count('input') + count('tool') - cached, output: count('output') + count('thoughts'), cached };
}
