/** As much of PowerShell's grammar as tells which commands run, and with what. */
export type Expression =
  /** `bare`: written without quotes, so it may name a parameter. */
  | { type: 'text'; text: string; bare?: boolean }
  | { type: 'variable'; name: string; splat?: boolean }
  | { type: 'joined'; parts: Expression[] }
  | { type: 'list'; items: Expression[] }
  /** `( )`, `$( )` and `@( )`. */
  | { type: 'group'; body: Statement[] }
  | { type: 'block'; body: Statement[] }
  | { type: 'table'; entries: [key: Expression, value: Statement][] }
  | { type: 'type'; name: string }
  /** A property, or with `args` a method. */
  | { type: 'member'; of: Expression; name: string; args?: Expression[]; written?: string }
  /** The operator is in lower case. A cast has its type for one, and an index has `[`. */
  | { type: 'operation'; operator: string; operands: Expression[] };

export type Argument = { value: Expression; written: string };

export type Stage = {
  /** The command's name comes first. Without `calls`, the one argument is a value that goes down the pipe. */
  args: Argument[];
  calls: boolean;
  redirects: { operator: string; target: Expression }[];
};

export type Parameter = { name: string; isSwitch: boolean; otherwise?: Expression };

export type Statement =
  | { type: 'pipeline'; stages: Stage[]; background?: boolean }
  | { type: 'chain'; parts: { after?: string; statement: Statement }[] }
  | { type: 'assignment'; target: Expression; operator: string; value: Statement }
  | { type: 'if'; branches: { test?: Expression; body: Statement[] }[] }
  | { type: 'foreach'; variable: string; items: Statement; body: Statement[] }
  /** `while`, `do`, `for` and `switch`, whose parts may run any number of times. */
  | { type: 'repeat'; parts: Expression[] }
  | { type: 'try'; body: Statement[]; handlers: Statement[]; cleanup: Statement[] }
  | { type: 'function'; name: string; body: Statement[] }
  | { type: 'parameters'; parameters: Parameter[] }
  | { type: 'leave'; keyword: string; value?: Statement };

/** The one stage of a statement that has no more. */
export const onlyStage = ([statement, ...more]: Statement[]): Stage | undefined =>
  statement?.type === 'pipeline' && statement.stages.length === 1 && more.length === 0
    ? statement.stages[0]
    : undefined;
