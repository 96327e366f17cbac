import { existsSync } from 'node:fs';
import type { Opening, Response } from '../events/response.ts';
import { checkpointInHook, type Limits, whyNoCheckpoints } from '../store/checkpoints/checkpoint.ts';
import { isDamage, mend } from '../store/checkpoints/mend.ts';
import type { Store } from '../store/checkpoints/store.ts';
import { Unprotected } from './unprotected.ts';

/** Sees to it that a live session has its checkpoints and its journal, or that the user hears otherwise. */
export class Protection {
  private readonly store: Store;
  private readonly limits: Limits;
  private readonly unprotected: Unprotected;

  constructor(store: Store, limits: Limits, journal: string) {
    this.store = store;
    this.limits = limits;
    this.unprotected = new Unprotected(store.host, journal);
  }

  /** Before the agent's first call, so that a large first checkpoint is in the background by then. */
  takeFirstCheckpoint(): void {
    const { store, limits } = this;
    try {
      if (!existsSync(store.path('index')) && !whyNoCheckpoints(store, limits)) checkpointInHook(store, limits);
    } catch (error) {
      this.unprotected.note('checkpoints', error);
      throw error;
    }
  }

  /** A checkpoint that is missed for no cause came too late. */
  noteMissed(cause?: unknown): void {
    this.unprotected.note(cause ? 'checkpoints' : 'deadline', cause);
    if (cause && isDamage(cause)) mend(this.store);
  }

  noteLostJournal(cause: unknown): void {
    this.unprotected.note('journal', cause);
  }

  /** Adds what the user has yet to hear, where this answer can carry it. */
  withNotice(response: Response | undefined, { can, lane, point }: Opening): Response | undefined {
    const reachesUser = !response || response.action === 'nudge' || response.action === 'inform';
    if (!can.includes('inform') || lane || !reachesUser) return response;
    const why = this.limits.enabled && whyNoCheckpoints(this.store, this.limits);
    if (why) this.unprotected.note('checkpoints', why);
    const notice = this.unprotected.takeNotice(point === 'prompt');
    if (!notice) return response;
    const toUser = [response?.toUser, notice].filter(Boolean).join('\n');
    return { action: 'inform', findings: [], ...response, toUser };
  }
}
