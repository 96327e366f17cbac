export type GuardSettings = {
  /** Globs of files that may not be deleted or gutted unasked. */
  protect: string[];
};

export const DEFAULT_GUARD: GuardSettings = { protect: [] };
