// Commands that went on in the background, kept until their end is reported.
import type { CallEvent } from '../events/event.ts';
import type { FileState } from './detectors/detector.ts';
import { commandId, keepRecent } from './facts/runs.ts';

const MAX_RUNNING = 8;

/** `files` is the state that it started on. `isRerun`: the same command has been run since. */
export type Running = { call: CallEvent; step: number; files: FileState; isRerun?: boolean };

export function noteRunning(running: Running[], started: Running): void {
  if (started.call.tool.kind === 'shell') keepRecent(running, started, MAX_RUNNING);
}

export function noteReruns(running: Running[], call: CallEvent): void {
  for (const one of call.shell ? running : []) if (commandId(one.call) === commandId(call)) one.isRerun = true;
}

/** Its result is news only while it is the latest word on the present files. A server's end is no result at all. */
export const isStillEvidence = ({ call: { shell }, files, isRerun }: Running, now: FileState): boolean =>
  Boolean(shell?.runsTests || shell?.effect === 'checks') &&
  !isRerun &&
  files.kind !== 'unknown' &&
  files.id === now.id;
