import type { CallEvent } from '../events/event.ts';
import type { FileEdit } from '../events/tool.ts';
import type { GuardSettings } from '../settings/guard.ts';
import { lazily } from './lazily.ts';
import type { Probe } from './probe.ts';

/** The names of our own files, the agents' settings, secrets, and the files that are protected by default. */
const WORTH_A_LOOK =
  /stopdigging|(?:settings(?:\.local)?|hooks|opencode)\.jsonc?$|config\.toml$|(?:^|[\\/])\.env[\w.]*$|\.mdc?$|rules$/i;

const withAnalysis = lazily(() => import('./losses/loss-analysis.ts'));

/** Every hook loads this file, so the rules are loaded only for a call that could destroy something. */
export const lossProbe = (): Probe => (event, scene) => {
  if (event.type !== 'call' || event.losses || !mayDestroy(event, scene.settings.guard, scene.root)) return undefined;
  const { detectors } = scene.settings;
  if (detectors['destructive-command'] === 'off' && detectors['rash-deletion'] === 'off') return undefined;
  return withAnalysis(({ findLosses }) => findLosses(event, scene));
};

function mayDestroy({ tool, shell }: CallEvent, guard: GuardSettings, root = ''): boolean {
  if (tool.kind === 'shell') return shell?.effect !== 'reads';
  const worthALook = (edit: FileEdit): boolean =>
    edit.op === 'delete' ||
    edit.op === 'move' ||
    guard.protect.length > 0 ||
    WORTH_A_LOOK.test(edit.path.replace(root, ''));
  return tool.kind === 'mcp' || (tool.kind === 'edit' && tool.edits.some(worthALook));
}
