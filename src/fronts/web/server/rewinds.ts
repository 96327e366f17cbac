import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { UserError } from '../../../base/system/errors.ts';
import { plain, shellQuote } from '../../../base/text/plain.ts';
import { assertIdle, planRewind, type RewindPlan } from '../../../remedies/rewind/rewind.ts';
import { applyUndo, planUndo } from '../../../store/changes/undo.ts';
import { listJournals } from '../../../store/journal/journal.ts';
import type { Workspace } from '../../../store/settings/load.ts';
import { type Recorded, replay } from '../../../watch/recorded.ts';
import type { RewindPreview, RewindScope, Rewound, Undone } from '../model.ts';
import { diffOfWrite, MAX_FILES } from '../sessions/diffs.ts';
import { safeLine } from '../sessions/safe.ts';

const MAX_REMEMBERED = 16;

type Watched = Workspace & { journal: string };
type Pending = { watched: Watched; plan: RewindPlan; steps: number; force: boolean };
type Applied = { watched: Watched; from: number; to: number };

const lines = (texts: string[]): string[] => texts.map((text) => safeLine(text, 600));

function recordOf({ project, settings, journal }: Watched): Recorded {
  const file = listJournals(project).find(({ path }) => path === journal);
  if (!file) throw new UserError('The journal of this session has expired.', 'Go back to the list of sessions.');
  return replay(project, file, settings);
}

function remember<Value>(known: Map<string, Value>, id: string, value: Value): void {
  known.set(id, value);
  for (const old of known.keys()) if (known.size > MAX_REMEMBERED) known.delete(old);
}

/** Rewinds from the page. What is applied is the very plan that was previewed, once. */
export class Rewinds {
  private readonly pending = new Map<string, Pending>();
  private readonly applied = new Map<string, Applied>();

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
      restored: lines(writes.map(({ path }) => path)),
      diffs: writes.slice(0, MAX_FILES).map(diffOfWrite),
      kept: lines(kept),
      conflicts: lines(conflicts.map(({ path, reason }) => `${path}: ${reason}`)),
      cannotUndo: lines(plan.cannotUndo),
      droppedPrompts: lines(plan.droppedPrompts),
    };
  }

  async apply(id: string, prompt: string): Promise<Rewound> {
    const pending = this.pending.get(id);
    const again = 'Preview the rewind again.';
    if (!pending) throw new UserError('This preview has been used or has expired. Nothing was changed.', again);
    const { watched, plan, steps, force } = pending;
    this.pending.delete(id);
    const now = recordOf(watched);
    if (!force) assertIdle(now);
    if (now.steps.length !== steps)
      throw new UserError('The session has gone on since this preview. Nothing was changed.', again);
    const from = Date.now();
    const { step, restored, conflicts, resume, cwd, diff, proposals } = await plan.apply(prompt);
    remember(this.applied, id, { watched, from, to: Date.now() });
    const command = resume.length ? plain(`cd ${shellQuote(cwd)} && ${resume.map(shellQuote).join(' ')}`) : undefined;
    return { step, restored: lines(restored), conflicts: lines(conflicts), command, diff, proposals };
  }

  /** Only while that rewind is still our latest change: the button must not take back another. */
  undo(id: string): Undone {
    const applied = this.applied.get(id);
    const next = 'To see what would be undone, run in the project: stopdigging undo';
    if (!applied) throw new UserError('This rewind has been undone, or is not known here.', next);
    const { host, project } = applied.watched;
    const plan = planUndo(host, project);
    if (plan.record.at < applied.from || plan.record.at > applied.to)
      throw new UserError(`The latest change is now ${safeLine(plan.record.what)}. Nothing was changed.`, next);
    applyUndo(project, plan);
    this.applied.delete(id);
    return {
      restored: lines(plan.writes.map(({ path }) => path)),
      conflicts: lines(plan.conflicts.map(({ path }) => path)),
      proposals: plan.conflicts.some(({ proposal }) => proposal) ? join(plan.dir, 'conflicts') : undefined,
    };
  }
}
