import { parse } from 'unbash';
import { asText, type JsonObject } from '../../base/text/json.ts';
import type { ResultEvent } from '../../events/event.ts';
import type { Tool } from '../../events/tool.ts';
import { editorTool, editTool, otherTool, readTool } from '../tools/build.ts';

/** The words of one plain command, with their quotes taken off. */
function wordsOf(action: string): string[] {
  try {
    const command = parse(action).commands[0]?.command;
    return command?.type === 'Command' ? command.args.map(({ value }) => asText(value)) : [];
  } catch {
    return [];
  }
}

function editorAction([command, path, ...options]: string[]): Tool {
  const input: JsonObject = { path };
  for (let index = 0; index < options.length; index += 2) {
    const name = options[index]?.replace(/^--/, '') ?? '';
    if (name === 'view_range') input[name] = [options[index + 1], options[++index + 1]];
    else input[name] = name === 'insert_line' ? Number(options[index + 1]) : options[index + 1];
  }
  return path ? editorTool(command, input) : { kind: 'malformed' };
}

/** An action is one line of shell, in which the agent's own tools are commands. The older ones work on the open file. */
export function toTool(action: string, openFile: string, cwd?: string): Tool {
  const name = /^\S*/.exec(action)?.[0];
  switch (name) {
    case '':
      return { kind: 'malformed' };
    case 'str_replace_editor':
      return editorAction(wordsOf(action));
    case 'create':
      return editTool({ op: 'write', path: wordsOf(action)[0] ?? '', content: '' });
    case 'edit':
    case 'insert': {
      const [old, text] = name === 'edit' && !/^edit \d+:\d+/.test(action) ? wordsOf(action) : [];
      if (old !== undefined && text !== undefined) return editTool({ op: 'replace', path: openFile, old, new: text });
      // What the lines held is not saved, so only the new text is known.
      const [first = '', ...lines] = action.replace(/\nend_of_\w+$/, '').split('\n');
      const added = name === 'insert' ? (wordsOf(action)[0] ?? '') : lines.join('\n');
      const line = name === 'edit' ? Number.parseInt(first.slice(5), 10) - 1 : 0;
      return editTool(
        { op: 'unknown', path: openFile },
        { op: 'insert', path: openFile, line: Math.max(line || 0, 0), text: added },
      );
    }
    case 'open': {
      const [path = '', line] = wordsOf(action);
      return readTool(path, line);
    }
    case 'find_file':
    case 'search_dir':
    case 'search_file':
      return { kind: 'search', query: action };
    case 'goto':
    case 'scroll_up':
    case 'scroll_down':
      return { kind: 'poll', target: openFile };
    case 'submit':
      return otherTool({});
    default:
      return { kind: 'shell', command: action, cwd };
  }
}

const EDIT_REJECTED =
  /^(?:No replacement was performed|Your (?:proposed )?edit (?:has introduced|was not applied)|File already exists|The path .{0,1000} (?:does not exist|is not an absolute)|Parameter `|Invalid `|No file open|usage: )/;

/** No exit code is saved. */
export function readStatus(tool: Tool, observation: string): Pick<ResultEvent, 'status' | 'output'> {
  const output = observation.replaceAll('\r\n', '\n');
  if (tool.kind === 'malformed' || (tool.kind === 'edit' && EDIT_REJECTED.test(output.trimStart())))
    return { status: 'rejected', output };
  if (/^(?:EXECUTION TIMED OUT|The command .{0,2000} was cancelled because)/s.test(output))
    return { status: 'interrupted', output };
  const silent = tool.kind === 'other' || output.startsWith('Your command ran successfully and did not produce');
  return { status: 'ok', output: silent ? '' : output };
}
