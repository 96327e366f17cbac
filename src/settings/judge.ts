// Not built yet.
export type JudgeSettings = Record<string, never>;
