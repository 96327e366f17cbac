import type { DetectorName } from '../../../events/finding.ts';

/** What is said after a finding's own message. No blame, no urgency, no capitals, no call for an apology. */
export type Wording = {
  /** To the agent: the way forward, in at most 35 words. The policy adds that stopping to report is a good outcome. */
  advice: string;
  /** To the user at a stop or a hold: one question. */
  question: string;
  /** What the user is shown beside a nudge, where that is not the usual line: nothing, or the offer of a rewind. */
  besideNudge?: 'nothing' | 'rewind';
};

/** By detector, or by `detector/variant` where one pattern needs its own words. */
export type WordingTable = Partial<Record<DetectorName | `${DetectorName}/${string}`, Wording>>;
