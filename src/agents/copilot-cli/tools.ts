import { asObject, asString, asText, isObject, type JsonObject, parseJson } from '../../base/text/json.ts';
import type { Tool } from '../../events/tool.ts';
import type { Ending } from '../live/dialect.ts';
import { editorTool, otherTool, shellTool } from '../tools/build.ts';
import { patchEdits } from '../tools/patch.ts';

const SHELL_NOTE =
  /^<(?:(?:shellId: .{1,80} completed|exited) with exit code (\d+)>|command .{0,100}(?:still running|started in|moved to background))/gm;
/** What a hook said after a call is saved as part of the result. */
const HOOK_GUIDANCE = /\n\nTool "[^"\n]{1,200}" succeeded\. Additional guidance from postToolUse hooks:/;
/** Stands before the first lines of a long output. The path differs every time. */
export const SPILL_NOTE =
  /^Output too large to read at once .{1,20} Saved to: (.{1,500}-copilot-tool-output-[\w-]+\.txt)\n.*\n\nPreview .*\n/;

/** A patch comes as bare text, and older versions give a hook any input as JSON text. */
export function inputOf(given: unknown): JsonObject {
  if (typeof given !== 'string') return asObject(given);
  const parsed = parseJson(given);
  return isObject(parsed) ? parsed : { input: given };
}

export function toTool(name: string, input: JsonObject, cwd?: string): Tool {
  switch (name) {
    case 'bash':
    case 'powershell':
      return shellTool(input.command, undefined, cwd, input.mode === 'async' || input.async === true);
    case 'view':
    case 'create':
      return editorTool(name, input);
    case 'edit':
      return editorTool('str_replace', input);
    case 'str_replace_editor':
      return editorTool(input.command, input);
    case 'apply_patch':
      return { kind: 'edit', edits: patchEdits(asText(input.input ?? input.patch)) };
    case 'grep':
    case 'rg':
    case 'glob':
      return { kind: 'search', query: JSON.stringify(input) };
    case 'task':
      return { kind: 'delegate', task: asText(input.prompt) };
    default:
      return /^(?:read|write)_(?:bash|powershell|agent)$/.test(name)
        ? { kind: 'poll', target: asString(input.shellId ?? input.sessionId ?? input.agent_id) }
        : otherTool(input);
  }
}

/** A command that failed still counts as a success: only the note after its output tells. */
export function readStatus(result: string): Ending {
  const [text = ''] = result.replace(SPILL_NOTE, '').split(HOOK_GUIDANCE);
  const note = [...text.matchAll(SHELL_NOTE)].at(-1);
  if (!note) return { status: 'ok', output: text };
  const output = text.slice(0, note.index).trimEnd();
  const [, code] = note;
  return code
    ? { status: code === '0' ? 'ok' : 'failed', exitCode: Number(code), output }
    : { status: 'running', output };
}

/** Copilot's own tools report an error only where they would not take the call. */
export const readError = (tool: Tool | undefined, output: string): Ending => ({
  status: tool?.kind === 'mcp' ? 'failed' : 'rejected',
  output,
});
