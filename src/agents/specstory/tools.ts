import { asObject, asString, parseJson } from '../../base/text/json.ts';
import type { FileEdit, Tool } from '../../events/tool.ts';
import type { Result } from '../saved/recorder.ts';
import { editTool, otherTool, readTool } from '../tools/build.ts';
import { hunkEdits } from '../tools/patch.ts';

export type Step = { name: string; tool: Tool; result: Result };
type Fence = { language: string; lines: string[] };

export const UNNAMED_FILE = '(unnamed file)';
const SHELL_PROMPT =
  /^(?:\(\S{1,40}\) )?(?:[\w.-]{1,60}@[\w.-]{1,60}[ :].{0,200}?[%$#]|PS [A-Z]:\\.{0,200}?>|➜ {2}\S+|\$)(?: |$)/;
const done = (output = ''): Result => ({ status: 'ok', output });

/** The fenced blocks of some lines. A fence inside a block of output or a diff is not escaped, so only a bare one closes. */
export function fencesOf(lines: string[]): Fence[] {
  const fences: Fence[] = [];
  let ticks: string | undefined;
  for (const line of lines) {
    if (ticks) {
      if (line === ticks) ticks = undefined;
      else fences.at(-1)?.lines.push(line);
      continue;
    }
    const [, opening, language = ''] = /^(`{3,9})(\S{0,40})\s*$/.exec(line) ?? [];
    ticks = opening;
    if (opening) fences.push({ language, lines: [] });
  }
  return fences;
}

/** Terminal text without the prompt, the echo of the command and the empty prompt that follows. */
function terminalOutput(lines: string[], command: string): string {
  const kept = lines.join('\n').trim().split('\n');
  const prompt = SHELL_PROMPT.exec(kept[0] ?? '')?.[0];
  if (prompt) {
    const squeezed = command.replace(/\s/g, '');
    let echo = (kept.shift() ?? '').slice(prompt.length).replace(/\s/g, '');
    // The terminal breaks a long command over lines.
    for (
      let next = kept[0]?.replace(/\s/g, '');
      next && squeezed.startsWith(echo + next);
      next = kept[0]?.replace(/\s/g, '')
    ) {
      echo += next;
      kept.shift();
    }
  }
  while (kept.length > 0 && /^%?$/.test((kept.at(-1) ?? '').replace(SHELL_PROMPT, '').trim())) kept.pop();
  return kept.join('\n');
}

/** No exit code is saved. With no output either, the command went to the background or was never run. */
export function commandStep(command: string, output: string[] | undefined, name = 'run_terminal_cmd'): Step {
  const result: Result = output ? done(terminalOutput(output, command)) : { status: 'running', output: '' };
  return { name, tool: { kind: 'shell', command }, result };
}

export function diffEdits(path: string, fences: Fence[]): FileEdit[] {
  const edits = fences.flatMap(({ language, lines }) => {
    if (language !== 'diff') return [];
    const spaced = lines.every((line) => /^(?:@@|[-+ ] |[-+ ]?$)/.test(line));
    return hunkEdits(path, lines, spaced ? 2 : 1);
  });
  return edits.length > 0 ? edits : [{ op: 'unknown', path }];
}

const unescapeHtml = (text: string): string =>
  text.replace(
    /&(lt|gt|quot|#39|#34|amp);/g,
    (_, name: string) => ({ lt: '<', gt: '>', '#39': "'", amp: '&' })[name] ?? '"',
  );

/** A block that is a call, by its heading: `name` where the file says "Tool use", and the summary or first line. */
export function headedStep(name: string | undefined, heading: string, body: string[]): Step | undefined {
  const fences = fencesOf(body);
  const text = body
    .join('\n')
    .replace(/<\/?(?:details|tool-use)>/g, '')
    .trim();
  const [, verb, named] = /^(Edit|Read|Delete|Create|Write) file: (.*)/.exec(heading) ?? [];
  const path = (named ?? /`([^`\n]+)`/.exec(heading || text.slice(0, 500))?.[1] ?? '').replace(/^`|`$/g, '').trim();
  const known = path && path !== 'undefined' ? path : undefined;
  const step = (fallback: string, tool: Tool, output = ''): Step => ({
    name: name ?? fallback,
    tool,
    result: done(output),
  });

  if (/terminal|^(?:bash|shell|exec_command|run_shell_command)/i.test(name ?? '')) {
    const [first, second] = fences;
    const fenced = first && /^(?:ba|z)?sh$|^shell$|^powershell$/.test(first.language);
    const inJson = asString(asObject(parseJson(first?.language === 'json' ? first.lines.join('\n') : heading)).command);
    const inHeading = heading.startsWith('Run command: ') ? unescapeHtml(heading.slice('Run command: '.length)) : path;
    const command = fenced ? first.lines.join('\n') : (inJson ?? inHeading);
    if (command) return commandStep(command, (fenced || first?.language === 'json' ? second : first)?.lines, name);
  }
  if (verb === 'Delete' || name === 'delete_file')
    return step('delete_file', editTool({ op: 'delete', path: known ?? UNNAMED_FILE }));
  // With no path, every read would look like the same one.
  if (verb === 'Read' || /^read(?:_file\w*)?$/i.test(name ?? ''))
    return step('read_file', known ? readTool(known) : otherTool(heading));
  if (verb || /^(?:multi)?edit|^write|search_replace|str_?replace|apply_patch|^code_edit/i.test(name ?? ''))
    return step('edit_file', editTool(...diffEdits(known ?? UNNAMED_FILE, fences)));
  if (
    /^(?:Searched codebase|Grep|Listed|Searched for|File search)/.test(heading) ||
    /grep|glob|list_dir|(?:file|codebase)_search/i.test(name ?? '')
  )
    return step('search', { kind: 'search', query: heading.split(' • ')[0] || text.slice(0, 200) }, text);
  const [, server, tool] = /^\*Called tool\*: (\S+) - ([\w-]+)/.exec(text) ?? [];
  if (server && tool) {
    const [request = '', output = ''] = text.split('*Result*:');
    return step(
      tool,
      { kind: 'mcp', server, tool, input: JSON.stringify(request.split('*Parameters*:')[1]?.trim() ?? '') },
      output.trim(),
    );
  }
  return name || /^(?:Searched|MCP tool)/.test(heading)
    ? step('tool', otherTool(heading || text.slice(0, 2000)), text)
    : undefined;
}
