import { amount, asArray, asObject, asString, asText, type JsonObject, textOfBlocks } from '../../base/text/json.ts';
import type { Event } from '../../events/event.ts';
import { type Gaps, type Identity, timeOf } from '../saved/format.ts';
import { Recorder } from '../saved/recorder.ts';
import { readError, readOutput, tokensOf, toTool, unquoted } from './tools.ts';

/** A message as an export has it. The database and the old store are read into the same shape. */
export type Message = { info: JsonObject; parts: JsonObject[] };

const QUIET_PARTS = [
  'reasoning',
  'step-start',
  'step-finish',
  'patch',
  'snapshot',
  'file',
  'agent',
  'retry',
  'subtask',
];
const QUIET_ROLES = ['system', 'synthetic', 'shell', 'agent-switched', 'model-switched'];
const FEEDBACK = 'with the following feedback: ';

export function messageEvents(messages: Iterable<Message>, session: Identity, gaps: Gaps): Iterable<Event> {
  const recorder = new Recorder(gaps, session.parent && session.id);
  return recorder.play(messages, ({ info, parts }) => {
    recorder.at = timeOf(asObject(info.time).created) ?? recorder.at;
    if (info.role === 'user') readPrompt(recorder, info, parts);
    else if (info.role === 'assistant') readReply(recorder, { info, parts }, session.project);
    else if (info.role === 'compaction') recorder.compaction();
    else if (!QUIET_ROLES.includes(asText(info.role))) recorder.skip();
  });
}

function readPrompt(recorder: Recorder, info: JsonObject, parts: JsonObject[]): void {
  if (parts.some(({ type }) => type === 'compaction')) recorder.compaction();
  const typed = textOfBlocks(parts.filter(({ type, synthetic, ignored }) => type === 'text' && !synthetic && !ignored));
  recorder.prompt(unquoted(typed), asString(info.id));
}

function readReply(recorder: Recorder, { info, parts }: Message, project?: string): void {
  const cwd = asString(asObject(info.path).cwd) ?? project;
  for (const part of parts) {
    if (part.type === 'tool') readCall(recorder, part, cwd);
    else if (part.type !== 'text' && !QUIET_PARTS.includes(asText(part.type))) recorder.skip();
    // A compaction's summary is no word to the user.
    else if (part.type === 'text' && info.summary !== true) recorder.say(asText(part.text));
  }
  if (info.error || info.finish === 'tool-calls') recorder.carryOn();
  recorder.usage(tokensOf(asObject(info.tokens)));
}

function readCall(recorder: Recorder, part: JsonObject, cwd?: string): void {
  const state = asObject(part.state);
  const { start, end } = asObject(state.time);
  const name = asText(part.tool);
  const tool = toTool(name, asObject(state.input), cwd);
  recorder.at = timeOf(start) ?? recorder.at;
  const id = recorder.call(
    [part.callID, part.id].map(asString).find((given) => given && given !== 'REDACTED'),
    name,
    tool,
  );
  if (state.status !== 'completed' && state.status !== 'error') return;
  const error = asText(state.error);
  const result =
    state.status === 'error'
      ? readError(tool, error)
      : readOutput(tool, asText(state.output), asObject(state.metadata));
  recorder.at = timeOf(end) ?? recorder.at;
  recorder.result(id, { ...result, durationMs: amount(amount(end) - amount(start)) || undefined });
  if (result.status === 'refused' && error.includes(FEEDBACK))
    recorder.prompt(error.slice(error.indexOf(FEEDBACK) + FEEDBACK.length));
}

export function exportedMessage(value: unknown): Message {
  const { info, parts } = asObject(value);
  return { info: asObject(info), parts: asArray(parts).map(asObject) };
}

/** A row of `session_message`, where OpenCode's second engine keeps a message together with its parts. */
export function secondEngineMessage({ type, text, content, ...info }: JsonObject): Message {
  const parts = asArray(content)
    .map(asObject)
    .map((part) => {
      if (part.type !== 'tool') return part;
      const { status, input, content: blocks, structured, error } = asObject(part.state);
      const { created, completed } = asObject(part.time);
      const output = textOfBlocks(blocks).replace(/\n?Command exited with code \d+\.$/, '');
      const time = { start: created, end: completed };
      return {
        ...part,
        tool: part.name,
        state: { status, input, output, metadata: structured, error: asObject(error).message, time },
      };
    });
  return { info: { ...info, role: type }, parts: type === 'user' ? [{ type: 'text', text }] : parts };
}
