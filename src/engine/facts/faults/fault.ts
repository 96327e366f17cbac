/** One time that somebody saw the fault. */
export type FaultReport = {
  step: number;
  by: 'person' | 'ci';
  symptom: string;
  /** It says in words that the fault is still there. */
  insists?: boolean;
};

/** What the agent did about a fault between two reports. */
export type Attempt = {
  /** Its first change, or where it only gave advice, the step of its reply. */
  step: number;
  files: string[];
  /** The cause that the agent announced. */
  cause?: string;
  /** What ran after its last change and could have shown the fault. */
  triedBy?: string;
  /** What ran after its last change and could not: a build, a type check. */
  checkedBy?: string;
  pushed?: boolean;
  /** It only added logging, or asked for facts. */
  gathers?: boolean;
};

/** Something that the person asked for. Every request is followed, since "still broken" can come after any. */
export type Fault = {
  askedAt: number;
  /** Which prompt last spoke of it, counted over the session. */
  prompt: number;
  /** It is known to be about something that does not work: from the person, a run, or the agent's reply. */
  isFault: boolean;
  /** A compiler or linter shows it, so a build does try its fix. */
  isStatic?: boolean;
  /** The telling words of its reports and of the agent's replies. */
  topic: string[];
  /** The telling words of its latest report alone. */
  said: string[];
  /** The telling words of each error that it has shown. */
  errors: string[][];
  reports: FaultReport[];
  outlived: Attempt[];
  /** How many attempts it has outlived in all, and how many since it last showed another error. */
  rounds: number;
  fixes: number;
  onset?: number;
  /** The attempt since its last report. */
  attempt?: Attempt;
  /** How its last report was joined to the one before, if it came after an attempt. */
  back?: Kinship;
};

/**
 * `same`: the fault came back. `next`: another failure followed an untried fix; `same-files`: and the agent is editing
 * the files of that fix again. `instruction`: a correction was repeated.
 */
export type Kinship = 'same' | 'next' | 'same-files' | 'instruction';

const MAX = { topic: 80, errors: 8, reports: 6, attempts: 5 };

export function learn(fault: Fault, topic: string[], errors: string[][] = []): void {
  fault.topic = [...new Set([...topic, ...fault.topic])].slice(0, MAX.topic);
  fault.errors = [...errors, ...fault.errors].slice(0, MAX.errors);
}

/** Keeps the first item, which is where it all began, and the latest. */
function append<Item>(list: Item[], item: Item, max: number): void {
  if (list.push(item) > max) list.splice(1, 1);
}

/** Adds a report. True where it comes after an attempt at a fix, which has then failed. */
export function addReport(fault: Fault, report: FaultReport, kinship: Kinship = 'same'): boolean {
  const { attempt } = fault;
  append(fault.reports, report, MAX.reports);
  fault.attempt = undefined;
  if (!attempt) return false;
  fault.onset ??= attempt.files.length > 0 ? attempt.step : undefined;
  // The same error after mere advice may be more evidence, and no sign that the advice was followed.
  if (attempt.gathers || !(attempt.files.length || report.insists)) return false;
  append(fault.outlived, attempt, MAX.attempts);
  fault.rounds++;
  fault.fixes = kinship === 'next' || kinship === 'same-files' ? 0 : fault.fixes + 1;
  fault.back = kinship;
  return true;
}

/** Whether the fault has survived enough to be worth a word. Other errors and corrections are weaker signs, so take two. */
export const hasReturned = ({ back, rounds }: Fault): boolean =>
  back === 'next' || back === 'instruction' ? rounds >= 2 : back !== undefined;
