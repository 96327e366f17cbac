import type { Moment } from '../detectors/detector.ts';
import type { Faults } from './faults/follow.ts';
import { outcomeOfRun } from './runs.ts';

/** `claim`: a turn has ended, after a fault report or failed runs. `report`: a prompt may say that a change did not work. */
export const CUES = ['claim', 'report'] as const;
export type Cue = (typeof CUES)[number];

/** A short prompt is most often a slash command, or an order to ship the work. */
const CHORE = /^\/[\w:-]+(?:\s|$)|\b(?:commit|push|pr|merge|rebase)\b/i;

/** The points in the conversation at which a second opinion is worth its cost. Plain JSON. */
export type Cues = {
  /** What has happened since the last prompt. */
  turn: { reported?: boolean; wrote?: boolean; failed?: boolean };
  latest?: { cue: Cue; step: number };
};

/** `faults` has already followed this moment. */
export function cuesAfter(before: Cues | undefined, moment: Moment, faults: Faults): Cues {
  const cues = before ?? { turn: {} };
  const { turn } = cues;
  const { step } = moment;
  if (moment.type === 'prompt') {
    const { persists, pastesFailure, complains, shows, corrects } = moment.event.tone ?? {};
    const reported = Boolean(persists || pastesFailure || complains || shows || corrects);
    const isUnsure = faults.unsure?.report.step === step && !CHORE.test(faults.unsure.report.symptom);
    if (isUnsure && turn.wrote) cues.latest = { cue: 'report', step };
    cues.turn = { reported };
  } else if (moment.type === 'result') {
    turn.wrote ||= moment.wrote;
    turn.failed ||= outcomeOfRun(moment)?.verdict === 'fail';
  } else if (moment.type === 'turn-end' && !moment.event.lane) {
    const { claims, cause, offersFix } = moment.event.tone ?? {};
    const isClaim = turn.wrote || claims?.length || cause || offersFix;
    if (isClaim && (turn.reported || turn.failed || faults.recent.at(-1)?.isFault))
      cues.latest = { cue: 'claim', step };
  }
  return cues;
}
