import type { Host } from '../../base/system/host.ts';
import { findProject } from '../../base/system/project.ts';
import { plain } from '../../base/text/plain.ts';
import { loadSettings, userSettingsPath } from '../../store/settings/load.ts';
import { availableProviders, chooseJudge, READY_PROVIDERS } from '../../watch/judge/choose.ts';
import { describeJudge } from '../../watch/judge/endpoint.ts';
import { print, wrap } from './output.ts';

const ABOUT = [
  'Some digging takes judgement to see: an untested diagnosis, a wrong design. For that we recommend the judge, a second model that watches in the background.',
  "It is sent your prompts and excerpts of the agent's words, commands, edits and output, with secrets removed. calm, rewind, plan and map send it the text and code that they work on.",
  "It costs about 4 questions per 100 tool calls, of at most 6,000 tokens each and 50 a session. Through your agent's own CLI it needs no key, and counts against that login's plan or bill.",
];

async function askForProvider(host: Host, providers: string[]): Promise<string | undefined> {
  const { select } = await import('@clack/prompts');
  const options = providers.map((provider, index) => ({
    value: provider,
    label: `Yes, ask ${describeJudge({ provider }, host.env)}${index ? '' : ': recommended'}`,
  }));
  const answer = await select({
    message: 'Turn the judge on?',
    options: [...options, { value: '', label: 'Not now' }],
  });
  return providers.find((provider) => provider === answer);
}

/** `agents` are those that `init` has set up. */
type Offer = { named?: string; mayAsk: boolean; agents: string[] };

/** The judge is off until the user names it, with `--judge` or in answer to the question. */
export async function offerJudge(host: Host, { named, mayAsk, agents }: Offer): Promise<void> {
  if (!named && loadSettings(host, findProject(host)).settings.judge) return;
  print(`\n${ABOUT.map((text) => wrap(text, '')).join('\n')}`);
  const available = availableProviders(host, agents);
  const provider = named ?? (mayAsk && available.length ? await askForProvider(host, available) : undefined);
  if (!provider)
    return print(
      `It is off, and nothing is sent. To turn it on, run: stopdigging init --judge ${available[0] ?? READY_PROVIDERS[0]}`,
    );
  const who = describeJudge(chooseJudge(host, provider), host.env);
  print(plain(`It is on, and asks ${who}. To turn it off, remove "judge" from ${userSettingsPath(host)}`));
}
