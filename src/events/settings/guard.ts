/** One destructive command. The built-in tables have the same shape. */
export type GuardRule = {
  /** The program and its subcommands in order, and any options that must be there: `docker compose down -v|--volumes`. */
  command: string;
  /** Completes "This would …". */
  would: string;
  /** Arguments that make it harmless, with `|` between them. */
  unless?: string;
  /** Held only where the target looks like production. */
  onlyProduction?: boolean;
};

export type GuardSettings = {
  /** Globs of files that may not be deleted or gutted unasked, besides the usual ones. `!` in front exempts. */
  protect: string[];
  /** Globs of files and folders that can be made again, besides the usual ones. */
  rebuildable: string[];
  rules: GuardRule[];
};

export const DEFAULT_GUARD: GuardSettings = { protect: [], rebuildable: [], rules: [] };
