import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { REPO, type Sandbox } from '../../support/sandbox.ts';
import { ON_WINDOWS, WINE_DRIVE } from '../../support/windows.ts';
import { scriptedChat } from './chat-completions.ts';
import { type Act, CLIS, type Driver, pathWith } from './driver.ts';

export const PI_PACKAGE = join(CLIS, '@earendil-works/pi-coding-agent');

/** No test sees the real home, where the cache is, so .ci/install-node leaves a link. */
function nodeForPi(): string {
  if (WINE_DRIVE) return join(WINE_DRIVE, 'Program Files/newer/node.exe');
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 19)) return process.execPath;
  const installed = join(REPO, '.ci/newer-node');
  if (existsSync(installed)) return installed;
  throw new Error(
    `pi needs Node 22.19 or later, and this is ${process.version}. To install one, run: .ci/install-node`,
  );
}

/** pi has no subagents of its own. `subagent` is the tool of the example extension in its package. */
function callOf(act: Act): [string, object] {
  if ('shell' in act)
    return [
      ON_WINDOWS ? 'powershell' : 'bash',
      { command: act.folder ? `cd ${act.folder} && ${act.shell}` : act.shell },
    ];
  if ('read' in act) return ['read', { path: act.read }];
  if ('delegate' in act) return ['subagent', { agent: 'worker', task: act.delegate }];
  if ('own' in act) return act.own as [string, object];
  const [path, oldText, newText] = act.edit;
  return ['edit', { path, edits: [{ oldText, newText }] }];
}

/** A reply that calls one of pi's tools which the stories have no word for. */
export const ownCall = (name: string, input: object) => ({ acts: [{ own: [name, input] } as unknown as Act] });

export async function pi(box: Sandbox): Promise<Driver> {
  const { model, url } = await scriptedChat(callOf);
  // Only pi gets the newer Node: its commands and our hook run on the one under test.
  const [node, script] = [nodeForPi(), join(PI_PACKAGE, 'dist/bundle/cli.js')];
  const env = { PATH: pathWith(box, { pi: [node, script] }), PI_OFFLINE: '1' };
  const mock = { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: 'dummy', models: [{ id: 'm' }] };
  box.write({ [join(box.home, '.pi/agent/models.json')]: JSON.stringify({ providers: { mock } }) });
  if (ON_WINDOWS) box.write({ [join(box.home, '.pi/agent/settings.json')]: '{"defaultTools": ["+powershell"]}' });
  return {
    agent: 'pi',
    env,
    model,
    run: (prompt, session) =>
      box.run(node, [script, ...(session ? ['--session', session] : []), '-p', prompt], { env }),
    open: (prompt) => ['pi', prompt],
  };
}
