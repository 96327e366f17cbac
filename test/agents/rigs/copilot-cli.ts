import { join } from 'node:path';
import type { Sandbox } from '../../support/sandbox.ts';
import { scriptedChat } from './chat-completions.ts';
import { type Act, CLIS, type Driver, PLATFORM, pathWith } from './driver.ts';

const COPILOT = join(CLIS, `@github/copilot-${PLATFORM}/copilot`);

function callOf(act: Act, root: string): [string, object] {
  if ('shell' in act)
    return ['bash', { command: act.folder ? `cd ${act.folder} && ${act.shell}` : act.shell, description: 'Run it' }];
  if ('read' in act) return ['view', { path: join(root, act.read) }];
  if ('delegate' in act)
    return ['task', { name: 'fix', description: 'Fix', prompt: act.delegate, agent_type: 'general-purpose' }];
  const [path, old_str, new_str] = act.edit;
  return ['edit', { path: join(root, path), old_str, new_str }];
}

/** A call in Copilot's own dialect, for what no story needs. */
export const ownCall = (name: string, input: object) => ({ acts: [{ own: [name, input] } as unknown as Act] });

export async function copilotCli(box: Sandbox): Promise<Driver> {
  const { model, url } = await scriptedChat((act) =>
    'own' in act ? (act.own as [string, object]) : callOf(act, box.root),
  );
  const env = {
    PATH: pathWith(box, { copilot: COPILOT }),
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: 'dummy',
    COPILOT_MODEL: 'm',
  };
  // As after the user's "Yes, and remember this folder".
  box.write({ [join(box.home, '.copilot/config.json')]: JSON.stringify({ trustedFolders: [box.root] }) });
  return {
    agent: 'copilot-cli',
    env,
    model,
    run: (prompt, session) =>
      box.run(COPILOT, ['--allow-all-tools', ...(session ? [`--resume=${session}`] : []), '-p', prompt], { env }),
    open: (prompt) => ['copilot', '--allow-all-tools', '-i', prompt],
  };
}
