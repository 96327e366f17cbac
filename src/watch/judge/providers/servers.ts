import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { APICallError, defaultSettingsMiddleware, generateText, wrapLanguageModel } from 'ai';
import { messageOf } from '../../../base/system/errors.ts';
import { asArray, asObject, asText, parseJson } from '../../../base/text/json.ts';
import type { JudgeSettings } from '../../../events/settings/settings.ts';
import { endpointOf } from '../endpoint.ts';
import { JudgeError, type Provider, type Reply } from './provider.ts';

/** Room for a model that thinks before it answers. */
const OUTPUT_TOKENS = { short: 2000, long: 16_000 };

// The SDK's warnings would land in the middle of a command's output.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** Node's fetch gives up on a silent server after this long, unless its dispatcher is told otherwise. */
const FETCH_PATIENCE_SECONDS = 300;

type Dispatcher = { dispatch(options: object, handler: unknown): boolean };

const patient: Dispatcher = {
  dispatch(options, handler) {
    const [usual] = [2, 1].flatMap(
      (version): Dispatcher => Reflect.get(globalThis, Symbol.for(`undici.globalDispatcher.${version}`)) ?? [],
    );
    return usual?.dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler) ?? false;
  },
};

/** It follows no redirect, which could carry the session and the key to a host that the user did not name. */
function fetchFor({ timeoutSeconds = 0 }: JudgeSettings): typeof fetch {
  const options = { redirect: 'manual', ...(timeoutSeconds > FETCH_PATIENCE_SECONDS && { dispatcher: patient }) };
  return (input, init) => fetch(input, { ...init, ...options } as RequestInit);
}

type Options = Pick<Parameters<typeof generateText>[0], 'model' | 'maxOutputTokens' | 'temperature'>;

async function generate({ system, prompt, signal }: Parameters<Provider>[0], options: Options): Promise<Reply> {
  const { text, usage } = await generateText({ ...options, system, prompt, maxRetries: 0, abortSignal: signal });
  return { text, tokens: (usage.inputTokens ?? 0) + (usage.outputTokens ?? 0) || undefined };
}

function explain(error: unknown): never {
  if (!APICallError.isInstance(error) || !error.statusCode) throw new JudgeError(messageOf(error));
  const wait = error.responseHeaders?.['retry-after'] ?? '';
  const retryAfterMs = Number(wait) * 1000 || Date.parse(wait) - Date.now() || undefined;
  throw new JudgeError(`the server answered ${error.statusCode}: ${error.message}`, retryAfterMs);
}

/** Every name that the Messages API takes retires in time. These stand for a family: first as known, then as listed. */
const FAMILIES = new Map([
  ['haiku', 'claude-haiku-4-5'],
  ['sonnet', 'claude-sonnet-5-5'],
]);

async function newestOf(family: string, { judge, host, signal }: Parameters<Provider>[0]): Promise<string | undefined> {
  const { url, key = '' } = endpointOf(judge, host.env);
  const headers = { 'x-api-key': key, 'anthropic-version': '2023-06-01' };
  const listing = await fetchFor(judge)(`${url}/models?limit=100`, { headers, signal });
  // The list has the newest first.
  return asArray(asObject(parseJson(await listing.text())).data)
    .map((model) => asText(asObject(model).id))
    .find((id) => id.includes(`-${family}-`));
}

export const askAnthropic: Provider = (call) => {
  const { url, key = '' } = endpointOf(call.judge, call.host.env);
  const anthropic = createAnthropic({ baseURL: url, apiKey: key, fetch: fetchFor(call.judge) });
  const ask = (model: string): Promise<Reply> =>
    generate(call, { model: anthropic(model), maxOutputTokens: OUTPUT_TOKENS[call.reasons ? 'long' : 'short'] });
  const { model = '' } = call;
  const known = FAMILIES.get(model);
  return ask(known ?? model)
    .catch(async (error) => {
      const isGone = known && APICallError.isInstance(error) && error.statusCode === 404;
      const newest = isGone && (await newestOf(model, call).catch(() => undefined));
      if (!newest || newest === known) throw error;
      return ask(newest);
    })
    .catch(explain);
};

export const askOpenAi: Provider = (call) => {
  const { url, key } = endpointOf(call.judge, call.host.env);
  const settings = {
    name: 'judge',
    baseURL: url,
    apiKey: key,
    fetch: fetchFor(call.judge),
    supportsStructuredOutputs: true,
  };
  const bare = createOpenAICompatible(settings)(call.model ?? 'default');
  if (call.reasons && !call.schema) return generate(call, { model: bare }).catch(explain);
  // As a setting and not as an `output`, the schema leaves the parsing to us, which allows for fences and prose.
  const responseFormat = call.schema && { type: 'json' as const, name: 'answer', schema: call.schema };
  const model = wrapLanguageModel({
    model: bare,
    middleware: defaultSettingsMiddleware({ settings: { responseFormat } }),
  });
  return generate(call, { model, temperature: 0, maxOutputTokens: OUTPUT_TOKENS[call.reasons ? 'long' : 'short'] })
    .catch((error) => {
      // Servers differ in which of those three they take, and all take a request with none.
      const refused = APICallError.isInstance(error) && [400, 422].includes(error.statusCode ?? 0);
      if (!refused) throw error;
      return generate(call, { model: bare });
    })
    .catch(explain);
};
