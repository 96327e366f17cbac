import { amount, asNumber, asObject, asString, asText, type JsonObject, textOfBlocks } from '../../base/text/json.ts';
import { clip } from '../../base/text/plain.ts';
import type { FileEdit } from '../../events/tool.ts';
import { argumentsOf } from '../saved/chat.ts';
import type { Recorder } from '../saved/recorder.ts';
import { updateEdits } from '../tools/patch.ts';
import { scriptCalls } from './saved-script.ts';
import { exited, readStatus, type Status, toTool } from './tools.ts';

const MAX_JOINED_OUTPUT = 1 << 18;

/** Joins Codex's calls to their results, which may come in an answer, an item, or a poll much later. */
export class CallReader {
  cwd?: string;
  /** The rollout has an `item_completed` record for each command and patch, even inside a script. */
  itemised = false;
  private readonly recorder: Recorder;
  /** Commands that outlived their call, by process id. */
  private readonly running = new Map<string, { id: string; output: string }>();
  /** Code mode: the scripts that await their answer, with the number of items that each has had. */
  private readonly scripts = new Map<string, { source: string; items: number }>();

  constructor(recorder: Recorder, cwd?: string) {
    this.recorder = recorder;
    this.cwd = cwd;
  }

  start(item: JsonObject): void {
    const id = asText(item.call_id ?? item.id);
    const name = asString(item.name) ?? asText(item.type).replace('_call', '');
    if (name === 'exec' && typeof item.input === 'string') {
      this.recorder.carryOn();
      this.scripts.set(id, { source: item.input, items: 0 });
      return;
    }
    const input = typeof item.input === 'string' ? { input: item.input } : argumentsOf(item.arguments ?? item.action);
    const server = asText(item.namespace).startsWith('mcp__') ? `${asText(item.namespace).replace(/__$/, '')}__` : '';
    this.recorder.call(id, name, toTool(server + name, input, this.cwd));
  }

  answer(item: JsonObject): void {
    const id = asText(item.call_id);
    const blocks = Array.isArray(item.output) ? item.output : [asObject(item.output).content ?? item.output];
    const status = readStatus(blocks.map((block) => textOfBlocks([block])).reduce(joinBlocks, ''));
    const script = this.scripts.get(id);
    this.scripts.delete(id);
    if (script) this.answerScript(id, script, status);
    else this.settle(id, status);
  }

  complete(item: JsonObject): void {
    const { recorder } = this;
    const id = asText(item.id);
    if (!this.itemised || !['CommandExecution', 'FileChange', 'McpToolCall'].includes(asText(item.type))) return;
    const inScript = id.startsWith('exec-') && !recorder.openCall(id);
    if (inScript) for (const script of this.scripts.values()) script.items++;
    const status = item.status === 'completed' ? 'ok' : item.status === 'declined' ? 'refused' : 'failed';
    if (item.type === 'CommandExecution') {
      if (inScript) recorder.call(id, 'exec_command', toTool('shell', { command: item.command }, folderOf(item.cwd)));
      this.exit(id, item);
      // With no exit code it never started.
      if (inScript) recorder.result(id, { status: 'refused', output: '' });
    } else if (inScript && item.type === 'FileChange') {
      recorder.call(id, 'apply_patch', { kind: 'edit', edits: changeEdits(asObject(item.changes)) });
      recorder.result(id, { status, output: asText(item.stdout) + asText(item.stderr) });
    } else if (inScript) {
      const name = `mcp__${asText(item.server)}__${asText(item.tool)}`;
      recorder.call(id, name, toTool(name, asObject(item.arguments)));
      recorder.result(id, { status, output: textOfBlocks(asObject(item.result).content) });
    }
  }

  /** The record of a command's end, which has more of its output than the model was shown. */
  exit(id: string, end: JsonObject): void {
    const exitCode = asNumber(end.exit_code);
    if (exitCode === undefined || end.status === 'declined' || typeof end.aggregated_output !== 'string') return;
    const { secs, nanos } = asObject(end.duration);
    const durationMs = Math.round(amount(secs) * 1e3 + amount(nanos) / 1e6);
    if (this.recorder.openCall(id))
      this.recorder.result(id, { ...exited(exitCode, end.aggregated_output), durationMs });
  }

  /** At the end of a turn, what no poll saw end is still running. */
  leaveRunning(): void {
    for (const { id, output } of this.running.values()) this.recorder.result(id, { status: 'running', output });
    this.running.clear();
  }

  private settle(id: string, { process, ...result }: Status): void {
    const { recorder } = this;
    const tool = recorder.openCall(id)?.tool;
    if (tool?.kind === 'shell' && process) {
      this.running.set(process, { id, output: result.output });
      return;
    }
    const target = (tool?.kind === 'poll' && tool.target) || '';
    const command = this.running.get(target);
    if (command && result.status !== 'rejected')
      command.output = clip(command.output + result.output, MAX_JOINED_OUTPUT);
    if (command && (result.exitCode !== undefined || result.status === 'ok')) {
      this.running.delete(target);
      // The outcome is the command's. Left on the poll as well, one failure would count twice.
      recorder.result(id, { status: 'ok', output: '', partOf: command.id });
      recorder.result(command.id, { ...result, output: command.output });
    } else if (tool?.kind === 'edit' && result.status === 'failed')
      recorder.result(id, { ...result, status: 'rejected' });
    else recorder.result(id, { ...result, ...(command && { partOf: command.id }) });
  }

  /** A script's calls that have no item of their own can only be read from its source. */
  private answerScript(id: string, { source, items }: { source: string; items: number }, status: Status): void {
    let calls = scriptCalls(source, this.cwd, !this.itemised);
    if (this.itemised) {
      const hasItem = ({ tool }: (typeof calls)[number]): boolean => ['shell', 'edit', 'mcp'].includes(tool.kind);
      const stopped = status.status === 'refused' || status.status === 'rejected';
      if (stopped) calls = calls.filter(hasItem).slice(items, items + 1);
      else calls = items > 0 || calls.some(hasItem) ? [] : calls;
    }
    for (const [index, { name, tool }] of calls.entries()) {
      const own = this.recorder.call(index === 0 ? id : `${id}.${index}`, name, tool);
      // A patch that fails throws, so the answer is its own only where that is what went wrong.
      const answers = status.status === 'rejected' ? index === 0 : index === calls.length - 1;
      if (answers) this.settle(own, status);
      else this.recorder.result(own, { status: status.status === 'rejected' ? 'refused' : 'ok', output: '' });
    }
  }
}

const joinBlocks = (text: string, block: string): string =>
  !text || text.endsWith('\n') ? text + block : `${text}\n${block}`;

function folderOf(url: unknown): string | undefined {
  const path = asString(url)?.replace(/^file:\/\/(?:\/(?=[a-z]:))?/i, '');
  try {
    return path && decodeURIComponent(path);
  } catch {
    return path;
  }
}

function changeEdits(changes: JsonObject): FileEdit[] {
  return Object.entries(changes).flatMap(([path, value]): FileEdit[] => {
    const { type, content, unified_diff, move_path } = asObject(value);
    if (type === 'add') return [{ op: 'write', path, content: asText(content) }];
    if (type === 'delete') return [{ op: 'delete', path }];
    return updateEdits(path, asText(unified_diff).split('\n'), asString(move_path));
  });
}
