import { asNumber, asObject, asString, asText, type JsonObject, textOfBlocks } from '../../base/text/json.ts';
import type { Event } from '../../events/event.ts';
import { chunksOf } from '../saved/bytes.ts';
import { recordChatUsage, taskIn, toolCallsOf } from '../saved/chat.ts';
import { type Gaps, type SavedFormat, type Source, timeOf } from '../saved/format.ts';
import { membersOf } from '../saved/json.ts';
import { Recorder } from '../saved/recorder.ts';
import { isFormatError, readStatus, splitReply } from './tools.ts';

const SUBMITS = /COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT|MINI_SWE_AGENT_FINAL_OUTPUT/;

function eventsOf({ path, project: cwd }: Source, gaps: Gaps): Iterable<Event> {
  const recorder = new Recorder(gaps);
  /** Only the answer to a reply tells whether its command was run. */
  let reply: ReturnType<typeof splitReply> | undefined;

  function settle(answer?: string): void {
    if (!reply) return;
    const { words, command } = reply;
    reply = undefined;
    const malformed = answer !== undefined && isFormatError(answer);
    const submits = !malformed && SUBMITS.test(command ?? '');
    if (!submits) recorder.say(words);
    if (malformed)
      recorder.step('bash', { kind: 'malformed' }, { status: 'rejected', output: answer.split('\n')[0] ?? '' });
    else if (command !== undefined) {
      const id = recorder.call(undefined, 'bash', { kind: 'shell', command, cwd });
      // The answer to a submission is the whole diff, which would read like a command's complaints.
      if (answer !== undefined) recorder.result(id, submits ? { status: 'ok', output: '' } : readStatus(answer));
    }
    if (submits) recorder.say(words);
  }

  function read(message: JsonObject): void {
    const text = textOfBlocks(message.content);
    const extra = asObject(message.extra);
    const seconds = asNumber(extra.timestamp ?? message.timestamp ?? asObject(extra.response).created);
    if (message.role === 'assistant') {
      settle();
      recorder.at = timeOf(seconds && Math.round(seconds * 1000)) ?? recorder.at;
      recordChatUsage(recorder, extra.response);
      const calls = toolCallsOf(message);
      if (calls.length === 0) reply = splitReply(text);
      else recorder.say(text);
      for (const { id, name, input } of calls)
        recorder.call(id, name, { kind: 'shell', command: asText(input.command), cwd });
    } else if (message.role === 'tool') recorder.result(asString(message.tool_call_id), readStatus(text));
    else if (message.role === 'user') {
      const answers = reply?.command !== undefined || isFormatError(text);
      reply ??= answers ? { words: '' } : undefined;
      settle(text);
      if (!answers) recorder.prompt(taskIn(text));
    } else if (message.role !== 'system' && message.role !== 'exit') recorder.skip();
  }

  const isMessage = (key: string): boolean => key === 'messages' || key === '';
  return recorder.play(
    membersOf(chunksOf(path), gaps, isMessage),
    ({ key, value }) => isMessage(key) && read(asObject(value)),
    () => settle(),
  );
}

const miniSweAgentFormat: SavedFormat = {
  name: 'mini-swe-agent',
  knownBy: 'members',
  identify(glimpse) {
    const info = asObject(glimpse.member('info'));
    const { role, content } = glimpse.firstItem;
    // The first releases saved the bare list of messages.
    const bare = role === 'system' && textOfBlocks(content).includes('exactly ONE bash code block');
    if (!bare && !info.mini_version && !asText(glimpse.member('trajectory_format')).startsWith('mini-swe-agent'))
      return undefined;
    const { cwd } = asObject(asObject(info.config).environment);
    return { id: asString(glimpse.member('instance_id')), project: asString(cwd) || undefined };
  },
  sessions: (source) => [{ events: (gaps) => eventsOf(source, gaps) }],
};

export const FORMATS: SavedFormat[] = [miniSweAgentFormat];
