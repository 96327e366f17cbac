import type { DetectorName } from '../finding.ts';
import { DEFAULT_GUARD, type GuardSettings } from './guard.ts';
import type { JudgeSettings } from './judge.ts';
import type { NotifySettings } from './notify.ts';
import type { TelemetrySettings } from './telemetry.ts';

export type Settings = {
  mode: 'observe' | 'assist' | 'strict';
  unattended: boolean | 'auto';
  /** `note` keeps a detector's findings in the journal without acting on them. */
  detectors: Partial<Record<DetectorName, 'on' | 'note' | 'off'>>;
  hostilePrompts: 'hold' | 'rewrite' | 'off';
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
