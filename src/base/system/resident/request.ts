// What a client sends to the resident: fields that end in a null byte, which `sh` can write with no escaping.
import type { Env } from '../host.ts';

/** One firing of a hook, with all that a fresh process would have known of its surroundings. */
export type HookRequest = {
  agent: string;
  payload: string;
  env: Env;
  /** The process that ran the hook. */
  parentPid: number;
  /** Tells this firing from others with the same payload. */
  id: string;
  /** A resident was asked before and gave no answer. It may have done some of the work. */
  isRetry: boolean;
};

export const MAX_PAYLOAD_MEGABYTES = 128;

export function encodeRequest({ env, agent, parentPid, id, isRetry, payload }: HookRequest): string {
  const variables = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
  return [...variables, '', agent, parentPid, id, isRetry ? 'retry' : 'first', payload].join('\0');
}

/** Nothing where the environment is missing, as when `env` knows no `-0`. */
export function decodeRequest(text: string): HookRequest | undefined {
  const split = text.indexOf('\0\0');
  const [head, agent = '', parentPid, id = '', attempt] =
    /^([^\0]+)\0(\d+)\0([^\0]+)\0(retry|first)\0/.exec(text.slice(split + 2, split + 500)) ?? [];
  if (split < 1 || !head) return undefined;
  const variables = text.slice(0, split).split('\0');
  const env = Object.fromEntries(variables.map((entry) => entry.split(/=(.*)/s, 2)));
  const payload = text.slice(split + 2 + head.length);
  return { env, agent, parentPid: Number(parentPid), id, isRetry: attempt === 'retry', payload };
}
