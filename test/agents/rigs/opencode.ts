import { join } from 'node:path';
import type { Sandbox } from '../../support/sandbox.ts';
import { nativePath, ON_WINDOWS } from '../../support/windows.ts';
import { scriptedChat } from './chat-completions.ts';
import { ripgrep } from './codex.ts';
import { type Act, CLIS, type Driver, PLATFORM, pathWith } from './driver.ts';

const OPENCODE = join(CLIS, `opencode-${PLATFORM.replace('win32', 'windows')}/bin/opencode`);
const DOWNLOADS = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'CLAUDE_CODE', 'EXTERNAL_SKILLS'];

/** Descriptions differ, as a real model's do. OpenCode's own loop check would end a run of identical calls. */
function callOf(act: Act, index: number, root: string): [string, object] {
  if ('shell' in act) return ['bash', { command: act.shell, workdir: act.folder, description: `Step ${index}` }];
  if ('read' in act) return ['read', { filePath: nativePath(join(root, act.read)) }];
  if ('delegate' in act) return ['task', { description: 'Fix', prompt: act.delegate, subagent_type: 'general' }];
  const [path, oldString, newString] = act.edit;
  return ['edit', { filePath: nativePath(join(root, path)), oldString, newString }];
}

/** OpenCode installs its plugin package into each of its settings folders, unless it seems to be there. */
export const seemInstalled = (folder: string) => ({
  [join(folder, 'node_modules/.keep')]: '',
  [join(folder, 'package-lock.json')]: JSON.stringify({
    packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } },
  }),
});

export async function openCode(box: Sandbox): Promise<Driver> {
  const { model, url } = await scriptedChat((act, index) => callOf(act, index, box.root));
  const env = {
    // It would download ripgrep. Codex's package brings one.
    PATH: pathWith(box, { opencode: OPENCODE, rg: ripgrep() }),
    ...(!ON_WINDOWS && { PWD: box.root, SHELL: '/bin/bash' }),
    npm_config_registry: url,
    AWS_EC2_METADATA_DISABLED: 'true',
    ...Object.fromEntries(DOWNLOADS.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
  };
  const folder = join(box.home, '.config/opencode');
  const mock = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
    models: { m: {} },
  };
  const settings = {
    model: 'mock/m',
    enabled_providers: ['mock'],
    autoupdate: false,
    lsp: false,
    formatter: false,
    provider: { mock },
  };
  box.write({ ...seemInstalled(folder), [join(folder, 'opencode.json')]: JSON.stringify(settings, null, 2) });
  return {
    agent: 'opencode',
    env,
    model,
    run: (prompt, session) => box.run(OPENCODE, ['run', ...(session ? ['--session', session] : []), prompt], { env }),
    open: (prompt) => ['opencode', '--prompt', prompt],
  };
}
