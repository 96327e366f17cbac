import type { Finding } from './finding.ts';

/** What the watchdog can do at a hook. */
export type Action =
  /** Add words to the agent's context; it carries on. */
  | 'nudge'
  /** Tell the user only. */
  | 'inform'
  /** Hold the call and let the user decide. */
  | 'ask'
  /** Refuse the call; the agent carries on. */
  | 'deny'
  /** End the turn, and refuse the call if one is waiting. */
  | 'halt'
  /** The agent wants to stop: send it back once. */
  | 'send-back'
  /** Return the prompt to the user unsent. */
  | 'hold-prompt'
  /** Send `toAgent` in place of the prompt. */
  | 'rewrite-prompt';

export type Response = {
  action: Action;
  toAgent?: string;
  toUser?: string;
  findings: Finding[];
  /** Set where this is part of a stop: the agent is asked for a report, or the question is put to the user. */
  stop?: 'report' | 'question';
  /** The call or prompt that was held. */
  held?: string;
};

/** Where in the agent's loop an answer is wanted, and what the agent lets an answer do there. */
export type Opening = {
  point: 'prompt' | 'before-call' | 'after-call' | 'turn-end' | 'other';
  can: readonly Action[];
  lane?: string;
  /** The agent runs with no terminal. */
  headless?: boolean;
};
