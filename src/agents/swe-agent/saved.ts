import { asObject, asString, asText, isObject, type JsonObject, textOfBlocks } from '../../base/text/json.ts';
import type { Event } from '../../events/event.ts';
import { chunksOf } from '../saved/bytes.ts';
import { argumentsOf, taskIn } from '../saved/chat.ts';
import type { Gaps, SavedFormat } from '../saved/format.ts';
import { membersOf } from '../saved/json.ts';
import { Recorder } from '../saved/recorder.ts';
import { readStatus, toTool } from './tools.ts';

/** The task and the totals come after the steps, so they take a pass of their own. */
function recordOpening(recorder: Recorder, path: string): void {
  let task: string | undefined;
  for (const { key, value } of membersOf(
    chunksOf(path),
    undefined,
    (name) => name === 'info' || (name === 'history' && task === undefined),
  )) {
    const { role, is_demo, content, model_stats } = asObject(value);
    if (key === 'history' && role === 'user' && !is_demo) task = textOfBlocks(content);
    const { tokens_sent, tokens_received } = asObject(model_stats);
    // Ahead of the first step, as no step can be charged with it.
    recorder.usage({ input: tokens_sent, output: tokens_received, cached: 0 });
  }
  if (task) recorder.prompt(taskIn(task));
}

function* eventsOf(path: string, gaps: Gaps): Generator<Event> {
  const recorder = new Recorder(gaps);
  let openFile = '';
  function read(step: JsonObject): void {
    const action = asText(step.action).trim();
    const observation = asText(step.observation);
    const [name = ''] = action.split(/\s/, 1);
    const tool = toTool(action, openFile, asString(argumentsOf(step.state).working_dir));
    openFile = /^\[File: (.{1,1000}) \(\d+ lines total\)\]/m.exec(observation.slice(0, 4000))?.[1] ?? openFile;
    // What is said on submitting are the closing words.
    if (name !== 'submit') recorder.say(asText(step.thought));
    recorder.step(tool.kind === 'shell' ? 'bash' : name, tool, readStatus(tool, observation));
    if (name === 'submit') recorder.say(asText(step.thought));
  }
  recordOpening(recorder, path);
  yield* recorder.play(
    membersOf(chunksOf(path), gaps, (key) => key === 'trajectory'),
    ({ key, value }) => key === 'trajectory' && (isObject(value) ? read(value) : recorder.skip()),
  );
}

const sweAgentFormat: SavedFormat = {
  name: 'swe-agent',
  knownBy: 'members',
  identify(glimpse) {
    const step = asObject(glimpse.member('trajectory'));
    if (typeof step.action !== 'string' || !('observation' in step)) return undefined;
    return { project: asString(argumentsOf(step.state).working_dir) };
  },
  sessions: ({ path }) => [{ events: (gaps) => eventsOf(path, gaps) }],
};

export const FORMATS: SavedFormat[] = [sweAgentFormat];
