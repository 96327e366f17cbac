import { codeOf, UserError } from './errors.ts';
import type { Env } from './host.ts';

const NETWORK_PROBLEMS: Record<string, string> = {
  ECONNREFUSED: 'refused the connection',
  ECONNRESET: 'closed the connection',
  UND_ERR_SOCKET: 'closed the connection',
  ENOTFOUND: 'is not a known host',
  EAI_AGAIN: 'could not be looked up',
};

/** A URL may be a secret, so the error says where it came from and never quotes it. */
export function httpUrl(text: string, source: string): URL {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new UserError(`${source} is not an http:// or https:// URL.`, 'Correct it, then run: stopdigging doctor');
}

/** The value of the variable that a setting names. What is no name may be the secret itself, and is not quoted. */
export function namedVariable(env: Env, name: string, setting: string): string | undefined {
  if (/^[A-Za-z_]\w{0,99}$/.test(name)) return env[name]?.trim() || undefined;
  throw new UserError(
    `"${setting}" should be the name of an environment variable, not its value.`,
    'Correct it, then run: stopdigging doctor',
  );
}

/** Why a request got no answer, to follow the endpoint's name. An error's own message may quote the URL. */
export function networkProblem(error: unknown): string {
  if (!(error instanceof Error)) return 'could not be reached';
  if (error.name === 'TimeoutError' || /timed out/.test(error.message)) return 'did not answer in time';
  const code = codeOf(error.cause) ?? codeOf(error);
  return NETWORK_PROBLEMS[code ?? ''] ?? `could not be reached${code ? ` (${code})` : ''}`;
}
