import type { Host } from '../base/system/host.ts';
import { asNumber, asObject, type JsonObject } from '../base/text/json.ts';

/** `folder` is empty, is where the program runs, and is removed afterwards. */
export type Question = { host: Host; folder: string; system: string; model?: string; schema?: JsonObject };

/** How to put one question to an agent's program, which gets the prompt on stdin and prints JSON lines. */
export type CliJudge = {
  args(question: Question): string[];
  /** No `text` where it gave no answer. `failure` is what it said went wrong. */
  read(lines: JsonObject[]): { text?: string; tokens?: number; failure: string };
};

export const sumOf = (usage: unknown, ...names: string[]): number | undefined =>
  names.reduce((sum, name) => sum + (asNumber(asObject(usage)[name]) ?? 0), 0) || undefined;
