import { basename } from 'node:path';
import { HOOK_FILES } from '../../agents/registry.ts';
import { lookAt } from '../../base/system/files.ts';
import { resolve } from '../../base/system/path.ts';
import type { CallEvent } from '../../events/event.ts';
import type { GuardSettings } from '../../events/settings/settings.ts';
import type { FileEdit } from '../../events/tool.ts';
import { findLosses } from './losses/loss-analysis.ts';
import { type LiveContext, type Probe, reportFault } from './probe.ts';
import { ShownFiles } from './shown-files.ts';

/** The names of our own files, secrets, and the files that are protected by default. */
const WORTH_A_LOOK = /stopdigging|(?:^|[\\/])\.env[\w.]*$|\.mdc?$|rules$/i;

/** By its name alone, since the environment or a link may have put a file of hooks anywhere. */
const isWorthALook = (path: string): boolean =>
  WORTH_A_LOOK.test(path) || HOOK_FILES.some((file) => path.toLowerCase().endsWith(basename(file)));

const MAY_STAND_IN =
  /\.\.\.(?![\w[({])|\b(?:rest|remain|other|existing|previous|original|same|unchanged|everything|brevity)|[…其以о]/i;

export function lossProbe(): Probe {
  const shown = new ShownFiles();
  return {
    gives: 'losses',
    find(event, context) {
      const { settings, root, live, call } = context;
      if (event.type === 'result' && call && !live) shown.note(call, event, root);
      if (event.type !== 'call' || !(mayDestroy(event, settings.guard, root) || mayGut(event, live))) return undefined;
      const { faults, ...found } = findLosses(event, context, (path) => shown.textOf(path, root));
      if (faults.length) reportFault(context, faults[0]);
      return found;
    },
  };
}

/** An edit that makes its file a good deal shorter, and either leaves little or may leave a remark about the rest. */
function mayGut({ tool }: CallEvent, live: LiveContext | undefined): boolean {
  if (tool.kind !== 'edit') return false;
  return tool.edits.some((edit) => {
    if (edit.op === 'replace') return edit.old.length > edit.new.length && MAY_STAND_IN.test(edit.new);
    if (edit.op !== 'write') return false;
    const size = live ? (lookAt(resolve(live.cwd, edit.path))?.size ?? 0) : Number.POSITIVE_INFINITY;
    return size > edit.content.length * 4 || (size > edit.content.length && MAY_STAND_IN.test(edit.content));
  });
}

function mayDestroy({ tool, shell }: CallEvent, guard: GuardSettings, root = ''): boolean {
  if (tool.kind === 'shell') return shell?.effect !== 'reads';
  const worthALook = (edit: FileEdit): boolean =>
    edit.op === 'delete' || edit.op === 'move' || guard.protect.length > 0 || isWorthALook(edit.path.replace(root, ''));
  return tool.kind === 'mcp' || (tool.kind === 'edit' && tool.edits.some(worthALook));
}
