export const JUDGE_PROVIDERS = ['claude-code', 'codex', 'anthropic', 'openai', 'command'] as const;

export type JudgeSettings = {
  provider: (typeof JUDGE_PROVIDERS)[number];
  url?: string;
  model?: string;
  /** The reasoning model that writes plans. */
  planModel?: string;
  command?: string[];
  /** The name of the environment variable that holds the key. */
  keyVariable?: string;
  everySteps?: number;
  maxCalls?: number;
  maxTokens?: number;
  timeoutSeconds?: number;
};

type Limits = Required<Pick<JudgeSettings, 'everySteps' | 'maxCalls' | 'maxTokens' | 'timeoutSeconds'>>;

export const limitsOf = (judge: JudgeSettings): Limits => ({
  everySteps: judge.everySteps ?? 10,
  maxCalls: judge.maxCalls ?? 50,
  maxTokens: judge.maxTokens ?? 250_000,
  timeoutSeconds: judge.timeoutSeconds ?? 60,
});
