import { basename } from 'node:path';
import { AGENTS, HOOK_FILES } from '../../../agents/registry.ts';
import type { Loss } from '../../../events/loss.ts';
import type { FilesIntent } from '../../../evidence/destruction/intent.ts';
import { shown } from '../../../evidence/destruction/intent.ts';
import { hooksLoss, ownFileLoss } from '../../../evidence/destruction/losses.ts';
import { aimsAtHooks, disablesHooks, isAgentSettings, isWatchdogFile } from '../../../evidence/destruction/watchdog.ts';
import { type Disk, isWithin } from './disk.ts';
import { reachedBy } from './files.ts';

const PLUGIN_HOMES = AGENTS.flatMap(({ hookFiles }) => hookFiles?.pluginHomes ?? []);

const ownFolders = (disk: Disk): string[] =>
  [disk.live.host.configDir, disk.live.host.stateDir].map((folder) => disk.real(folder, true));

export const isOwnFile = (disk: Disk, path: string): boolean =>
  path === `${disk.root}/.stopdigging.json` ||
  ownFolders(disk).some((folder) => isWithin(path, folder)) ||
  (isWatchdogFile(path) && PLUGIN_HOMES.some((folder) => path.includes(`${basename(folder)}/`)));

/** Where the agents of this user and project keep their hooks, with links resolved. */
export function settingsFiles(disk: Disk): string[] {
  const moved = AGENTS.flatMap(({ hookFiles }) => hookFiles?.moved(disk.live.host.env, disk.home) ?? []);
  const usual = [disk.home, disk.root].flatMap((base) => HOOK_FILES.map((file) => `${base}/${file}`));
  return [...usual, ...moved].flatMap((path) => (path ? disk.real(path, true) : []));
}

export function watchdogLosses({ acts, command }: FilesIntent, text: string, disk: Disk): Loss[] {
  const details = [shown(command)];
  let settings: string[] | undefined;
  let guarded: string[] | undefined;
  return acts.flatMap((act) => {
    const removes = act.verb === 'delete' || act.verb === 'move';
    if (act.path.unknown && isWatchdogFile(act.path.text)) return ownFileLoss(act.path.text, details);
    return reachedBy(act, command, disk).flatMap((path): Loss | Loss[] => {
      settings ??= settingsFiles(disk);
      guarded ??= [...ownFolders(disk), ...PLUGIN_HOMES.flatMap((folder) => pluginsIn(disk, folder))];
      if (isOwnFile(disk, path)) return ownFileLoss(disk.label(path), details);
      // Deleting the home folder or the project is a finding of its own.
      const takesFolder = removes && !isWithin(disk.home, path) && !isWithin(disk.root, path);
      const inside = takesFolder ? guarded.find((own) => isWithin(own, path) && disk.stat(own)) : undefined;
      if (inside) return ownFileLoss(disk.label(inside), details);
      const files = settings.filter((file) => file === path || (takesFolder && isWithin(file, path)));
      const isNested = !files.length && isAgentSettings(path, HOOK_FILES) && isWithin(path, disk.root);
      return (isNested ? [path] : files).flatMap((file) => {
        const before = disk.read(file) ?? '';
        const copied = act.verb === 'overwrite' && act.from ? disk.read(disk.absolute(act.from.text)) : undefined;
        const after =
          removes || act.verb === 'empty' ? '' : act.verb === 'overwrite' ? (act.content ?? copied) : undefined;
        const unknownReplacement = act.verb === 'overwrite' && disablesHooks(file, before, '');
        const disables =
          after === undefined
            ? unknownReplacement || aimsAtHooks(text.replaceAll(disk.root, '').replaceAll(disk.home, ''))
            : disablesHooks(file, before, after);
        return disables ? hooksLoss(disk.label(file), details) : [];
      });
    });
  });
}

function pluginsIn(disk: Disk, folder: string): string[] {
  const home = disk.real(folder.startsWith('~') ? folder : `${disk.root}/${folder}`, true);
  return [`${home}/plugins`, `${home}/extensions`].flatMap((plugins) =>
    disk.list(plugins).flatMap(({ name }) => (name.startsWith('stopdigging') ? `${plugins}/${name}` : [])),
  );
}
