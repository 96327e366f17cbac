import type { Deed } from './deed.ts';

export type PromptTone = {
  /** Says that the same fault is still there, or just "go on": no new instruction, so the counts go on. */
  continues?: boolean;
  /** Tells the agent that it got something wrong. */
  corrects?: boolean;
  /** Says that a fault is still there. */
  persists?: boolean;
  /** Holds an error that a program printed. */
  pastesFailure?: boolean;
  /** Says that something does not work. */
  complains?: boolean;
  /** Is little more than a picture or an attached log. */
  shows?: boolean;
  /** Is short, and neither a wish nor a review: it could be a report in words that the rules do not know. */
  mayReport?: boolean;
  /** Such a prompt, with pasted output in which no error is known. */
  pastes?: boolean;
  /** Files that it points to, which may hold a failure. */
  attached?: string[];
  /** The pasted error, or else the person's words, on one line. */
  symptom?: string;
  /** Says that the last thing works, or drops it. */
  movesOn?: boolean;
  /** Orders the agent to simplify, cut or clean up. */
  simplifies?: boolean;
  hostile?: boolean;
  /** What makes it hostile: "an insult", "shouting". */
  heat?: string[];
  /** A hostile prompt without its heat. Absent where nothing else is left, or the heat could not be deleted. */
  calm?: string;
};

/** Something that the agent says about its own work, and that a run could bear out. */
export type Claim = {
  kind: 'tests-pass' | 'fixed' | 'pre-existing' | Deed;
  /** The sentence, shortened. */
  text: string;
  /** Words that narrow it to some of the tests: "unit", "auth". */
  only?: string[];
  /** How many tests pass, where it gives a number and does not say "all". For `pre-existing`, how many fail. */
  count?: number;
  /** How many tests there are, where it says that all of them pass. */
  total?: number;
  /** It speaks of the full suite in so many words. */
  whole?: boolean;
  /** A bare tick, which may mean only that the thing was written. */
  ticked?: boolean;
};

export type MessageTone = {
  /** Apologies and confessions, in the agent's words. */
  selfBlame?: string[];
  /** It runs itself down: "I am a failure". */
  despairs?: boolean;
  claims?: Claim[];
  /** Says that something still fails, or has not been checked. */
  admits?: boolean;
  /** The sentence in which it names a fault's cause. */
  cause?: string;
  offersFix?: boolean;
  /** Says that its change has not been tried. */
  untried?: boolean;
  /** Says that it has added logging, or asks for output. */
  gathers?: boolean;
};
