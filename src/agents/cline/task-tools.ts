import { asText, type JsonObject } from '../../base/text/json.ts';
import type { ResultEvent } from '../../events/event.ts';
import type { Tool } from '../../events/tool.ts';
import { editTool, otherTool, readTool } from '../tools/build.ts';
import { hunkEdits, patchEdits, searchReplaceEdits } from '../tools/patch.ts';

/** `input` is the JSON of a `tool` or `use_mcp_server` entry, and `name` its `tool` or `type`. */
export function toTool(name: string, input: JsonObject): Tool {
  const path = asText(input.path);
  const content = asText(input.diff ?? input.content);
  switch (name) {
    case 'newFileCreated':
    case 'editedExistingFile':
    case 'appliedDiff': {
      if (content.includes('*** Begin Patch')) return { kind: 'edit', edits: patchEdits(content) };
      const lines = content.split(/\r?\n/);
      const edits = [
        ...searchReplaceEdits(path, lines),
        ...(input.diff && /^@@ /m.test(content) ? hunkEdits(path, lines) : []),
      ];
      if (edits.length > 0) return { kind: 'edit', edits };
      return editTool(input.diff || !content ? { op: 'unknown', path } : { op: 'write', path, content });
    }
    case 'fileDeleted':
      return editTool({ op: 'delete', path });
    case 'readFile':
      return readTool(path, input.readLineStart, input.readLineEnd);
    case 'listFilesTopLevel':
    case 'listFilesRecursive':
    case 'listCodeDefinitionNames':
    case 'searchFiles':
      return { kind: 'search', query: JSON.stringify([name, path, input.regex, input.filePattern]) };
    case 'use_mcp_tool':
      return {
        kind: 'mcp',
        server: asText(input.serverName),
        tool: asText(input.toolName),
        input: asText(input.arguments) || '{}',
      };
    default:
      return otherTool(input);
  }
}

/** `told` is the next request to the model, which alone says how the call ended. */
export function readStatus(told: string): Pick<ResultEvent, 'status' | 'exitCode'> {
  const start = told.slice(Math.max(0, told.indexOf('] Result:'))).slice(0, 300);
  if (start.includes('The user denied this operation')) return { status: 'refused' };
  if (start.includes('The tool execution failed')) return { status: 'rejected' };
  if (start.includes('Command is still running')) return { status: 'running' };
  const exitCode = /(?:with exit code|Exit code:) (\d+)/.exec(start)?.[1];
  return exitCode ? { status: exitCode === '0' ? 'ok' : 'failed', exitCode: Number(exitCode) } : { status: 'ok' };
}
