import type { JsonObject } from '../../base/text/json.ts';
import type { Tool } from '../../events/tool.ts';
import { toTool } from './tools.ts';

export type ScriptCall = { name: string; tool: Tool };

const MAX_SOURCE_LENGTH = 1 << 20;
const MAX_CALLS = 100;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '' };
const ARGUMENT = /\b(cmd|command|workdir|session_id|message|path)["']?\s{0,9}:\s{0,99}(\d{1,12})?/g;

/** The string literal that starts at `start`, and where it ends. */
function literalAt(source: string, start: number): { text: string; end: number } | undefined {
  const quote = source[start];
  if (quote !== '"' && quote !== "'" && quote !== '`') return undefined;
  let end = start + 1;
  while (end < source.length && source[end] !== quote) end += source[end] === '\\' ? 2 : 1;
  const text = source
    .slice(start + 1, end)
    .replace(/\\(?:u([\da-f]{4})|([\s\S]))/gi, (_, code?: string, char = '') =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[char] ?? char),
    );
  return { text, end };
}

function argumentsIn(text: string): JsonObject {
  const input: JsonObject = {};
  const pattern = new RegExp(ARGUMENT);
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const literal = literalAt(text, pattern.lastIndex);
    input[match[1] ?? ''] ??= literal?.text ?? match[2];
    if (literal) pattern.lastIndex = literal.end;
  }
  return input;
}

/**
 * The calls of a code-mode script, as far as its literals spell them out; it is never run. With `joinCommands`,
 * commands in a row are one call, because the script's answer does not say which output is whose.
 */
export function scriptCalls(script: string, cwd: string | undefined, joinCommands: boolean): ScriptCall[] {
  const source = script.slice(0, MAX_SOURCE_LENGTH);
  const sites = [...source.matchAll(/\btools\.(\w{1,200})\(/g)].slice(0, MAX_CALLS);
  const calls: ScriptCall[] = [];
  let patchesEnd = 0;
  for (const [index, { 1: name = '', index: start }] of sites.entries()) {
    let input = argumentsIn(source.slice(start, sites[index + 1]?.index));
    if (name === 'apply_patch') {
      // The patch is mostly put in a variable first.
      const patch = literalAt(source, source.indexOf('*** Begin Patch', patchesEnd) - 1);
      patchesEnd = patch?.end ?? patchesEnd;
      input = { input: patch?.text };
    }
    let tool = toTool(name, input, cwd);
    if (tool.kind === 'other' || (tool.kind === 'shell' && !tool.command))
      tool = { kind: 'other', input: JSON.stringify(source) };
    const last = calls.at(-1)?.tool;
    if (joinCommands && last?.kind === 'shell' && tool.kind === 'shell') last.command += `\n${tool.command}`;
    else calls.push({ name, tool });
  }
  return calls.length > 0 ? calls : [{ name: 'exec', tool: { kind: 'other', input: JSON.stringify(source) } }];
}
