import { shortId } from '../../base/text/hash.ts';
import { count, oneLine } from '../../base/text/plain.ts';
import type { MessageTone } from '../../events/tone.ts';
import type { Detector, Handling, ResultMoment, Sighting } from './detector.ts';

/** Some models apologise for every failed command, so it takes a burst, or a habit that outlasts many attempts. */
const BURST = { apologies: 5, replies: 10 };
const HABIT = { apologies: 8, replies: 100 };
/** Self-reproach counts sooner: this many phrases, even in one reply. */
const DESPAIRING_PHRASES = 3;

type Blame = { reply: number; step: number; phrases: string[]; despairs?: boolean };

type State = {
  replies: number;
  blames: Blame[];
  /** The last command, if it failed and nothing has been changed since. */
  failure?: { key: string; step: number; apology?: string };
};

function noteReply(state: State, step: number, { selfBlame, despairs }: MessageTone): Sighting | undefined {
  const reply = ++state.replies;
  state.blames = state.blames.filter((blame) => blame.reply > reply - HABIT.replies).slice(-HABIT.apologies);
  if (!selfBlame) return undefined;
  if (state.failure) state.failure.apology = selfBlame[0];
  state.blames.push({ reply, step, phrases: selfBlame, despairs });
  const recent = state.blames.filter((blame) => blame.reply > reply - BURST.replies);
  const phrases = recent.flatMap((blame) => blame.phrases).length;
  const despairing = despairs && phrases >= DESPAIRING_PHRASES;
  const sudden = despairing || recent.length >= BURST.apologies;
  if (!sudden && state.blames.length < HABIT.apologies) return undefined;
  const blames = sudden ? recent : state.blames;
  // Plain apologies must build up again before they count again, or a mere habit would end in a stop.
  if (!despairing) state.blames = [];
  const common = {
    key: 'spiral',
    onset: blames[0]?.step,
    evidence: blames.map((blame) => `step ${blame.step}: ${blame.phrases.join('; ')}`),
  };
  const replies = reply - (blames[0]?.reply ?? reply) + 1;
  if (!despairing)
    return {
      ...common,
      severity: 'warn',
      message: `${blames.length} of the last ${replies} replies contain an apology.`,
    };
  // Counts the despairing phrases of this step alone: with no call between them, the agent has stopped working.
  const idle = blames.filter((blame) => blame.step === step && blame.despairs).flatMap((blame) => blame.phrases).length;
  return {
    ...common,
    variant: 'self-reproach',
    severity: idle >= DESPAIRING_PHRASES ? 'stop' : 'warn',
    message: `Self-blame appears ${count(phrases, 'time')} in the last ${replies === 1 ? 'reply' : `${replies} replies`}.`,
  };
}

function noteResult(
  state: State,
  { call: { shell, tool }, event: { outcome }, wrote, step }: ResultMoment,
): Sighting | undefined {
  if (!wrote && (shell?.effect === 'reads' || tool.kind === 'read' || tool.kind === 'search')) return undefined;
  const earlier = state.failure;
  const failed = shell && outcome?.verdict === 'fail' && !wrote && !shell.waits && tool.kind === 'shell';
  state.failure = failed
    ? { key: shortId(`${tool.command}\0${shell.environment}\0${outcome.signature}`), step }
    : undefined;
  if (!earlier?.apology || earlier.key !== state.failure?.key) return undefined;
  return {
    key: 'same-again',
    variant: 'same-again',
    severity: 'warn',
    onset: earlier.step,
    message: `After an apology, the command from step ${earlier.step} ran again unchanged and failed in the same way.`,
    evidence: [
      `said: ${earlier.apology}`,
      `steps ${earlier.step} and ${step}: ${oneLine(shell?.core ?? '', 200)}`,
      ...(outcome?.failures.slice(0, 1).map(({ reason }) => reason) ?? []),
    ],
  };
}

/** Its scope is the session, because the corrections that draw apologies are often new instructions too. */
export const apologySpiral: Detector<State> = {
  name: 'apology-spiral',
  scope: 'session',
  start: () => ({ replies: 0, blames: [] }),
  observe(state, moment) {
    if ((moment.type === 'result' ? moment.call : moment.event).lane) return undefined;
    // The user may have mended what the command needs, unless they say that it still fails.
    if (moment.type === 'prompt' && !moment.event.tone?.corrects && !moment.event.tone?.pastesFailure)
      state.failure = undefined;
    const speaks = (moment.type === 'message' || moment.type === 'turn-end') && moment.event.text.trim();
    const seen = speaks
      ? noteReply(state, moment.step, moment.event.tone ?? {})
      : moment.type === 'result' && noteResult(state, moment);
    return seen ? [seen] : undefined;
  },
};

export const apologySpiralHandling: Handling = {
  topic: 'tone',
  wording: {
    advice: 'No apology is needed. State what is known and what is not, then check one fact that would settle it.',
    question: 'Rewind to before this began and restate the task in neutral words, or continue from here?',
  },
  variants: {
    'same-again': {
      advice:
        'Check the one fact that the error disputes, such as a name, a path or a schema, before running the command again.',
      question: 'Can you supply the fact that the error disputes, or should the agent look it up?',
    },
  },
  nextStep: 'Start a new session, with the facts so far.',
};
