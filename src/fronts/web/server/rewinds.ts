import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { UserError } from '../../../base/system/errors.ts';
import type { Host } from '../../../base/system/host.ts';
import { commandToPaste } from '../../../base/system/shell.ts';
import { plain } from '../../../base/text/plain.ts';
import { assertIdle, assertIdleSince } from '../../../remedies/rewind/at-work.ts';
import { amendedPrompt } from '../../../remedies/rewind/prompt.ts';
import { latestRewind } from '../../../remedies/rewind/record.ts';
import { planRewind, type RewindPlan } from '../../../remedies/rewind/rewind.ts';
import { applyUndo, planUndo } from '../../../store/changes/undo.ts';
import { listJournals } from '../../../store/journal/journal.ts';
import type { Workspace } from '../../../store/settings/load.ts';
import { type Recorded, replay } from '../../../watch/recorded.ts';
import type { RewindPreview, RewindScope, Rewound, Undone } from '../model.ts';
import { diffOfWrite, MAX_FILES } from '../sessions/diffs.ts';
import { safeLine } from '../sessions/safe.ts';

const MAX_REMEMBERED = 16;
const AGAIN = 'Preview the rewind again.';

type Watched = Workspace & { journal: string };
type Pending = { watched: Watched; plan: RewindPlan; steps: number; force: boolean };

const lines = (texts: string[]): string[] => texts.map((text) => safeLine(text, 600));

function recordOf({ project, settings, journal }: Watched): Recorded {
  const file = listJournals(project).find(({ path }) => path === journal);
  if (!file) throw new UserError('The journal of this session has expired.', 'Go back to the list of sessions.');
  return replay(project, file, settings);
}

/** A session's latest rewind, whether from the page or from the command line. */
export function rewoundOf({ env }: Host, journal: string, stepsNow: number): Rewound | undefined {
  const record = latestRewind(journal);
  if (!record) return undefined;
  const { at, steps, undone, message, result } = record;
  const { step, prompt, restored, conflicts, resume, cwd, diff, proposals } = result;
  return {
    ...{ at, step, undone, message, prompt, diff, proposals },
    wentOn: stepsNow > steps,
    restored: lines(restored),
    conflicts: lines(conflicts),
    command: resume.length ? plain(commandToPaste(resume, cwd, env)) : undefined,
  };
}

/** Only the rewind that the page shows, made at `at`, and only while that is our latest change to the files. */
export function undoRewind(watched: Watched, at: number, force: boolean): Undone {
  const record = latestRewind(watched.journal);
  if (record?.at !== at)
    throw new UserError('This session has been rewound again since. Nothing was changed.', 'Undo that one first.');
  if (record.undone) throw new UserError('This rewind has been undone already.', 'Nothing more was changed.');
  const plan = planUndo(watched.host, watched.project);
  if (plan.dir !== record.dir) {
    const next = 'To take that back first, run in the project: stopdigging undo';
    throw new UserError(`The latest change is now ${safeLine(plan.record.what)}. Nothing was changed.`, next);
  }
  if (!force) assertIdleSince(watched, plan);
  applyUndo(watched.project, plan);
  return {
    restored: lines(plan.writes.map(({ path }) => path)),
    conflicts: lines(plan.conflicts.map(({ path, reason }) => `${path}: ${reason}`)),
    proposals: plan.conflicts.some(({ proposal }) => proposal) ? join(plan.dir, 'conflicts') : undefined,
  };
}

function remember<Value>(known: Map<string, Value>, id: string, value: Value): void {
  known.set(id, value);
  for (const old of known.keys()) if (known.size > MAX_REMEMBERED) known.delete(old);
}

/** Rewinds from the page. What is applied is the very plan that was previewed, once. */
export class Rewinds {
  private readonly pending = new Map<string, Pending>();
  private readonly applied = new Map<string, { watched: Watched; at: number }>();

  async preview(watched: Watched, to: number, scope: RewindScope, force: boolean): Promise<RewindPreview> {
    const recorded = recordOf(watched);
    const only = scope === 'files' || scope === 'conversation' ? scope : undefined;
    const plan = await planRewind(watched, recorded, { to, only, force, fresh: scope === 'fresh' });
    const id = randomUUID();
    remember(this.pending, id, { watched, plan, force, steps: recorded.steps.length });
    const { writes, kept, conflicts } = plan.files;
    return {
      id,
      step: plan.step,
      widened: plan.widened,
      prompt: plan.prompt,
      generated: plan.generated,
      restored: lines(writes.map(({ path, to }) => (to ? path : `${path} (deleted)`))),
      diffs: writes.slice(0, MAX_FILES).map(diffOfWrite),
      kept: lines(kept),
      conflicts: lines(conflicts.map(({ path, reason }) => `${path}: ${reason}`)),
      cannotUndo: lines(plan.cannotUndo),
      droppedPrompts: lines(plan.droppedPrompts),
    };
  }

  /** With the user's correction, or with a whole prompt in place of ours. */
  async apply(id: string, { message, prompt }: { message?: string; prompt?: string }): Promise<Rewound | undefined> {
    const pending = this.pending.get(id);
    if (!pending) throw new UserError('This preview has been used or has expired. Nothing was changed.', AGAIN);
    const { watched, plan, steps, force } = pending;
    this.pending.delete(id);
    const now = recordOf(watched);
    if (!force) assertIdle(now);
    if (now.steps.length !== steps)
      throw new UserError('The session has gone on since this preview. Nothing was changed.', AGAIN);
    await plan.apply(prompt ?? amendedPrompt(plan.generated, message), message).catch((error: unknown) => {
      throw error instanceof UserError && /\bagain\.$/.test(error.next) ? new UserError(error.message, AGAIN) : error;
    });
    const rewound = rewoundOf(watched.host, watched.journal, steps);
    if (rewound) remember(this.applied, id, { watched, at: rewound.at });
    return rewound;
  }

  /** By the id of its preview. The page goes by the session, which outlives this process. */
  undo(id: string): Undone {
    const applied = this.applied.get(id);
    if (applied) return undoRewind(applied.watched, applied.at, false);
    throw new UserError(
      'This rewind is not known here.',
      'To see what would be undone, run in the project: stopdigging undo',
    );
  }
}
