import { agentNamed, programOf } from '../../agents/registry.ts';
import type { Env } from '../../base/system/host.ts';
import type { JudgeSettings } from '../../events/settings/settings.ts';
import { JudgeError } from './providers/provider.ts';

const VENDORS = {
  anthropic: { url: 'https://api.anthropic.com', urlVariable: 'ANTHROPIC_BASE_URL', keyVariable: 'ANTHROPIC_API_KEY' },
  openai: { url: 'https://api.openai.com', urlVariable: 'OPENAI_BASE_URL', keyVariable: 'OPENAI_API_KEY' },
};
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

const vendorOf = ({ provider }: JudgeSettings): (typeof VENDORS)['openai'] =>
  VENDORS[provider === 'anthropic' ? 'anthropic' : 'openai'];

function urlOf(judge: JudgeSettings, env: Env): URL | undefined {
  const vendor = vendorOf(judge);
  const url = judge.url || env[vendor.urlVariable] || vendor.url;
  return URL.canParse(url) ? new URL(url) : undefined;
}

/** Where a server is, and the key that may go there. A vendor's key goes to a third party only if `keyVariable` says so. */
export function endpointOf(judge: JudgeSettings, env: Env): { url: string; key?: string } {
  const [vendor, url] = [vendorOf(judge), urlOf(judge, env)];
  if (!url) throw new JudgeError('its "url" is not an address');
  if (url.username || url.password) throw new JudgeError('its "url" holds a password; name a "keyVariable" instead');
  const isVendor = url.origin === vendor.url;
  const usual = isVendor || !judge.url || LOOPBACK.test(url.hostname);
  const variable = judge.keyVariable ?? (usual ? vendor.keyVariable : undefined);
  const key = (variable && env[variable]?.trim()) || undefined;
  // The setting is not quoted, in case the key itself was put there.
  if (!key && judge.keyVariable) throw new JudgeError('the environment variable that "keyVariable" names is not set');
  if (!key && isVendor) throw new JudgeError(`${vendor.keyVariable} is not set`);
  if (isVendor && judge.provider === 'openai' && !judge.model) throw new JudgeError('it needs a "model"');
  const path = url.pathname.replace(/\/(?:chat\/completions|messages)?\/?$/, '');
  const versioned = judge.provider === 'anthropic' ? path.endsWith('/v1') : path !== '';
  return { url: `${url.origin}${path}${versioned ? '' : '/v1'}`, key };
}

/** Who is asked, for people: "your PROGRAM CLI (haiku)", "qwen at 127.0.0.1:8080". */
export function describeJudge(judge: JudgeSettings, env: Env, model = modelOf(judge)): string {
  const { provider, command = [] } = judge;
  if (provider === 'command') return `the command ${command[0]}`;
  const agent = agentNamed(provider);
  if (agent) return `your ${programOf(agent)} CLI${model ? ` (${model})` : ''}`;
  return `${model ?? 'the model'} at ${urlOf(judge, env)?.host ?? 'an address that cannot be read'}`;
}

const defaultModels = (provider: string): [judging: string, reasoning: string] | undefined =>
  provider === 'anthropic' ? ['haiku', 'sonnet'] : agentNamed(provider)?.judge?.models;

export const modelOf = ({ provider, model, planModel }: JudgeSettings, reasons = false): string | undefined =>
  (reasons ? planModel : undefined) ?? model ?? defaultModels(provider)?.[reasons ? 1 : 0];
