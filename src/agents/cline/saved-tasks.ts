// Before version 3, Cline kept what its panel showed, in a folder for each task.
import { basename, dirname, join } from 'node:path';
import type { Host } from '../../base/system/host.ts';
import { amount, asObject, asString, asText, type JsonObject } from '../../base/text/json.ts';
import { clip, stripEscapes } from '../../base/text/plain.ts';
import type { Event } from '../../events/event.ts';
import { chunksOf } from '../saved/bytes.ts';
import { argumentsOf } from '../saved/chat.ts';
import { type Gaps, type SavedFormat, type Source, timeOf } from '../saved/format.ts';
import { membersOf } from '../saved/json.ts';
import { Recorder } from '../saved/recorder.ts';
import { dataDir } from './saved-sessions.ts';
import { readStatus, toTool } from './task-tools.ts';

const QUIET =
  /^(?:reasoning|task_progress|checkpoint_|api_req_|resume_|auto_approval_|mistake_limit_|mcp_|browser_action|load_mcp|shell_integration|deleted_api_reqs|user_feedback_diff|clineignore_error|hook|info|error|new_task|report_bug)/;
const MAX_OUTPUT = 1 << 18;
const EDITORS = ['Code', 'Code - Insiders', 'VSCodium', 'Cursor', 'Windsurf'];

/** No entry names its call, so a call is open until the next one or the next request to the model. */
class TaskReader {
  private readonly recorder: Recorder;
  private readonly cwd?: string;
  private open?: { id: string; output: string; rejected?: boolean };
  /** What the user typed into the open call's dialog. It follows that call's result. */
  private feedback: string[] = [];
  private started = false;

  constructor(recorder: Recorder, cwd?: string) {
    this.recorder = recorder;
    this.cwd = cwd;
  }

  read(entry: JsonObject): void {
    const { recorder, open } = this;
    const kind = asText(entry.say ?? entry.ask);
    const text = asText(entry.text);
    const isTask = kind === 'task' || (kind === 'text' && !this.started);
    this.started = true;
    recorder.at = timeOf(entry.ts) ?? recorder.at;
    if (isTask || kind === 'user_feedback') {
      if (open) this.feedback.push(text);
      else recorder.prompt(text);
    } else if (kind === 'api_req_started') this.readRequest(argumentsOf(text));
    else if (kind === 'command' || kind === 'tool' || kind === 'use_mcp_server') {
      if (entry.partial !== true) this.readCall(kind, text);
    } else if (kind === 'command_output' || kind === 'mcp_server_response') {
      if (open) open.output = clip(`${open.output}${stripEscapes(text)}\n`, MAX_OUTPUT);
    } else if (kind === 'diff_error') this.readDiffError(text);
    else if (['text', 'completion_result', 'followup', 'plan_mode_respond', 'act_mode_respond'].includes(kind)) {
      const { question, response } = argumentsOf(text);
      recorder.say(asString(question ?? response) ?? text.replace(/HAS_CHANGES$/, ''));
    } else if (kind.startsWith('condense')) recorder.compaction();
    else if (!QUIET.test(kind)) recorder.skip();
  }

  settle(told = ''): void {
    const { recorder, open } = this;
    if (open)
      recorder.result(open.id, {
        ...(open.rejected ? { status: 'rejected' } : readStatus(told)),
        output: open.output.trimEnd(),
      });
    for (const text of this.feedback.splice(0)) recorder.prompt(text);
    this.open = undefined;
  }

  private readRequest({ request, tokensIn, tokensOut, cacheWrites, cacheReads }: JsonObject): void {
    this.settle(asText(request));
    this.recorder.usage({ input: amount(tokensIn) + amount(cacheWrites), output: tokensOut, cached: cacheReads });
  }

  private readCall(kind: string, text: string): void {
    this.settle();
    const input = kind === 'command' ? {} : argumentsOf(text);
    const name = asString(input.tool ?? input.type) ?? kind;
    const tool =
      kind === 'command'
        ? ({ kind: 'shell', command: text.replace(/REQ_APP$/, ''), cwd: this.cwd } as const)
        : toTool(name, input);
    this.open = { id: this.recorder.call(undefined, name, tool), output: '' };
  }

  /** Cline often takes the edit's own entry away, and leaves only this one with its path. */
  private readDiffError(path: string): void {
    if (this.recorder.openCall(this.open?.id)?.tool.kind !== 'edit')
      this.readCall('tool', JSON.stringify({ tool: 'editedExistingFile', path }));
    if (this.open) Object.assign(this.open, { rejected: true, output: 'The search text does not match the file.' });
  }
}

function eventsOf({ path, project }: Source, gaps: Gaps): Iterable<Event> {
  const recorder = new Recorder(gaps);
  const reader = new TaskReader(recorder, project);
  return recorder.play(
    membersOf(chunksOf(path), gaps),
    ({ value }) => reader.read(asObject(value)),
    () => reader.settle(),
  );
}

function stores(host: Host): string[] {
  const { env, home } = host;
  const settings = [
    env.APPDATA,
    join(home, 'Library/Application Support'),
    env.XDG_CONFIG_HOME || join(home, '.config'),
  ];
  const editors = settings.flatMap((folder) => (folder ? EDITORS.map((editor) => join(folder, editor)) : []));
  return [
    join(dataDir(host), 'tasks'),
    ...[...editors, join(home, '.vscode-server/data')].map((editor) =>
      join(editor, 'User/globalStorage/saoudrizwan.claude-dev/tasks'),
    ),
  ];
}

export const tasksFormat: SavedFormat = {
  name: 'cline',
  knownBy: 'members',
  identify({ firstItem: { ts, type, say, ask }, members, path }) {
    if (typeof ts !== 'number' || (type !== 'say' && type !== 'ask') || !(say || ask)) return undefined;
    const id = /^\d{13}$/.test(basename(dirname(path))) ? basename(dirname(path)) : String(ts);
    for (const { value } of members) {
      const project = /# Current (?:Working|Workspace) Directory \((.{1,500}?)\) Files/.exec(
        asText(argumentsOf(asObject(value).text).request),
      )?.[1];
      if (project) return { id, project };
    }
    return { id };
  },
  sessions: (source) => [{ events: (gaps) => eventsOf(source, gaps) }],
  stores,
  storedAs: /ui_messages\.json$/,
};
