import type { ResultEvent } from '../../events/event.ts';
import type { Tool } from '../../events/tool.ts';
import { asString, asText, type JsonObject } from '../../text/json.ts';
import { editorTool, otherTool, shellTool } from '../editor-tool.ts';
import { patchEdits } from '../patch.ts';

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

/** A command that failed still counts as a success: only the last line tells. */
export function readStatus(text: string): Pick<ResultEvent, 'status' | 'exitCode' | 'output'> {
  const start = text.trimEnd().lastIndexOf('\n') + 1;
  const note = text.slice(start, start + 300);
  const output = text.slice(0, start).trimEnd();
  const code = /^<.{0,100}(?:completed|exited) with exit code (\d+)>/.exec(note)?.[1];
  if (code) return { status: code === '0' ? 'ok' : 'failed', exitCode: Number(code), output };
  return /^<command .{0,100}(?:still running|started in)/.test(note)
    ? { status: 'running', output }
    : { status: 'ok', output: text };
}
