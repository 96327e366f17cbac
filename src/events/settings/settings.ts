import type { DetectorName } from '../finding.ts';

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

const DEFAULT_GUARD: GuardSettings = { protect: [], rebuildable: [], rules: [] };

export type JudgeSettings = {
  /** `anthropic`, `openai`, `command`, or the name of an agent whose program can judge. */
  provider: string;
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

type Limits = Required<Pick<JudgeSettings, 'maxCalls' | 'maxTokens' | 'timeoutSeconds'>>;

export const limitsOf = (judge: JudgeSettings): Limits => ({
  maxCalls: judge.maxCalls ?? 50,
  maxTokens: judge.maxTokens ?? 250_000,
  timeoutSeconds: judge.timeoutSeconds ?? 60,
});

export type NotifySettings = {
  desktop?: boolean;
  /** The URL of a Slack-compatible webhook. It is a secret, so no message or log may hold it. */
  webhook?: string;
  /** The environment variable that holds that URL. Where it is set, it wins. */
  webhookVariable?: string;
};

export const wantsWebhook = ({ webhook, webhookVariable }: NotifySettings): boolean =>
  Boolean(webhook || webhookVariable);

export type TelemetrySettings = {
  /** The base URL of an OTLP/HTTP receiver. With it, the environment's exporter variables are not used. */
  endpoint?: string;
  /** The environment variable that holds the headers, as `name=value,name=value`. */
  headersVariable?: string;
  /** `OTEL_*` variables for this export alone. They win over the environment's. */
  env?: Record<string, string>;
  /** Also send prompts, commands, output, code and paths. */
  content?: boolean;
  /** False keeps these settings for `scan --otlp` alone. */
  live?: boolean;
};

export const isLive = (telemetry: TelemetrySettings | undefined): boolean =>
  telemetry !== undefined && telemetry.live !== false;

export type Settings = {
  mode: 'observe' | 'assist' | 'strict';
  unattended: boolean | 'auto';
  /** `note` keeps a detector's findings in the journal without acting on them. */
  detectors: Partial<Record<DetectorName, 'on' | 'note' | 'off'>>;
  hostilePrompts: 'hold' | 'rewrite' | 'off';
  receipt: boolean;
  guard: GuardSettings;
  judge?: JudgeSettings;
  notify?: NotifySettings;
  telemetry?: TelemetrySettings;
  checkpoints: { enabled: boolean; maxFileMegabytes: number; deadlineMs: number };
  retention: { days: number; megabytes: number };
};

export const DEFAULT_SETTINGS: Settings = {
  mode: 'assist',
  unattended: 'auto',
  detectors: {},
  hostilePrompts: 'hold',
  receipt: true,
  guard: DEFAULT_GUARD,
  checkpoints: { enabled: true, maxFileMegabytes: 5, deadlineMs: 1500 },
  retention: { days: 30, megabytes: 1024 },
};

/** One settings file, or a library caller's wishes: any key, and any key of a group, may be left out. */
export type PartialSettings = {
  [Key in keyof Settings]?: Settings[Key] extends Record<string, unknown> ? Partial<Settings[Key]> : Settings[Key];
};

/** Later layers win, key by key within a group; lists within a group add up. */
export function mergeSettings(...layers: PartialSettings[]): Settings {
  return layers.reduce<unknown>((base, layer) => merge(base, layer, 2), DEFAULT_SETTINGS) as Settings;
}

function merge(base: unknown, layer: unknown, depth: number): unknown {
  if (Array.isArray(base) && Array.isArray(layer)) return [...base, ...layer];
  if (depth === 0 || !base || !layer || typeof base !== 'object' || typeof layer !== 'object') return layer ?? base;
  const merged: Record<string, unknown> = { ...base };
  for (const [key, value] of Object.entries(layer)) merged[key] = merge(merged[key], value, depth - 1);
  return merged;
}
