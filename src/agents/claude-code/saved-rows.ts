import { asArray, asNumber, asObject, asString, asText, type JsonObject, textOfBlocks } from '../../base/text/json.ts';
import type { FileEdit } from '../../events/tool.ts';
import { between, withPictures } from '../saved/chat.ts';
import { isUniqueId, timeOf } from '../saved/format.ts';
import type { Recorder, Result } from '../saved/recorder.ts';
import { endingsIn } from './notifications.ts';
import { isBookkeeping, RowEnd } from './saved-line.ts';
import { isHarnessReply, isMachinePrompt, readStatus, tokensOf, toTool } from './tools.ts';

const USER_SAID = /(?:the user said:|provided the following reason for the rejection:)\s*/;
const SHELL_NOTE = /^(?:Shell cwd was reset to |\[This command modified )/;
const EDITOR_CONTEXT = /^\s*<(?:ide_\w+|system-reminder)>/;

/** Reads the rows of one transcript, in the order of the file, so a branch that `/rewind` left behind is kept. */
export class RowReader {
  private readonly recorder: Recorder;
  private readonly seen = new Set<string>();
  /** Each block of a reply is a row that repeats its usage, and only the last has the full count. */
  private reply?: { id: string; usage: JsonObject };

  constructor(recorder: Recorder) {
    this.recorder = recorder;
  }

  read(row: JsonObject): void {
    const { recorder } = this;
    const uuid = asText(row.uuid);
    if (isUniqueId(uuid) && this.seenBefore(uuid)) return;
    if (row.type !== 'user' && row.type !== 'assistant' && row.type !== 'system' && row.type !== 'attachment') {
      if (!isBookkeeping(asText(row.type))) recorder.skip();
      return;
    }
    recorder.at = timeOf(row.timestamp) ?? recorder.at;
    recorder.enter(row.isSidechain === true ? (asString(row.agentId) ?? 'subagent') : asString(row.parent_tool_use_id));
    if (row.type === 'assistant') this.readReply(row);
    else if (row.type === 'user') this.readUser(row);
    else if (row.type === 'attachment') this.readAttachment(row);
    else if (row.subtype === 'compact_boundary') recorder.compaction();
    else if (row.subtype === 'stop_hook_summary' || row.subtype === 'turn_duration') recorder.endTurn();
  }

  finish(): void {
    if (!this.reply) return;
    const { id, usage } = this.reply;
    this.reply = undefined;
    if (isUniqueId(id) && this.seenBefore(id)) return;
    this.recorder.usage(tokensOf(usage));
  }

  private seenBefore(id: string): boolean {
    return this.seen.size === this.seen.add(id).size;
  }

  private readReply(row: JsonObject): void {
    const { recorder } = this;
    const message = asObject(row.message);
    if (isHarnessReply(row)) {
      recorder.carryOn();
      return;
    }
    const id = asText(message.id);
    if (!id || id !== this.reply?.id) this.finish();
    this.reply = { id, usage: asObject(message.usage) };
    recorder.say(textOfBlocks(message.content));
    for (const block of asArray(message.content)) {
      const { type, id: callId, name, input } = asObject(block);
      if (type === 'tool_use')
        recorder.call(asString(callId), asText(name), toTool(asText(name), asObject(input), asString(row.cwd)));
    }
    if (message.stop_reason === 'tool_use') recorder.carryOn();
  }

  private readUser(row: JsonObject): void {
    const { content } = asObject(row.message);
    const results = asArray(content).filter((block) => asObject(block).type === 'tool_result');
    for (const block of results) this.readResult(asObject(block), row);
    if (results.length > 0 || row.isCompactSummary === true) return;
    this.finish();
    const origin = asObject(row.origin).kind;
    const text = row.isMeta === true || (origin && origin !== 'human') ? '' : typedText(content);
    if (textOfBlocks(content).startsWith('[Request interrupted')) this.recorder.carryOn();
    this.recorder.prompt(text, asString(row.promptId), asString(row.uuid));
    this.recorder.endings(endingsIn(textOfBlocks(content)));
  }

  private readAttachment(row: JsonObject): void {
    const { type, prompt, commandMode = 'prompt', origin, isMeta } = asObject(row.attachment);
    const { kind = 'human' } = asObject(origin);
    if (type === 'queued_command') this.recorder.endings(endingsIn(textOfBlocks(prompt)));
    if (type !== 'queued_command' || commandMode !== 'prompt' || kind !== 'human' || isMeta === true) return;
    this.recorder.carryOn();
    this.recorder.prompt(typedText(prompt), asString(row.uuid));
  }

  private readResult(block: JsonObject, row: JsonObject): void {
    const id = asString(block.tool_use_id);
    const tool = this.recorder.openCall(id)?.tool;
    const end = row.end instanceof RowEnd ? row.end : new RowEnd(row);
    const needsEnd = block.is_error === true || tool?.kind === 'shell' || tool?.kind === 'delegate';
    const whole = needsEnd ? end.members : {};
    const details = detailsOf(whole);
    const text = withoutBoilerplate(textOfBlocks(block.content), details);
    const result = { ...readStatus(text, block.is_error === true) };
    if (whole.toolCallEnded === 'stopped_during_run' || details.interrupted === true) result.status = 'interrupted';
    else if (whole.toolDenialKind) result.status = 'refused';
    else if (
      details.backgroundTaskId ||
      (tool?.kind === 'shell' && details.taskId) ||
      details.status === 'async_launched'
    )
      result.status = 'running';
    this.recorder.result(id, {
      ...result,
      ...(result.status === 'ok' && tool?.kind === 'edit' && { contents: contentsOf(tool.edits, end) }),
      durationMs: asNumber(details.durationMs ?? details.totalDurationMs),
    });
    const said = result.status === 'refused' && text.startsWith('The user') && USER_SAID.exec(text);
    if (said)
      this.recorder.prompt(
        text.slice(said.index + said[0].length).split('\n\nNote: The user')[0] ?? '',
        asString(row.uuid),
      );
  }
}

/** What the person typed, without what the editor or the harness put around it. */
function typedText(content: unknown): string {
  const blocks = typeof content === 'string' ? [content] : asArray(content).map((block) => textOfBlocks([block]));
  const text = blocks.filter((block) => block && !EDITOR_CONTEXT.test(block)).join('\n');
  // A command of the user's own, which gives the agent a task. The built-in ones begin with their name.
  if (text.startsWith('<command-message>')) {
    const part = (tag: string): string => between(text, `<command-${tag}>`, `</command-${tag}>`) ?? '';
    return `${part('name')} ${part('args')}`.trim();
  }
  return isMachinePrompt(text) || text.startsWith('This session is being continued from')
    ? ''
    : withPictures(text, content);
}

function withoutBoilerplate(text: string, details: JsonObject): string {
  // The model saw a short preview; the row keeps much more.
  if (text.startsWith('<persisted-output>') && typeof details.stdout === 'string') return details.stdout;
  if (text === '(Bash completed with no output)') return '';
  let output = text;
  while (output.slice(-40).trimEnd().endsWith('</system-reminder>') && output.includes('<system-reminder>')) {
    output = output.slice(0, output.lastIndexOf('<system-reminder>')).trimEnd();
  }
  const lastLine = output.lastIndexOf('\n') + 1;
  return SHELL_NOTE.test(output.slice(lastLine, lastLine + 40)) ? output.slice(0, lastLine).trimEnd() : output;
}

const detailsOf = (row: JsonObject): JsonObject => asObject(row.toolUseResult ?? row.tool_use_result);

/** Worked out on demand, as only the edits of tests are looked at so closely. */
function contentsOf(edits: FileEdit[], end: RowEnd): Result['contents'] {
  const path = edits[0]?.path;
  if (!path) return undefined;
  return [
    {
      path,
      get before() {
        const { type, originalFile, originalFileContents } = detailsOf(end.members);
        // `originalFile` is also null for a file that was too large to keep.
        return type === 'create' ? null : asString(originalFile ?? originalFileContents);
      },
      get after() {
        return detailsOf(end.members).userModified === true
          ? undefined
          : edits.reduce(applied, this.before ?? undefined);
      },
    },
  ];
}

function applied(text: string | undefined, edit: FileEdit): string | undefined {
  if (edit.op === 'write') return edit.content;
  if (edit.op !== 'replace' || !text?.includes(edit.old)) return undefined;
  return edit.all ? text.replaceAll(edit.old, () => edit.new) : text.replace(edit.old, () => edit.new);
}
