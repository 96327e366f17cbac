/** Something about a turn that the person may want to know. It judges nothing. */
export type Fact = {
  kind: 'not-run' | 'partial-run' | 'expectations-changed' | 'check-silenced' | 'failed-attempt' | 'leftover';
  message: string;
  paths: string[];
};

/** The facts of the turn that ended after this step. */
export type Receipt = { step: number; facts: Fact[] };
