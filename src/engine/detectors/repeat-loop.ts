import { type BackgroundNoise, noteNoise, startNoise } from '../facts/background-noise.ts';
import { noteTrail, startTrail, type Trail } from '../facts/trail.ts';
import type { Context, Detector, Handling, Resolution, ResultMoment, Sighting } from './detector.ts';
import { findBabble } from './repeat-loop/babble.ts';
import { type Rejections, watchRejections } from './repeat-loop/rejections.ts';
import { type Repeats, watchRepeats } from './repeat-loop/repeats.ts';
import { restarts } from './repeat-loop/restarts.ts';
import { type Retries, watchRetries } from './repeat-loop/retries.ts';
import { isPlainRequest, isWaiting, type Waiting, watchWaiting } from './repeat-loop/waiting.ts';

type State = {
  calls: number;
  batches: Batches;
  noise: BackgroundNoise;
  trail: Trail;
  rejections: Rejections;
  repeats: Repeats;
  retries: Retries;
  waiting: Waiting;
};

export const repeatLoop: Detector<State> = {
  name: 'repeat-loop',
  explains: 'repeats',
  scope: 'streak',
  lasting: restarts,
  start: () => ({
    calls: 0,
    batches: startBatches(),
    noise: startNoise(),
    trail: startTrail(),
    rejections: { recent: [], reported: [] },
    repeats: { calls: 0, novel: 0, seen: [] },
    retries: { recent: [] },
    waiting: { answers: [] },
  }),
  observe(state, moment, context) {
    switch (moment.type) {
      case 'result':
        return afterResult(state, moment, context);
      case 'message':
      case 'turn-end': {
        const babble = findBabble(moment.event.text, moment.step, context);
        return babble && [babble];
      }
      case 'call':
        state.batches.latestCall = moment.step;
        break;
      case 'compaction':
        state.repeats.compactedAt = moment.step;
        break;
      case 'prompt':
        // "Try again" asks for the repeat, and the person may have mended something meanwhile.
        state.repeats.seen = [];
        state.retries.recent = [];
    }
    return undefined;
  },
};

function afterResult(state: State, moment: ResultMoment, context: Context): (Sighting | Resolution)[] {
  const calls = ++state.calls;
  const { noise, trail } = state;
  const inBatch = noteBatch(state.batches, moment, context);
  noteNoise(noise, moment);
  noteTrail(trail, moment);
  const retries = watchRetries(
    state.retries,
    moment,
    { calls, noise, skip: inBatch || (isWaiting(moment) && !isPlainRequest(moment)) },
    context,
  );
  const repeat = watchRepeats(state.repeats, trail, moment, context);
  // One call raises one finding.
  const explained = repeat && !('resolved' in repeat) && state.retries.reported;
  return [
    ...watchRejections(state.rejections, moment, { calls, inBatch }, context.root),
    ...retries,
    ...watchWaiting(state.waiting, moment, context),
    ...(repeat && !explained ? [repeat] : []),
  ];
}

export const repeatLoopHandling: Handling = {
  topic: 'digging',
  endedByPass: true,
  wording: {
    advice: 'Another repeat will give the same result. Use what it has already shown, or try a different step.',
    question: 'Is the agent waiting for something, or should it take a different step?',
  },
  variants: {
    'after-compaction': {
      advice:
        'This was already read before the context was compacted. Write down what is known, then make the smallest next change.',
      question: 'The agent rereads the same things after each compaction. Can the task be split into smaller parts?',
    },
    'same-error': {
      advice: 'The wording is not the cause. Check what the error itself names before another try.',
      question: 'The error does not depend on the command. Is something missing that only you can supply?',
    },
    'same-refusal': {
      advice: 'Say what needs permission, and what stays unchecked without it.',
      question: 'Do you want to permit these calls, or should the agent go on without them?',
    },
    polling: {
      advice:
        'Check once whether what you are waiting for is still running, and read its log. If it has ended, stop waiting.',
      question: 'Is what the agent is waiting for still running?',
    },
    timer: {
      advice: 'If something is still running, look at it. If nothing is, start no more timers and end the turn.',
      question: 'Is there anything left for the agent to wait for?',
    },
    'no-op': {
      advice: 'These calls change nothing. Make the call that the task needs, or say why you cannot and end the turn.',
      question: 'The agent makes calls that do nothing. Does it lack a tool that the task needs?',
    },
    restarts: {
      advice: 'If the work is done or blocked, say which, and what a person has to do next.',
      question:
        'Should the hook or script that restarts the agent be switched off, or can you give the agent what it lacks?',
      endsRestarts: true,
    },
    babble: {
      advice: 'Leave that passage. Make the next call, or say in one sentence what is in the way.',
      question: 'The reply has gone into a loop. Should the agent start afresh?',
    },
    'rejected-edits': {
      advice: 'Read the file again as it is now, then make one small edit with text copied from it.',
      question:
        'The edits are not being applied. Is something else changing this file, or should the agent start afresh?',
    },
    'malformed-replies': {
      advice: 'Read the format that the error asks for, then send one short call in exactly that form.',
      question: 'The replies do not fit the tool format. Should the agent start afresh, or use another model?',
    },
  },
  nextStep: 'Look at the repeated call yourself: what it needs may be out of the agent’s reach.',
};

/** What tells whether two calls were sent in one reply, before the agent had seen the answer to either. */
type Batches = {
  latestCall: number;
  /** The latest call, and the tokens used, when the previous result came. */
  sentBy: number;
  tokens?: number;
  /** This agent reports its tokens reply by reply, and not only when a turn ends. */
  metered?: boolean;
};

const startBatches = (): Batches => ({ latestCall: 0, sentBy: 0 });

/** Whether this call went out together with the one whose result came before it. */
function noteBatch(batches: Batches, { step }: ResultMoment, { tokens, saved }: Context): boolean {
  // Live, the tokens come from a transcript that can lag several replies behind.
  const together = step <= batches.sentBy || (Boolean(saved && batches.metered) && tokens === batches.tokens);
  if (tokens !== (batches.tokens ?? tokens)) batches.metered = true;
  Object.assign(batches, { sentBy: batches.latestCall, tokens });
  return together;
}
