import {
  amount,
  asArray,
  asNumber,
  asObject,
  asString,
  asText,
  type JsonObject,
  parseJson,
} from '../../base/text/json.ts';
import { shellQuote } from '../../base/text/plain.ts';
import type { ResultEvent } from '../../events/event.ts';
import type { Tool } from '../../events/tool.ts';
import type { Tokens } from '../saved/format.ts';
import { otherTool, readTool, shellTool } from '../tools/build.ts';
import { patchEdits } from '../tools/patch.ts';

/** Takes the names of rollouts and of hooks. A tool whose input is bare text has it as `input.input`. */
export function toTool(name: string, input: JsonObject, cwd?: string): Tool {
  switch (name) {
    case 'Bash':
    case 'exec_command':
    case 'shell':
    case 'shell_command':
    case 'local_shell':
    case 'container.exec': {
      const command = commandText(input.cmd ?? input.command);
      if (/^\s*apply_?patch\s/.test(command) && command.includes('*** Begin Patch')) return patchTool(command);
      return shellTool(command, input.workdir ?? input.working_directory, cwd);
    }
    case 'apply_patch':
      return patchTool(asText(input.input ?? input.command ?? input.patch));
    case 'write_stdin':
    case 'wait':
    case 'wait_agent': {
      const target = input.session_id ?? input.cell_id;
      return { kind: 'poll', target: asString(target) ?? asNumber(target)?.toString() };
    }
    case 'read_file':
    case 'view_image':
      return readTool(asText(input.file_path ?? input.path), input.offset, input.limit);
    case 'grep_files':
    case 'list_dir':
      return { kind: 'search', query: JSON.stringify(input) };
    case 'spawn_agent':
    case 'followup_task':
      return { kind: 'delegate', task: asText(input.message) };
  }
  const [server, ...tool] = name.replace(/^mcp__/, '').split('__');
  if (server && tool.length > 0) return { kind: 'mcp', server, tool: tool.join('__'), input: JSON.stringify(input) };
  return otherTool(input);
}

const patchTool = (patch: string): Tool => ({ kind: 'edit', edits: patchEdits(patch) });

/** The script of `bash -lc SCRIPT`, or the words as a shell would take them. */
function commandText(command: unknown): string {
  if (typeof command === 'string') return command;
  const words = asArray(command).map(asText);
  const viaShell = /(?:sh|powershell|cmd)(?:\.exe)?$/i.test(words[0] ?? '');
  if (viaShell && /^(?:-l?c|-command|\/c)$/i.test(words.at(-2) ?? '')) return words.at(-1) ?? '';
  return words[0] === 'apply_patch' ? words.join('\n') : words.map(shellQuote).join(' ');
}

export type Status = Pick<ResultEvent, 'status' | 'exitCode' | 'output'> & {
  /** What later polls call a command that is still running. */
  process?: string;
};

const HEADER =
  /^(?:Command: [\s\S]{0,20000}?\n(?=Chunk ID: ))?(?:(?:Chunk ID|Wall time|Exit code|Process (?:exited|running)|Original token count|Total output lines|Script (?:completed|failed|running|terminated))\b.{0,100}\n){1,8}Output:\n?/;
const REFUSED =
  /^(?:Script error:\s*)?(?:(?:Command|Tool call) blocked by|(?:exec command |patch )?rejected(?: by user|:)|failed in sandbox|\w+ failed.{0,200}(?:Rejected\(|SandboxDenied|Sandbox\(Denied))/;
const REJECTED =
  /^(?:Script error:\s*)?(?:apply_patch verification failed|failed to parse function arguments|unsupported (?:custom tool )?call|invalid patch|(?:write_stdin|exec_command) failed)/i;

export const exited = (exitCode: number, output: string): Status => ({
  status: exitCode === 0 ? 'ok' : 'failed',
  exitCode,
  output,
});

/** The status of a result from the text that the model saw, and that text without Codex's header. */
export function readStatus(text: string): Status {
  const outer = HEADER.exec(text)?.[0] ?? '';
  // A script, or the shell running a patch, puts its own header ahead of the tool's.
  const wraps = /^(?:Script completed|Wall time)/.test(outer);
  const header = outer + ((wraps && HEADER.exec(text.slice(outer.length))?.[0]) || '');
  const output = text.slice(header.length);
  const facts = header.slice(Math.max(0, header.lastIndexOf('Chunk ID: ')));
  const exit = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(facts);
  if (exit) return exited(Number(exit[1]), output);
  const running = /running with (?:session|cell) ID (\w+)/.exec(facts);
  if (running) return { status: 'running', output, process: running[1] };
  if (/^aborted(?: by user|$)/.test(output)) return { status: 'interrupted', output };
  if (REFUSED.test(output)) return { status: 'refused', output };
  if (REJECTED.test(output)) return { status: 'rejected', output };
  if (facts.startsWith('Script failed')) return { status: 'failed', output };
  return readJsonStatus(output) ?? { status: 'ok', output };
}

/** Old releases answer in JSON, and so does a script that prints a command's whole result. */
function readJsonStatus(text: string): Status | undefined {
  const { output, metadata, exit_code, session_id } = asObject(text.startsWith('{"') && parseJson(text));
  if (typeof output !== 'string') return undefined;
  const exitCode = asNumber(exit_code ?? asObject(metadata).exit_code);
  if (exitCode !== undefined) return exited(exitCode, output);
  const process = asNumber(session_id)?.toString();
  return process ? { status: 'running', output, process } : undefined;
}

const INJECTED =
  /^\s*(?:<(?:environment_context|user_instructions|hook_prompt|turn_aborted|subagent_notification|user_shell_command|user_action|skill)\b|# AGENTS\.md instructions)/;
const REQUEST_HEADING = '## My request for Codex:';

/** What a person typed in a user message. Empty where Codex made the message itself. */
export function typedPart(text: string): string {
  // An editor puts its open tabs and selection ahead of the request.
  const request = text.startsWith('#') || text.startsWith('\n#') ? text.indexOf(REQUEST_HEADING) : -1;
  const typed = request < 0 ? text : text.slice(request + REQUEST_HEADING.length).trim();
  return INJECTED.test(typed.slice(0, 200)) ? '' : typed;
}

/** Its input tokens include the cached ones. */
export function tokensOf(usage: JsonObject): Tokens {
  const cached = amount(usage.cached_input_tokens);
  return { input: amount(usage.input_tokens) - cached, output: amount(usage.output_tokens), cached };
}
