import { asString, asText, type JsonObject } from '../../base/text/json.ts';
import type { ResultEvent } from '../../events/event.ts';
import type { Tool } from '../../events/tool.ts';
import { editorTool, editTool, otherTool, readTool } from '../tools/build.ts';

/** Takes the names that the model uses and those of the event stream's actions. */
export function toTool(name: string, input: JsonObject, cwd?: string): Tool {
  const path = asText(input.path);
  switch (name) {
    case 'execute_bash':
    case 'terminal':
    case 'run': {
      const command = asText(input.command);
      const types = input.is_input === true || input.is_input === 'true' || /^(?:C-[a-z])?$/.test(command.trim());
      return types ? { kind: 'poll' } : { kind: 'shell', command, cwd: asString(input.cwd) ?? cwd };
    }
    case 'execute_ipython_cell':
    case 'run_ipython':
      return { kind: 'shell', command: `python - <<'CELL'\n${asText(input.code)}\nCELL`, cwd };
    case 'str_replace_editor':
    case 'file_editor':
    case 'edit':
      return editorTool(input.command, input);
    case 'edit_file':
      return editTool({ op: 'unknown', path });
    case 'write':
      return editTool({ op: 'write', path, content: asText(input.content) });
    case 'read':
      return input.view_range ? editorTool('view', input) : readTool(path);
    case 'delegate':
      return { kind: 'delegate', task: JSON.stringify(input.inputs) ?? '' };
    default:
      return otherTool(input);
  }
}

export type Status = Pick<ResultEvent, 'status' | 'exitCode' | 'output'> & { cwd?: string };

const FOOTER =
  /^\[(?:The command (?:completed|has no new|timed out)|Current working directory|Python interpreter|Command finished|Your command "|Jupyter )/;
const PREVIOUS_OUTPUT = '[Below is the output of the previous command.]\n';

/** The status of a result from the text that the model saw, and that text without the bracketed notes at its end. */
export function readStatus(text: string, tool?: Tool): Status {
  if (tool?.kind !== 'shell' && tool?.kind !== 'poll') {
    return text.startsWith('ERROR:')
      ? { status: 'rejected', output: text.slice(6).trim() }
      : { status: 'ok', output: text };
  }
  if (text.slice(-1000).includes('" is NOT executed. '))
    return { status: 'refused', output: 'The previous command is still running.' };
  if (text.startsWith('ERROR: Cannot execute multiple commands')) return { status: 'rejected', output: text };
  let output = text.trimEnd();
  let notes = '';
  for (let count = 0; count < 6; count++) {
    const start = output.lastIndexOf('\n') + 1;
    if (!FOOTER.test(output.slice(start, start + 40))) break;
    notes += `${output.slice(start)}\n`;
    output = output.slice(0, start).trimEnd();
  }
  if (output.startsWith(PREVIOUS_OUTPUT.trim())) output = output.slice(PREVIOUS_OUTPUT.length);
  const cwd = /^\[Current working directory: (.*)\]$/m.exec(notes)?.[1];
  const code = /with exit code (-?\d+)/.exec(notes)?.[1];
  if (code === '-1' || /has no new output|timed out after/.test(notes)) return { status: 'running', output, cwd };
  if (notes.includes('CTRL+')) return { status: 'interrupted', output, cwd };
  if (code === undefined) return { status: 'ok', output, cwd };
  return { status: code === '0' ? 'ok' : 'failed', exitCode: Number(code), output, cwd };
}
