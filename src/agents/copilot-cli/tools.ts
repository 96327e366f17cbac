import { asString, asText, type JsonObject } from '../../base/text/json.ts';
import type { ResultEvent } from '../../events/event.ts';
import type { Tool } from '../../events/tool.ts';
import { editorTool, otherTool, shellTool } from '../tools/build.ts';
import { patchEdits } from '../tools/patch.ts';

const SHELL_NOTE =
  /^<(?:(?:shellId: .{1,80} completed|exited) with exit code (\d+)>|command .{0,100}(?:still running|started in))/gm;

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
export function readStatus(text: string): Pick<ResultEvent, 'status' | 'exitCode' | 'output'> {
  const note = [...text.matchAll(SHELL_NOTE)].at(-1);
  if (!note) return { status: 'ok', output: text };
  const output = text.slice(0, note.index).trimEnd();
  const [, code] = note;
  return code
    ? { status: code === '0' ? 'ok' : 'failed', exitCode: Number(code), output }
    : { status: 'running', output };
}
