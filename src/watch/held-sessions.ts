import { lookAt } from '../base/system/files.ts';
import type { FollowerState } from './follower.ts';

const MAX_SESSIONS = 20;

function identityOf(journal: string): string {
  const { ino, birthtimeMs } = lookAt(journal) ?? {};
  return `${ino} ${birthtimeMs}`;
}

/** The sessions that a resident keeps in memory between hooks, by their journal. */
export class HeldSessions {
  private readonly held = new Map<string, { state: FollowerState; identity: string }>();

  /** Hands the state over, so that a hook which fails halfway leaves none behind. Nothing if the journal was replaced. */
  take(journal: string): FollowerState | undefined {
    const { state, identity } = this.held.get(journal) ?? {};
    this.held.delete(journal);
    return state && identity === identityOf(journal) && state.offset <= (lookAt(journal)?.size ?? 0)
      ? state
      : undefined;
  }

  keep(journal: string, state: FollowerState): void {
    this.held.set(journal, { state, identity: identityOf(journal) });
    const [oldest = ''] = this.held.keys();
    if (this.held.size > MAX_SESSIONS) this.held.delete(oldest);
  }
}
