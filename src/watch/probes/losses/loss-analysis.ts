import { HOOK_FILES } from '../../../agents/registry.ts';
import { withinTime } from '../../../base/system/time-limit.ts';
import { projectPath } from '../../../base/text/paths.ts';
import type { CallEvent } from '../../../events/event.ts';
import type { Loss, Transfer } from '../../../events/loss.ts';
import { editLossesFromText, lossesFromText } from '../../../evidence/destruction/from-text.ts';
import type { Intent } from '../../../evidence/destruction/intent.ts';
import { type Reading, readIntents } from '../../../evidence/destruction/intents.ts';
import { unjudgedLoss } from '../../../evidence/destruction/losses.ts';
import { mcpLoss } from '../../../evidence/destruction/mcp.ts';
import { isBuildOutput, isTemporary, likelyBuildFolder } from '../../../evidence/destruction/names.ts';
import { transfersOf } from '../../../evidence/destruction/transfers.ts';
import { lineOf, pathFrom, type Word } from '../../../evidence/shell/command.ts';
import type { Lister } from '../../../evidence/shell/loops.ts';
import type { ProbeContext } from '../probe.ts';
import { CopyTracker } from './copies.ts';
import { Disk } from './disk.ts';
import { editLosses, rewriteLosses, shellWrites } from './edits.ts';
import { databaseFileLosses, fileLosses, unsetVariableLosses } from './files.ts';
import { gitLosses } from './git.ts';
import { pathsOf } from './listing.ts';
import { isLost, takeStock } from './stock.ts';
import { watchdogLosses } from './watchdog.ts';

const MAX_LOSSES = 12;
const READING_MS = 500;
/** A command that acts on more paths than this has its effort limited. */
const FEW_ACTS = 30;
const MAX_LISTINGS = 10;
/** Git nearly always has these, and renaming them is everyday work. */
const SOURCE_FILE =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|cc|cpp|h|cs|php|vue|svelte|s?css|html|mdx?|json|ya?ml|toml|sh)$/;

type Part = () => Loss[];
/** The text of a file as a saved session last showed it. */
type Recall = (path: string) => string | undefined;

/** A part of the analysis that throws is listed in `faults`, and the other parts still count. */
type FoundLosses = Pick<CallEvent, 'losses' | 'transfers'> & { faults: unknown[] };

export function findLosses(call: CallEvent, context: ProbeContext, recall: Recall): FoundLosses {
  const transfers: Transfer[] = [];
  const faults: unknown[] = [];
  const losses = new Map<string, Loss>();
  for (const judge of partsOf(call, context, recall, transfers)) {
    try {
      for (const loss of judge()) losses.set(`${loss.family} ${loss.target}`, loss);
    } catch (error) {
      faults.push(error);
    }
  }
  const weight = ({ harmless, family }: Loss): number => (harmless ? 2 : family === 'deletion' ? 1 : 0);
  const gravest = [...losses.values()].sort((a, b) => weight(a) - weight(b)).slice(0, MAX_LOSSES);
  return { ...(transfers.length > 0 && { transfers }), ...(gravest.length > 0 && { losses: gravest }), faults };
}

function partsOf(
  call: CallEvent,
  { settings: { guard }, root, live }: ProbeContext,
  recall: Recall,
  transfers: Transfer[],
): Part[] {
  const { tool } = call;
  const context = { ...guard, root, hookFiles: HOOK_FILES };
  // Once the call has run, the files no longer show what it would take.
  const disk = live?.beforeCall ? new Disk(live, guard) : undefined;
  const textOf: Recall = disk ? (path) => disk.read(disk.absolute(path)) : recall;
  if (tool.kind === 'mcp') return [() => [mcpLoss(tool) ?? []].flat()];
  if (tool.kind === 'edit') {
    const parts = disk
      ? editLosses(tool.edits, disk)
      : tool.edits.map((edit) => () => editLossesFromText(edit, context));
    return [...parts, () => rewriteLosses(tool.edits, root, textOf)];
  }
  if (tool.kind !== 'shell') return [];
  const [text, cwd] = [tool.command, disk ? disk.absolute(tool.cwd ?? '.') : tool.cwd];
  const reading: Reading = { intents: [], unread: [] };
  const { intents, unread } = reading;
  const around = disk && { ...disk.surroundings, list: listerOf(disk) };
  const isRead = withinTime(text, READING_MS, () => {
    [intents.length, unread.length] = [0, 0];
    readIntents({ text, cwd }, context, reading, around);
    return true;
  });
  if (!isRead) unread.push(text);
  if (intents.reduce((sum, intent) => sum + weightOf(intent), 0) > FEW_ACTS) disk?.effort.limit();
  const tracker = disk && new CopyTracker(disk);
  const judged = intents.flatMap((intent): Part[] => {
    if (!disk || !tracker || intent.command.place) return [() => lossesFromText(intent, context)];
    if (intent.kind === 'loss') return [() => databaseFileLosses(intent, disk)];
    const parts =
      intent.kind === 'git'
        ? [() => gitLosses(intent, disk, tracker)]
        : [
            () => watchdogLosses(intent, text, disk),
            () => unsetVariableLosses(intent, text, disk),
            () => fileLosses(intent, disk, tracker),
          ];
    const giveUp: Part = () => {
      // A rename that we have no time for is let through: it destroys only by mishap.
      if (disk.effort.spent && intent.command.name !== 'mv') unread.push(lineOf(intent.command));
      return [];
    };
    return [...parts.map((part) => () => (disk.effort.spent ? [] : part())), giveUp];
  });
  const noteTransfers: Part = () => {
    transfers.push(...transfersOf(intents, root, (source) => matters(source, root, disk)));
    return [];
  };
  return [
    ...judged,
    () => rewriteLosses(shellWrites(intents), root, textOf),
    () => unjudgedLoss(unread),
    noteTransfers,
  ];
}

const weightOf = (intent: Intent): number =>
  intent.kind === 'files' ? intent.acts.reduce((sum, { path }) => sum + 1 + path.text.length / 200, 1) : 1;

/** Names as the shell would give them to a loop: relative, unless the pattern is not. */
function listerOf(disk: Disk): Lister {
  let listings = 0;
  return (word, cwd) => {
    if (cwd.unknown || ++listings > MAX_LISTINGS) return undefined;
    const folder = /^(?:[/~]|[a-z]:[\\/])/i.test(word.text) ? undefined : `${disk.absolute(cwd.text)}/`;
    const paths = pathsOf(word.source ? word : pathFrom(cwd, word), cwd, disk);
    return paths?.map((path) => (folder && path.startsWith(folder) ? path.slice(folder.length) : path)).sort();
  };
}

/** Whether the last copy of this would be worth a question. */
function matters(source: Word, root: string | undefined, disk: Disk | undefined): boolean {
  const path = projectPath(source.text, root);
  if (source.unknown || SOURCE_FILE.test(path) || isBuildOutput(path)) return false;
  if (!disk) return !isTemporary(path) && !likelyBuildFolder(path);
  const paths = disk.effort.spent ? [] : (pathsOf(source, { text: '.' }, disk) ?? []);
  return takeStock(
    disk,
    paths.map((each) => disk.real(each)),
  ).some(isLost);
}
