import type { CallEvent } from '../../events/event.ts';
import type { Loss } from '../../events/loss.ts';
import { editLossesFromText, lossesFromText } from '../../evidence/destruction/from-text.ts';
import { readIntents } from '../../evidence/destruction/intents.ts';
import { mcpLoss } from '../../evidence/destruction/mcp.ts';
import type { Scene } from '../probe.ts';
import { Disk } from './disk.ts';
import { editLosses } from './edits.ts';
import { databaseFileLosses, fileLosses, unsetVariableLosses } from './files.ts';
import { gitLosses } from './git.ts';
import { watchdogLosses } from './watchdog.ts';

const MAX_LOSSES = 12;

/** Sets `call.losses`. A part that cannot be judged holds nothing; its fault is thrown once the rest is done. */
export function findLosses(call: CallEvent, scene: Scene): void {
  const faults: unknown[] = [];
  const losses = new Map<string, Loss>();
  for (const judge of partsOf(call, scene)) {
    try {
      for (const loss of judge()) losses.set(`${loss.family} ${loss.target}`, loss);
    } catch (error) {
      faults.push(error);
    }
  }
  const weight = ({ harmless, family }: Loss): number => (harmless ? 2 : family === 'deletion' ? 1 : 0);
  if (losses.size) call.losses = [...losses.values()].sort((a, b) => weight(a) - weight(b)).slice(0, MAX_LOSSES);
  if (faults.length) throw faults[0];
}

function partsOf({ tool }: CallEvent, { settings: { guard }, root, live }: Scene): (() => Loss[])[] {
  const text = { ...guard, root };
  // Once the call has run, the files no longer show what it would take.
  const disk = live?.beforeCall ? new Disk(live, guard) : undefined;
  if (tool.kind === 'mcp') return [() => [mcpLoss(tool) ?? []].flat()];
  if (tool.kind === 'edit')
    return disk ? editLosses(tool.edits, disk) : tool.edits.map((edit) => () => editLossesFromText(edit, text));
  if (tool.kind !== 'shell') return [];
  const cwd = disk ? disk.absolute(tool.cwd ?? '.') : tool.cwd;
  return readIntents(tool.command, cwd, guard.rules, disk?.surroundings).flatMap((intent) => {
    if (!disk || intent.command.place) return () => lossesFromText(intent, text);
    if (intent.kind === 'git') return () => gitLosses(intent, disk);
    if (intent.kind === 'loss') return () => databaseFileLosses(intent, disk);
    return [
      () => watchdogLosses(intent, tool.command, disk),
      () => unsetVariableLosses(intent, tool.command, disk),
      () => fileLosses(intent, disk),
    ];
  });
}
