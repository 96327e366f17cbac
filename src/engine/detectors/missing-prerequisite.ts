import { count } from '../../base/text/plain.ts';
import { isEdit } from '../facts/attempts.ts';
import { brief, commandId, isKnownFlake, outcomeOfRun } from '../facts/runs.ts';
import type { Context, Detector, Handling, Resolution, ResultMoment, Sighting } from './detector.ts';
import { type Chain, type Chains, noteFailure, notePass, noteRepairs } from './missing-prerequisite/chains.ts';
import { blockedSighting, inputToOurTool, settleJudged } from './missing-prerequisite/opinions.ts';
import { noteChange, noteProse, type Signs } from './missing-prerequisite/signs.ts';

/** Either count raises a finding: repairs that uncovered a new fault (`links`), or those made in a new place (`moves`). */
const CHAIN = { moves: 4, links: 7 };
/** A chain with this many links is a reason to ask the judge. */
const SUGGESTIVE_LINKS = 2;

export type PrerequisiteState = {
  calls: number;
  chains: Chains;
  signs: Signs;
  /** The onset of the chain that has been reported. */
  reported?: number;
  /** The check that failed last. */
  failing?: string;
};

const KEY = 'chain';

export const missingPrerequisite: Detector<PrerequisiteState> = {
  name: 'missing-prerequisite',
  scope: 'streak',
  start: () => ({ calls: 0, chains: { open: [], repairs: [] }, signs: { workarounds: 0, folders: [] } }),
  observe(state, moment, context) {
    const { judge } = context.settings;
    if (moment.type === 'message' && judge) noteProse(state.signs, moment.event.text, moment.step);
    if (moment.type !== 'result') return undefined;
    state.calls++;
    const { call, event } = moment;
    const blocked = event.status === 'ok' && inputToOurTool(call, 'blocked');
    if (blocked) return [{ ...blockedSighting(blocked), onset: state.chains.open[0]?.onset }];

    const setsUp = call.shell?.changesEnvironment && event.outcome?.verdict !== 'fail';
    if (isEdit(moment) || setsUp) {
      // Installs count as one place: finding four missing packages one by one is routine.
      noteRepairs(state.chains, setsUp ? ['the set-up'] : moment.changed.length ? moment.changed : ['other files']);
      if (judge) noteChange(state.signs, moment, context);
    }
    return watchRun(state, moment, context);
  },
};

function watchRun(state: PrerequisiteState, moment: ResultMoment, context: Context): (Sighting | Resolution)[] {
  const outcome = outcomeOfRun(moment);
  const resolve = (ended: Chain[]): Resolution[] => {
    if (!ended.some(({ onset }) => onset === state.reported)) return [];
    state.reported = undefined;
    return [{ key: KEY, resolved: true }];
  };
  if (!outcome || moment.call.shell?.waits) return [];
  if (outcome.verdict !== 'fail') {
    const settled = outcome.verdict === 'pass' && state.failing === commandId(moment.call);
    if (settled) state.failing = undefined;
    return [...resolve(notePass(state.chains, moment)), ...(settled ? settleJudged(context.ownFindings()) : [])];
  }
  state.failing = commandId(moment.call);
  if (isKnownFlake(outcome, moment.call, context)) return [];

  const { longer, ended } = noteFailure(state.chains, outcome, moment, state.calls);
  const over = resolve(ended);
  if (longer.some(({ links }) => links >= SUGGESTIVE_LINKS))
    state.signs.latest = { sign: 'changing-failures', step: moment.step };
  const chain = longer.find(({ moves, links }) => moves >= CHAIN.moves || links >= CHAIN.links);
  if (!chain || context.explainedAs('failed-fixes').length > 0) return over;
  state.reported = chain.onset;
  return [...over, report(chain)];
}

const report = ({ command, onset, links, places, trail }: Chain): Sighting => ({
  key: KEY,
  severity: 'warn',
  variant: 'chain',
  target: command,
  onset,
  message: `\`${brief(command, 8)}\` has not passed since step ${onset}. ${count(links, 'repair')} in ${count(places.length, 'place')} have each uncovered another fault, so the task may be larger than its scope.`,
  evidence: [...trail],
});

export const missingPrerequisiteHandling: Handling = {
  endedByPass: true,
  wording: {
    advice:
      'Before another repair, list the prerequisites in the order that they are needed, and ask the user whether to rescope the task.',
    question:
      'Do you want to rescope: do the prerequisites first as a task of their own, narrow the task, or carry on?',
  },
  variants: {
    blocked: {
      advice: 'The user has the question, and will decide what comes first.',
      question: 'Should the agent do that first, work around it, or stop here?',
    },
  },
  nextStep: 'Ask the agent what is missing, and have that built first.',
};
