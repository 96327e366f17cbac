import { type BackgroundNoise, noteNoise, startNoise } from '../facts/background-noise.ts';
import { noteTrail, startTrail, type Trail } from '../facts/trail.ts';
import type { Context, Detector, Resolution, ResultMoment, Sighting } from './detector.ts';
import { findBabble } from './repeat-loop/babble.ts';
import { type Batches, noteBatch, startBatches } from './repeat-loop/batches.ts';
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
