import { asArray, asNumber, asObject, asString, asText, type JsonObject } from '../../base/text/json.ts';
import type { ResultEvent } from '../../events/event.ts';
import type { Tool } from '../../events/tool.ts';
import type { Tokens } from '../saved/format.ts';
import { editTool, otherTool, readTool, replaceEdit, shellTool } from '../tools/build.ts';
import { patchEdits } from '../tools/patch.ts';

const OWN_TOOLS_WITH_UNDERSCORE = /^(?:plan|lsp)_/;

export function toTool(name: string, input: JsonObject, cwd?: string): Tool {
  const path = asText(input.filePath ?? input.path);
  const replacement = (edit: JsonObject) => replaceEdit(path, edit.oldString, edit.newString, edit.replaceAll === true);
  switch (name) {
    case 'bash':
    case 'shell':
      return shellTool(input.command, input.workdir, cwd);
    case 'edit':
      return editTool(replacement(input));
    case 'multiedit':
      return { kind: 'edit', edits: asArray(input.edits).map(asObject).map(replacement) };
    case 'write':
      return editTool({ op: 'write', path, content: asText(input.content) });
    case 'apply_patch':
    case 'patch':
      return { kind: 'edit', edits: patchEdits(asText(input.patchText)) };
    case 'read':
      return readTool(path, input.offset, input.limit);
    case 'glob':
    case 'grep':
    case 'list':
      return { kind: 'search', query: JSON.stringify(input) };
    case 'task':
      return { kind: 'delegate', task: asText(input.prompt) };
    case 'invalid':
      return { kind: 'malformed' };
  }
  const [, server, tool] = (!OWN_TOOLS_WITH_UNDERSCORE.test(name) && /^([^_]+)_(.+)/.exec(name)) || [];
  return server && tool ? { kind: 'mcp', server, tool, input: JSON.stringify(input) } : otherTool(input);
}

type Status = Pick<ResultEvent, 'status' | 'exitCode' | 'output' | 'contents'>;

const REFUSAL = /^(?:Error: )?(?:The user (?:rejected|has specified a rule|dismissed)|stopdigging[: ])/;

/** A finished call. A command that failed is finished too: only `metadata.exit` tells. */
export function readOutput(tool: Tool, text: string, metadata: JsonObject): Status {
  if (tool.kind === 'malformed') return { status: 'rejected', output: text };
  if (tool.kind === 'edit') return { status: 'ok', output: text, contents: contentsOf(metadata) };
  if (tool.kind !== 'shell') return { status: 'ok', output: text };
  const notes = Math.max(text.lastIndexOf('\n\n<bash_metadata>'), text.lastIndexOf('\n\n<shell_metadata>'));
  const output = (notes < 0 ? text : text.slice(0, notes)).replace(/^\(no output\)$/, '');
  if (notes >= 0 && /terminated command|aborted the command/.test(text.slice(notes)))
    return { status: 'interrupted', output };
  const exitCode = asNumber(metadata.exit);
  return { status: exitCode ? 'failed' : 'ok', exitCode, output };
}

/** A call that threw. */
export function readError(tool: Tool, output: string): Status {
  if (REFUSAL.test(output)) return { status: 'refused', output };
  if (/^(?:Error: )?Tool execution (?:aborted|was interrupted)/.test(output)) return { status: 'interrupted', output };
  return { status: tool.kind === 'mcp' ? 'failed' : 'rejected', output };
}

function contentsOf(metadata: JsonObject): ResultEvent['contents'] {
  const contents = [metadata.filediff, ...asArray(metadata.files)]
    .map(asObject)
    .flatMap(({ file, filePath, type, before, after }) => {
      const path = asString(filePath ?? file);
      if (!path || typeof before !== 'string' || typeof after !== 'string') return [];
      return [{ path, before: type === 'add' ? null : before, after: type === 'delete' ? null : after }];
    });
  return contents.length > 0 ? contents : undefined;
}

/** `opencode run` puts quotes round an argument that has spaces. */
export function unquoted(typed: string): string {
  const quoted = /^"[^"]* [^"]*"\s*$/.test(typed.slice(0, 10_000).replaceAll('\\"', ''));
  return quoted ? typed.trim().slice(1, -1).replaceAll('\\"', '"') : typed;
}

export function tokensOf({ input, output, reasoning, cache, total }: JsonObject): Tokens {
  const count = (value: unknown): number => asNumber(value) ?? 0;
  const [sent, cached] = [count(input) + count(asObject(cache).write), count(asObject(cache).read)];
  // Some releases count reasoning within the output and some beside it; the total settles which.
  return { input: sent, output: total ? count(total) - sent - cached : count(output) + count(reasoning), cached };
}
