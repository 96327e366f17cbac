import { asArray, asNumber, asObject, asString, asText, type JsonObject, textOfBlocks } from '../../base/text/json.ts';
import type { Event } from '../../events/event.ts';
import { chunksOf } from '../saved/bytes.ts';
import { between, recordChatUsage, taskIn, toolCallsOf } from '../saved/chat.ts';
import { type Gaps, type SavedFormat, type Source, timeOf } from '../saved/format.ts';
import { membersOf } from '../saved/json.ts';
import { Recorder } from '../saved/recorder.ts';
import { otherTool } from '../tools/build.ts';
import { readStatus, toTool } from './tools.ts';

/** What a benchmark's harness answers, in the user's name, when the agent stops to ask. */
const STAND_IN_USER = /^Please continue (?:working )?on (?:the task on )?whatever approach/;
const NOT_CALLS = ['system', 'recall', 'change_agent_state', 'null', 'condensation_request'];

/** The part of reading that both of OpenHands' forms share. Its shell keeps its folder from call to call. */
class Conversation {
  readonly recorder: Recorder;
  private cwd?: string;

  constructor(source: Source, gaps: Gaps) {
    this.recorder = new Recorder(gaps);
    this.cwd = source.project;
  }

  user(text: string, id?: string): void {
    this.recorder.prompt(STAND_IN_USER.test(text) ? '' : taskIn(text), id);
  }

  call(id: string | undefined, name: string, input: JsonObject): void {
    const { recorder } = this;
    if (name !== 'finish') {
      recorder.call(id, name, toTool(name, input, this.cwd));
      return;
    }
    recorder.result(recorder.call(id, name, otherTool({})), { status: 'ok', output: '' });
    recorder.say(asText(input.final_thought ?? input.message));
    recorder.endTurn();
  }

  result(id: string | undefined, text: string, cwd?: string): void {
    const { cwd: noted, ...result } = readStatus(text, this.recorder.openCall(id)?.tool);
    this.cwd = cwd ?? noted ?? this.cwd;
    this.recorder.result(id, result);
  }
}

function readMessage(conversation: Conversation, message: JsonObject): void {
  const text = textOfBlocks(message.content);
  if (message.role === 'user') conversation.user(text);
  else if (message.role === 'tool') conversation.result(asString(message.tool_call_id), text);
  else if (message.role === 'assistant') {
    conversation.recorder.say(text);
    for (const { id, name, input } of toolCallsOf(message)) conversation.call(id, name, input);
  } else if (message.role !== 'system') conversation.recorder.skip();
}

function* completionEvents(source: Source, gaps: Gaps): Generator<Event> {
  const conversation = new Conversation(source, gaps);
  // A model with no function calling of its own has the calls as text in `messages`, and parsed in `fncall_messages`.
  let prefix = '';
  for (const { key } of membersOf(chunksOf(source.path), undefined, () => false)) {
    if (key === 'fncall_messages') prefix = 'fncall_';
  }
  const keys = [`${prefix}messages`, `${prefix}response`];
  let response: unknown;
  yield* conversation.recorder.play(
    membersOf(chunksOf(source.path), gaps, (key) => keys.includes(key)),
    ({ key, value }) => {
      if (key === keys[0]) readMessage(conversation, asObject(value));
      else if (key === keys[1]) response = value;
    },
    // Its usage is that of the last request alone, and would pass for the session's.
    () => response && readMessage(conversation, asObject(asObject(asArray(asObject(response).choices)[0]).message)),
  );
}

/** The log of a run's last model request, which holds the whole conversation. */
const openHandsCompletionFormat: SavedFormat = {
  name: 'openhands-completion',
  knownBy: 'mention',
  identify(glimpse) {
    const first = asObject(glimpse.member('messages') ?? glimpse.member('fncall_messages'));
    if (!first.role) return undefined;
    if (!textOfBlocks(first.content).includes('OpenHands') && !glimpse.member('fncall_messages')) return undefined;
    for (const { value } of glimpse.members) {
      const folder = between(textOfBlocks(asObject(value).content), '<uploaded_files>', '</uploaded_files>');
      if (folder) return { project: folder.trim().split('\n')[0] };
    }
    return {};
  },
  sessions: (source) => [{ events: (gaps) => completionEvents(source, gaps) }],
};

function streamEvents(source: Source, gaps: Gaps): Iterable<Event> {
  const conversation = new Conversation(source, gaps);
  const { recorder } = conversation;
  const callIds = new Map<unknown, string>();
  let lastResponse: unknown;

  function readAction(event: JsonObject, action: string): void {
    const { thought, ...input } = asObject(event.args);
    const { tool_call_id, model_response } = asObject(event.tool_call_metadata);
    const id = asString(tool_call_id) ?? `event-${asNumber(event.id)}`;
    if (asObject(model_response).id !== lastResponse) recordChatUsage(recorder, model_response);
    lastResponse = asObject(model_response).id;
    if (action === 'message') {
      if (event.source === 'user') conversation.user(asText(input.content), id);
      else recorder.say(asText(input.content));
    } else if (action === 'condensation') recorder.compaction();
    else if (event.source === 'agent' && !NOT_CALLS.includes(action)) {
      if (action !== 'think') recorder.say(asText(thought));
      callIds.set(event.id, id);
      conversation.call(id, action, action === 'think' ? { thought } : input);
    }
  }

  function readObservation(event: JsonObject): void {
    const id = callIds.get(event.cause);
    if (!callIds.delete(event.cause)) return;
    const output = asText(event.content);
    const extras = asObject(event.extras);
    const { suffix, exit_code = extras.exit_code, working_dir } = asObject(extras.metadata);
    if (event.observation === 'error') recorder.result(id, { status: 'rejected', output });
    else if (event.observation === 'user_rejected') recorder.result(id, { status: 'refused', output });
    else {
      const exit = typeof exit_code === 'number' ? `\n[Command finished with exit code ${exit_code}]` : '';
      conversation.result(id, output + asText(suffix) + exit, asString(working_dir));
    }
  }

  return recorder.play(
    membersOf(chunksOf(source.path), gaps, (key) => key === '' || key === 'history'),
    ({ value }) => {
      if (value === undefined) return;
      const event = asObject(value);
      // The times name no zone. Taking them as UTC makes a report the same wherever it is made.
      recorder.at = timeOf(asText(event.timestamp).replace(/T[\d:.]{1,20}$/, '$&Z')) ?? recorder.at;
      if (typeof event.action === 'string') readAction(event, event.action);
      else if (event.observation) readObservation(event);
      else recorder.skip();
    },
  );
}

/** A trajectory: the list of actions and observations, alone or as the `history` of an evaluation's result. */
const openHandsEventsFormat: SavedFormat = {
  name: 'openhands-events',
  knownBy: 'members',
  identify(glimpse) {
    const first = { ...asObject(glimpse.member('history')), ...glimpse.firstItem };
    if (!first.source || !((first.action && first.args) || first.observation)) return undefined;
    for (const { value } of glimpse.members) {
      const project = asString(asObject(asObject(asObject(value).extras).metadata).working_dir);
      if (project) return { project };
    }
    return {};
  },
  sessions: (source) => [{ events: (gaps) => streamEvents(source, gaps) }],
};

export const FORMATS: SavedFormat[] = [openHandsCompletionFormat, openHandsEventsFormat];
