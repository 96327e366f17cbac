import { messageOf } from '../../base/system/errors.ts';
import type { Env, Host } from '../../base/system/host.ts';
import { oneLine } from '../../base/text/plain.ts';
import { redact } from '../../base/text/secrets.ts';
import { type JudgeSettings, limitsOf } from '../../events/settings/settings.ts';
import { modelOf } from './endpoint.ts';
import { JudgeError, type Provider, type Reply, type Request } from './providers/provider.ts';
import { refusalOf } from './refusal.ts';
import { estimateTokens } from './tokens.ts';

const SECONDS = { reasoning: 300, waitedFor: 25 };
const MAX_TIMER_MS = 2 ** 31 - 1;
const SECRET_VARIABLE = /(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)$/i;

async function providerNamed(name: string): Promise<Provider> {
  if (name === 'anthropic') return (await import('./providers/servers.ts')).askAnthropic;
  if (name === 'openai') return (await import('./providers/servers.ts')).askOpenAi;
  if (name === 'command') return (await import('./providers/programs.ts')).askCommand;
  return (await import('./providers/programs.ts')).askAgent;
}

/** Removes the values of the environment's keys, which need have no telling shape. */
export function withoutKeys(text: string, env: Env, { keyVariable }: JudgeSettings): string {
  return Object.entries(env).reduce((rest, [name, value = '']) => {
    const secret = value.trim();
    return secret.length >= 8 && (name === keyVariable || SECRET_VARIABLE.test(name))
      ? rest.replaceAll(secret, '[redacted]')
      : rest;
  }, text);
}

/** The one door to the user's model. Secrets pass in neither direction, and every failure is a `JudgeError`. */
export async function askModel(host: Host, judge: JudgeSettings, request: Request): Promise<Required<Reply>> {
  if (host.env.STOPDIGGING_OFF) throw new JudgeError('STOPDIGGING_OFF is set, as it is for a judge itself');
  const clean = (text: string): string => redact(withoutKeys(text, host.env, judge));
  const usual = request.reasons ? SECONDS.reasoning : request.waitedFor ? SECONDS.waitedFor : undefined;
  const seconds = judge.timeoutSeconds ?? usual ?? limitsOf(judge).timeoutSeconds;
  const provider = await providerNamed(judge.provider);
  const signal = AbortSignal.timeout(Math.min(Math.ceil(seconds * 1000), MAX_TIMER_MS));
  const prompt = clean(request.prompt).replace(/\p{Surrogate}/gu, '\ufffd');
  const model = modelOf(judge, request.reasons);
  try {
    const { text, tokens } = await provider({
      ...request,
      prompt,
      host,
      judge,
      model,
      signal,
    });
    // Some local models think aloud in the answer itself.
    const answer = withoutKeys(text.split('</think>').at(-1) ?? '', host.env, judge).trim();
    return { text: answer, tokens: tokens ?? estimateTokens(request.system + prompt + text.slice(0, 100_000)) };
  } catch (error) {
    if (signal.aborted) throw new JudgeError(`no answer came within ${seconds} s`);
    const cause = oneLine(clean(messageOf(error).slice(0, 4000)), 300).replace(/\.$/, '');
    throw (
      refusalOf(cause, model) ?? new JudgeError(cause, error instanceof JudgeError ? error.retryAfterMs : undefined)
    );
  }
}
