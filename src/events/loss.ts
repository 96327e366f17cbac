/** Something that a call would destroy. */
export type Loss = {
  family: string;
  target: string;
  summary: string;
};
