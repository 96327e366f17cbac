import { statSync } from 'node:fs';
import { addEntry, missingRoot, replaceValue, valueAt } from '../../agents/install/json-edit.ts';
import { messageOf, UserError } from '../../base/system/errors.ts';
import { readWhole, writeAtomically } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import { realPath } from '../../base/system/project.ts';
import { findProgram } from '../../base/system/spawn.ts';
import { decodeExactly } from '../../base/text/encoding.ts';
import { asObject } from '../../base/text/json.ts';
import { MAX_SETTINGS_MEGABYTES, userSettingsPath } from '../../events/settings/load.ts';
import type { JudgeSettings } from '../../events/settings/settings.ts';

/** The providers that need no setting but their name. */
export const READY_PROVIDERS = ['claude-code', 'codex', 'anthropic'] as const;
export type ReadyProvider = (typeof READY_PROVIDERS)[number];

export function availableProviders({ env }: Host): ReadyProvider[] {
  const found = {
    'claude-code': findProgram('claude', env),
    codex: findProgram('codex', env),
    anthropic: env.ANTHROPIC_API_KEY,
  };
  return READY_PROVIDERS.filter((provider) => found[provider]);
}

/** Sets the judge in the user's settings, and leaves the rest of the file, comments included, as it is. */
export function chooseJudge(host: Host, provider: ReadyProvider): JudgeSettings {
  const path = realPath(userSettingsPath(host));
  try {
    const file = decodeExactly(readWhole(path, MAX_SETTINGS_MEGABYTES) ?? Buffer.alloc(0));
    const text = file.text + missingRoot(file.text);
    const current = valueAt(text, ['judge']);
    if (asObject(current).provider === provider) return current as JudgeSettings;
    const judge = { provider };
    const mode = statSync(path, { throwIfNoEntry: false })?.mode;
    writeAtomically(
      path,
      file.encode(current === undefined ? addEntry(text, [], judge, 'judge') : replaceValue(text, ['judge'], judge)),
      mode && mode & 0o777,
    );
    return judge;
  } catch (error) {
    throw new UserError(
      `${path}: ${messageOf(error)}. The judge was not set.`,
      `Correct that file, then run: stopdigging init --judge ${provider}`,
    );
  }
}
