import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../../../src/base/text/plain.ts';
import { REPO, type Sandbox } from '../../support/sandbox.ts';
import { scriptedChat } from './chat-completions.ts';
import { type Act, CLIS, type Driver, pathWith } from './driver.ts';

export const PI_PACKAGE = join(CLIS, '@earendil-works/pi-coding-agent');

/** No test sees the real home, where the cache is, so .ci/install-node leaves a link. */
function nodeForPi(): string {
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
  if ('shell' in act) return ['bash', { command: act.folder ? `cd ${act.folder} && ${act.shell}` : act.shell }];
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
  const program = join(box.dir, 'pi');
  const argv = [nodeForPi(), join(PI_PACKAGE, 'dist/bundle/cli.js')];
  writeFileSync(program, `#!/bin/sh\nexec ${argv.map(shellQuote).join(' ')} "$@"\n`, { mode: 0o755 });
  const env = { PATH: pathWith(box, { pi: program }), PI_OFFLINE: '1' };
  const mock = { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: 'dummy', models: [{ id: 'm' }] };
  box.write({ [join(box.home, '.pi/agent/models.json')]: JSON.stringify({ providers: { mock } }) });
  return {
    agent: 'pi',
    env,
    model,
    run: (prompt, session) => box.run(program, [...(session ? ['--session', session] : []), '-p', prompt], { env }),
    open: (prompt) => ['pi', prompt],
  };
}
