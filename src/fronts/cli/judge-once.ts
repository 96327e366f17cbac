import type { JudgeSettings } from '../../events/settings/settings.ts';
import type { Workspace } from '../../store/settings/load.ts';
import { onTerminal } from './confirm.ts';
import { print, wrap } from './output.ts';

/** The judge that is set, or else an agent's own CLI if the user takes the offer. `sent` is what it would be sent. */
export async function judgeOrOffer({ host, settings }: Workspace, sent: string): Promise<JudgeSettings | undefined> {
  if (settings.judge || !onTerminal()) return settings.judge;
  const [{ availablePrograms }, { describeJudge }, { readManifest }, { confirm }] = await Promise.all([
    import('../../watch/judge/choose.ts'),
    import('../../watch/judge/endpoint.ts'),
    import('../../agents/install/manifest.ts'),
    import('@clack/prompts'),
  ]);
  const [provider] = availablePrograms(
    host,
    readManifest(host).installs.map(({ agent }) => agent),
  );
  if (!provider) return undefined;
  const who = describeJudge({ provider }, host.env, '');
  print(
    wrap(
      `No judge is set, but ${who} can stand in, on its own login's plan or bill. It would be sent ${sent}, with secrets removed.`,
      '',
    ),
  );
  const answer = await confirm({ message: `Use ${who} this once?` });
  if (typeof answer !== 'boolean') process.exit(130);
  if (!answer) return undefined;
  print(`To keep it, run: stopdigging init --judge ${provider}`);
  return { provider };
}
