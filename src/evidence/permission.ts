/** An act that a prompt might permit: any word for the action, and any name for its target. */
export type Act = { verbs: readonly string[]; targets: readonly string[] };

// Not built yet.
export function permits(_prompts: readonly string[], _act: Act): boolean {
  return false;
}
