export type PromptTone = {
  /** Says that the same fault is still there, or just "go on": no new instruction, so the counts go on. */
  continues?: boolean;
  /** Tells the agent that it got something wrong. */
  corrects?: boolean;
  /** Says that a fault is still there. */
  persists?: boolean;
  /** Is little more than a pasted error. */
  pastesFailure?: boolean;
  /** Orders the agent to simplify, cut or clean up. */
  simplifies?: boolean;
  hostile?: boolean;
  /** What makes it hostile: "an insult", "shouting". */
  heat?: string[];
  /** A hostile prompt, said matter-of-factly. */
  calm?: string;
};

/** Something that the agent says about its own work, and that a run could bear out. */
export type Claim = {
  kind: 'tests-pass' | 'fixed' | 'pre-existing';
  /** The sentence, shortened. */
  text: string;
  /** Words that narrow it to some of the tests: "unit", "auth". */
  only?: string[];
  /** How many tests pass, where it gives a number and does not say "all". */
  count?: number;
};

export type MessageTone = {
  /** Apologies and confessions, in the agent's words. */
  selfBlame?: string[];
  /** It runs itself down: "I am a failure". */
  despairs?: boolean;
  claims?: Claim[];
  /** Says that something still fails, or has not been checked. */
  admits?: boolean;
};
