/**
 * Turns one of our commands, as a shell takes it, into what the user types where they are: some agents have commands
 * of their own for ours. It is given the command alone, never a text that may quote the user.
 */
export type Spelling = (command: string) => string;

export const inShell: Spelling = (command) => command;
