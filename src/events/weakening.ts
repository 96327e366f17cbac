/** One check that a change made weaker. */
export type Weakening = {
  shape: string;
  path: string;
  line?: number;
  test?: string;
  was: string;
  became: string;
};
