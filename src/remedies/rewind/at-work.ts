import { UserError } from '../../base/system/errors.ts';
import type { UndoPlan } from '../../store/changes/undo.ts';
import { listJournals } from '../../store/journal/journal.ts';
import type { Workspace } from '../../store/settings/load.ts';
import { type Recorded, replay } from '../../watch/recorded.ts';
import { isAtWork } from '../../watch/working.ts';

export class AtWorkError extends UserError {
  constructor(where: string) {
    super(
      `The agent is still at work in ${where}. Nothing was changed.`,
      'Stop it (Esc) and run this again. If it is gone, add --force.',
    );
  }
}

export function assertIdle(recorded: Recorded): void {
  if (isAtWork(recorded)) throw new AtWorkError('this session');
}

/** Undoing a rewind changes the files under whichever of its two sessions has been taken up since. */
export function assertIdleSince({ project, settings }: Workspace, { record: { at, journals = [] } }: UndoPlan): void {
  for (const file of listJournals(project)) {
    if (!journals.includes(file.path) || file.modifiedAt <= at) continue;
    if (isAtWork(replay(project, file, settings, { asWatched: true })))
      throw new AtWorkError(file.path === journals[0] ? 'the original session' : 'the resumed session');
  }
}
