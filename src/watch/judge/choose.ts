import { statSync } from 'node:fs';
import { addEntry, missingRoot, replaceValue, valueAt } from '../../agents/install/json-edit.ts';
import { JUDGING_AGENTS, programOf } from '../../agents/registry.ts';
import { messageOf, UserError } from '../../base/system/errors.ts';
import { readWhole, writeAtomically } from '../../base/system/files.ts';
import type { Host } from '../../base/system/host.ts';
import { realPath } from '../../base/system/project.ts';
import { findProgram } from '../../base/system/spawn.ts';
import { decodeExactly } from '../../base/text/encoding.ts';
import { asObject } from '../../base/text/json.ts';
import type { JudgeSettings } from '../../events/settings/settings.ts';
import { MAX_SETTINGS_MEGABYTES, userSettingsPath } from '../../store/settings/load.ts';

/** The providers that need no setting but their name. */
export const READY_PROVIDERS: readonly string[] = [...JUDGING_AGENTS.map(({ name }) => name), 'anthropic'];

/** The agents' own programs that are installed and can judge, the `preferred` first. They need no key. */
export function availablePrograms({ env }: Host, preferred: readonly string[] = []): string[] {
  return JUDGING_AGENTS.filter((agent) => findProgram(programOf(agent), env))
    .map(({ name }) => name)
    .sort((a, b) => Number(preferred.includes(b)) - Number(preferred.includes(a)));
}

export const availableProviders = (host: Host, preferred?: readonly string[]): string[] => [
  ...availablePrograms(host, preferred),
  ...(host.env.ANTHROPIC_API_KEY ? ['anthropic'] : []),
];

/** Sets the judge in the user's settings, and leaves the rest of the file, comments included, as it is. */
export function chooseJudge(host: Host, provider: string): JudgeSettings {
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
