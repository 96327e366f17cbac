import type { Host } from '../../base/system/host.ts';
import { findProject } from '../../base/system/project.ts';
import { plain } from '../../base/text/plain.ts';
import { loadSettings, userSettingsPath } from '../../store/settings/load.ts';
import { availableProviders, chooseJudge, READY_PROVIDERS } from '../../watch/judge/choose.ts';
import { describeJudge } from '../../watch/judge/endpoint.ts';
import { print, wrap } from './output.ts';

const WHAT_IS_SENT =
  "About every ten steps it is sent your prompts and a digest of the agent's latest words, commands, edits and output: at most 4,000 tokens, with secrets removed. calm, rewind, plan and map send it the text and code that they work on.";

async function askForProvider(host: Host, providers: string[]): Promise<string | undefined> {
  const { select } = await import('@clack/prompts');
  const options = providers.map((provider) => ({
    value: provider,
    label: `Yes, ask ${describeJudge({ provider }, host.env)}`,
  }));
  const answer = await select({
    message: 'Turn the judge on?',
    options: [{ value: '', label: 'Not now' }, ...options],
  });
  return providers.find((provider) => provider === answer);
}

/** The judge is off until the user names it, with `--judge` or in answer to the question. */
export async function offerJudge(host: Host, { named, mayAsk }: { named?: string; mayAsk: boolean }): Promise<void> {
  if (!named && (await loadSettings(host, findProject(host))).settings.judge) return;
  print(
    `\n${wrap(`A second model, the judge, can watch for digging that leaves no mechanical trace. ${WHAT_IS_SENT}`, '')}`,
  );
  const available = availableProviders(host);
  const provider = named ?? (mayAsk && available.length ? await askForProvider(host, available) : undefined);
  if (!provider)
    return print(
      `It is off, and nothing is sent. To turn it on, run: stopdigging init --judge ${available[0] ?? READY_PROVIDERS[0]}`,
    );
  const who = describeJudge(chooseJudge(host, provider), host.env);
  print(plain(`It is on, and asks ${who}. To turn it off, remove "judge" from ${userSettingsPath(host)}`));
}
