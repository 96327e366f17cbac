import { asArray, asNumber, asText, type JsonObject } from '../../base/text/json.ts';
import { projectPath } from '../../base/text/paths.ts';
import type { FileEdit, Tool } from '../../events/tool.ts';

export const editTool = (...edits: FileEdit[]): Tool => ({ kind: 'edit', edits });

export const otherTool = (input: unknown): Tool => ({ kind: 'other', input: JSON.stringify(input) ?? '' });

/** `folder` is the call's own choice of folder, which may be relative to the agent's. */
export function shellTool(command: unknown, folder: unknown, cwd?: string, background = false): Tool {
  const own = typeof folder === 'string' && folder ? projectPath(folder, undefined, cwd) : cwd;
  return { kind: 'shell', command: asText(command), cwd: own, ...(background && { background }) };
}

/** `range` is whatever says which part of the file. */
export function readTool(path: string, ...range: unknown[]): Tool {
  const parts = range.map((part) => (typeof part === 'number' || typeof part === 'string' ? part : ''));
  return { kind: 'read', path, ...(parts.some((part) => part !== '') && { range: parts.join(':') }) };
}

/** Replacing nothing is how several agents create a file. */
export function replaceEdit(path: string, old: unknown, text: unknown, all = false): FileEdit {
  if (old === '') return { op: 'write', path, content: asText(text) };
  return { op: 'replace', path, old: asText(old), new: asText(text), ...(all && { all }) };
}

/** The `str_replace_editor` tool, which several agents share. */
export function editorTool(command: unknown, input: JsonObject): Tool {
  const path = asText(input.path);
  switch (command) {
    case 'view':
      return readTool(path, ...asArray(input.view_range).slice(0, 2));
    case 'create':
      return editTool({ op: 'write', path, content: asText(input.file_text) });
    case 'str_replace':
      return editTool({ op: 'replace', path, old: asText(input.old_str), new: asText(input.new_str) });
    case 'insert':
      return editTool({ op: 'insert', path, line: asNumber(input.insert_line) ?? 0, text: asText(input.new_str) });
    default:
      return editTool({ op: 'unknown', path });
  }
}
