/** A job that cannot be done for a reason the user can fix. The command exits 2 and prints both parts. */
export class UserError extends Error {
  /** What to run or do next. */
  readonly next: string;

  constructor(message: string, next: string) {
    super(message);
    this.next = next;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;
