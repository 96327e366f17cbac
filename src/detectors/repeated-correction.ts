import type { PromptEvent } from '../events/event.ts';
import type { PromptTone } from '../events/tone.ts';
import { topicOf } from '../evidence/tone/topic.ts';
import { count, oneLine } from '../text/plain.ts';
import type { Detector, Sighting } from './detector.ts';

const REPORTS = 3;
const LIMITS = { faults: 4, reports: 6, topic: 40 };
/** A fault that this many prompts in a row have not mentioned is taken to be gone. */
const FORGOTTEN_AFTER = 4;
/** A code review's findings, each under its severity. Their "still" says what the code does, and each round's are new. */
const REVIEW =
  /^[\s\d.)*#-]{0,12}(?:\[P\d\]|P\d\**:|\[?(?:critical|blocker|high|medium|low|major|minor|nit)(?:\]|\**:| [-–—] ))/im;

/** Something that the user asked for, with their reports that it is still not right. */
type Fault = {
  askedAt: number;
  topic: string[];
  reports: { step: number; text: string }[];
  total: number;
  /** Which prompt last spoke of it. */
  prompt: number;
};

type State = {
  prompts: number;
  /** The latest is last. */
  faults: Fault[];
  /** The agent has done or said something since the last prompt. */
  answered: boolean;
};

const sharedWords = (a: string[], b: string[]): number => a.filter((word) => b.includes(word)).length;

function faultMeant(faults: Fault[], topic: string[], { persists, pastesFailure }: PromptTone): Fault | undefined {
  const latest = faults.at(-1);
  // "Still broken" needs no subject.
  if (persists && topic.length < 2) return latest;
  // Without "still", it takes much the same words: a different error, or a correction of something else, is progress.
  const needed = Math.max(1, topic.length * (persists ? 0.15 : pastesFailure ? 0.9 : 0.6));
  // One word in common with a long report is chance.
  const telling = (fault: Fault): boolean => Boolean(persists) || topic.length > 1 || fault.topic.length <= 8;
  const score = (fault: Fault): number => sharedWords(topic, fault.topic) + fault.total / 10;
  const best = faults
    .filter((fault) => sharedWords(topic, fault.topic) >= needed && telling(fault))
    .sort((a, b) => score(a) - score(b))
    .at(-1);
  return best ?? (persists && latest && latest.topic.length < 2 ? latest : undefined);
}

function notePrompt(state: State, step: number, { text, tone = {} }: PromptEvent): Fault | undefined {
  const { answered } = state;
  state.answered = false;
  const complains = tone.corrects || tone.pastesFailure;
  // A held prompt that is sent again, or sent calmly, is the same report. The advice must come with it.
  if (!answered && state.prompts > 0)
    return complains ? state.faults.find(({ prompt }) => prompt === state.prompts) : undefined;
  if (tone.continues && !complains) return undefined;
  const prompt = ++state.prompts;
  const said = tone.calm ?? text;
  const topic = topicOf(said);
  const faults = state.faults.filter((known) => known.prompt >= prompt - FORGOTTEN_AFTER);
  const known = complains ? faultMeant(faults, topic, REVIEW.test(said.slice(0, 600)) ? {} : tone) : undefined;
  const fault = known ?? { askedAt: step, topic: [], reports: [], total: 0, prompt };
  state.faults = [...faults.filter((other) => other !== fault), fault].slice(-LIMITS.faults);
  fault.prompt = prompt;
  fault.topic = [...new Set([...topic, ...fault.topic])].slice(0, LIMITS.topic);
  if (!complains || prompt === 1) return undefined;
  fault.reports = [...fault.reports, { step, text: oneLine(said, 160) }].slice(-LIMITS.reports);
  fault.total++;
  return fault;
}

function sighting({ total, reports, askedAt }: Fault): Sighting {
  return {
    key: String(askedAt),
    severity: 'warn',
    onset: askedAt + 1,
    message: `The same fault has been reported ${count(total, 'time')}, with attempts to put it right in between.`,
    evidence: reports.map(({ step, text }) => `step ${step}: ${text}`),
  };
}

/** Its scope is the session, because a correction in new words counts as a new instruction. */
export const repeatedCorrection: Detector<State> = {
  name: 'repeated-correction',
  scope: 'session',
  start: () => ({ prompts: 0, faults: [], answered: false }),
  observe(state, moment) {
    if (moment.type !== 'prompt') {
      state.answered ||= moment.type !== 'compaction';
      return undefined;
    }
    const fault = notePrompt(state, moment.step, moment.event);
    return fault && fault.total >= REPORTS ? [sighting(fault)] : undefined;
  },
};
