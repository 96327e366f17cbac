import type { Host } from '../../../base/system/host.ts';
import type { JsonObject } from '../../../base/text/json.ts';
import type { JudgeSettings } from '../../../events/settings/settings.ts';

export type Request = {
  /** Our standing instructions. Whatever comes from a session or a project goes in `prompt`. */
  system: string;
  prompt: string;
  /** A JSON Schema that the answer is held to where the provider can. `system` must describe the shape as well. */
  schema?: JsonObject;
  /** A long job for the reasoning model: `planModel`, with more time and room. */
  reasons?: boolean;
  /** A person is waiting for something that should be quick, so it gets less time. */
  waitedFor?: boolean;
};

/** `tokens` counts both ways, and is absent where the provider does not say. */
export type Reply = { text: string; tokens?: number };

export type Provider = (
  call: Request & { host: Host; judge: JudgeSettings; model?: string; signal: AbortSignal },
) => Promise<Reply>;

/** The model could not be asked, or did not answer. */
export class JudgeError extends Error {
  /** How long the server asked us to wait. */
  readonly retryAfterMs?: number;

  constructor(message: string, retryAfterMs?: number) {
    super(message);
    this.retryAfterMs = retryAfterMs;
  }
}
