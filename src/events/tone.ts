export type PromptTone = {
  /** Says that the same fault is still there, or just "go on": no new instruction, so the counts go on. */
  continues?: boolean;
  /** Tells the agent that it got something wrong. */
  corrects?: boolean;
  /** Says that a fault is still there. */
  persists?: boolean;
  /** Orders the agent to simplify, cut or clean up. */
  simplifies?: boolean;
  hostile?: boolean;
  /** A hostile prompt, said matter-of-factly. */
  calm?: string;
};

export type MessageTone = {
  selfBlame?: string[];
};
