import type { Finding } from '../../events/finding.ts';

/** A finding with what has been done about it. */
export type Case = {
  finding: Finding;
  key: string;
  sightings: number;
  /** The call or prompt of the latest sighting, where that came before it ran. */
  pending?: string;
  /** How many sightings there had been when the agent or the user was told. */
  toldAt?: number;
  /** How many calls were held or denied over it. */
  held?: number;
  /** It has stopped the agent, and has not been seen since. */
  stopped?: boolean;
};

/** The state that the policy decides from. Folding the journal rebuilds it. */
export type Cases = {
  list: Case[];
  /** `detector` and `target` pairs that the user said are intended. */
  allowed: string[];
  /** The stop in force, until the user speaks. */
  stop?: {
    finding: string;
    phase: 'report' | 'question';
    /** The lanes that have had their last warning. The main agent's is ''. */
    warned: string[];
    /** The lanes that have made a call since they last heard of the stop. */
    carriedOn: string[];
  };
  /** The agent has been sent back once since the user last spoke. */
  sentBack?: boolean;
  /** The step of the latest prompt that was held. */
  heldPromptAt?: number;
};

export const startCases = (): Cases => ({ list: [], allowed: [] });
