import type { Budget } from './budget.ts';
import type { Command, Word } from './command.ts';
import type { Dialect } from './dialect.ts';
import type { Shell } from './state.ts';

/** What a command takes over from the constructs around it. */
export type Frame = Omit<Command, 'name' | 'program' | 'args' | 'words' | 'cwd'> & { shell: Shell; depth: number };

/** What the reader of each dialect hands its commands to. */
export type Runner = {
  readonly commands: Command[];
  readonly budget: Budget;
  /** Adds a command, or what it starts if it is a wrapper. */
  run(words: Word[], frame: Frame): void;
  text(text: string, frame: Frame, dialect: Dialect): void;
};
