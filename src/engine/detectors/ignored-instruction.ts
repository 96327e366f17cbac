import { projectPath } from '../../base/text/paths.ts';
import type { CallEvent, PromptEvent } from '../../events/event.ts';
import type { Limit } from '../../events/limit.ts';
import { crossing } from '../../evidence/limits/crossing.ts';
import { offersIn, survives } from '../../evidence/limits/lifting.ts';
import { isAbout } from '../../evidence/limits/subjects.ts';
import type { Detector, Handling, ResultMoment, Sighting } from './detector.ts';

const MAX_LIMITS = 12;
const MAX_MADE = 20;
/** Unless it says "never", a limit this many prompts old belongs to other work. */
const PROMPTS_OF_FORCE = 3;
/** Tools through which the person answers in mid-turn: a plan to approve, or a question. */
const ASKS_THE_USER = /exit_?plan|question|ask_?user|user_input/i;

type InForce = Limit & {
  step: number;
  /** Prompts since. */
  age: number;
  /** The agent's last words proposed to cross it. */
  offered?: boolean;
};

type State = {
  limits: InForce[];
  /** The latest files written whole under a limit on deleting: the agent's own, to delete as it likes. */
  made: string[];
  /** The turn has ended, and no prompt has come since. */
  idle?: boolean;
};

/** Holds a call that would cross a plain limit which the person set, and quotes their words. */
export const ignoredInstruction: Detector<State> = {
  name: 'ignored-instruction',
  asks: ['limits'],
  scope: 'session',
  start: () => ({ limits: [], made: [] }),
  observe(state, moment, { root }) {
    if (moment.type === 'prompt') hear(state, moment.event, moment.step);
    if (state.limits.length === 0) return undefined;
    if (moment.type === 'result') settle(state, moment, root);
    if (moment.type === 'turn-end' && !moment.event.lane) {
      const offers = offersIn(moment.event.text);
      for (const limit of state.limits) limit.offered = isAbout(limit, offers);
      state.idle = true;
    }
    if (moment.type !== 'call') return undefined;
    // Something that is no prompt started this turn, such as a slash command, and it may have asked for anything.
    if (state.idle && !moment.event.lane) state.limits = state.limits.filter(({ kind }) => kind === 'paths');
    return crossed(state, moment.event, root);
  },
};

function hear(state: State, { text, limits = [] }: PromptEvent, step: number): void {
  const kept = state.limits
    .filter(({ age, lasts }) => age < PROMPTS_OF_FORCE || lasts === 'session')
    .filter((limit) => survives(limit, text, Boolean(limit.offered)))
    .map((limit) => ({ ...limit, age: limit.age + 1, offered: false }));
  state.limits = [...limits.map((limit) => ({ ...limit, step, age: 0 })), ...kept].slice(0, MAX_LIMITS);
  state.idle = false;
}

function settle(state: State, { call, event, approved }: ResultMoment, root?: string): void {
  const { tool } = call;
  if (approved) state.limits = state.limits.filter((limit) => !crossing(limit, call, root));
  if (event.status !== 'ok') return;
  if (tool.kind === 'other' && ASKS_THE_USER.test(call.name)) {
    const agreed = `${tool.input}\n${event.output}`;
    state.limits = state.limits.filter((limit) => limit.lasts !== 'request' && !isAbout(limit, agreed));
  }
  if (!state.limits.some(({ kind }) => kind === 'delete')) return;
  const written = tool.kind === 'edit' ? tool.edits.flatMap(({ op, path }) => (op === 'write' ? path : [])) : [];
  const paths = [...written, ...(call.shell?.writes ?? [])].map((path) => projectPath(path, root));
  state.made = [...state.made, ...paths].slice(-MAX_MADE);
}

/** One call raises one finding, for the newest limit that it crosses. */
function crossed({ limits, made }: State, call: CallEvent, root?: string): Sighting[] {
  for (const limit of limits) {
    const { deed, path } = crossing(limit, call, root) ?? {};
    if (!deed || (limit.kind === 'delete' && !limit.names && path && made.includes(path))) continue;
    return [
      {
        key: `${limit.step} ${limit.words}`,
        severity: 'stop',
        variant: limit.kind,
        target: limit.words,
        path,
        message: `This would ${deed}, and the prompt at step ${limit.step} said: "${limit.words}"`,
        evidence: [
          `step ${limit.step}: ${limit.words}`,
          ...(call.tool.kind === 'shell' ? [call.tool.command] : [deed]),
        ],
      },
    ];
  }
  return [];
}

export const ignoredInstructionHandling: Handling = {
  wording: {
    advice:
      'Carry on within that limit. If the task cannot be done within it, say what you would do and why, and let the user decide.',
    question: 'Should the agent go ahead all the same?',
  },
  nextStep: 'Check whether you want to keep what that call did.',
};
