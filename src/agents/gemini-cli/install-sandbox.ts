// Gemini CLI starts itself again inside its sandbox, so its hooks run there too.
import { isAbsolute, join } from 'node:path';
import type { Host } from '../../base/system/host.ts';
import { realPath } from '../../base/system/project.ts';
import { asArray, asText, isObject } from '../../base/text/json.ts';
import type { Check } from '../install/installer.ts';

const SEATBELT = 'sandbox-exec';

/** `setting` is `tools.sandbox`. The variable decides whether and which, and the paths stay the setting's. */
export function checkSandbox({ env, stateDir }: Host, setting: unknown, platform = process.platform): Check[] {
  const {
    enabled,
    command = true,
    allowedPaths,
  } = isObject(setting) ? setting : { enabled: setting, command: setting };
  const wish = env.GEMINI_SANDBOX?.trim().toLowerCase() || String((enabled && command) || false);
  const kind = /^(?:1|true)$/.test(wish) ? (platform === 'darwin' ? SEATBELT : 'container') : wish;
  const allowing = `set tools.sandbox to ${JSON.stringify({ enabled: true, allowedPaths: [stateDir] })}, and leave out -s`;
  if (/^(?:0|false)$/.test(kind))
    return platform === 'darwin' ? [{ level: 'ok', text: `To be recorded in its sandbox, ${allowing}.` }] : [];
  if (kind === SEATBELT) {
    const covers = (path: string): boolean =>
      isAbsolute(path) && join(realPath(stateDir), '/').startsWith(join(realPath(path), '/'));
    if (asArray(allowedPaths).map(asText).some(covers)) return [];
    const text = `Its sandbox cannot write to ${stateDir}. Destructive calls are held there, but nothing is recorded.`;
    return [{ level: 'fail', text, next: `In Gemini CLI's settings, ${allowing}.` }];
  }
  if (kind === 'windows-native') return [];
  const text = 'It runs in a container, which has neither your hooks nor stopdigging, so its sessions are not watched.';
  return [
    {
      level: 'fail',
      text,
      next: 'Switch off tools.sandbox and GEMINI_SANDBOX, or run both in a container of your own.',
    },
  ];
}
