import { statSync } from 'node:fs';
import { fingerprint } from '../../../base/text/hash.ts';
import { count } from '../../../base/text/plain.ts';
import { advise } from '../../../engine/policy/advice.ts';
import type { Report } from '../../../events/finding.ts';
import { Store } from '../../../store/checkpoints/store.ts';
import type { JournalFile } from '../../../store/journal/journal.ts';
import type { Workspace } from '../../../store/settings/load.ts';
import { isPaused } from '../../../watch/pause.ts';
import { Replay } from '../../../watch/replay.ts';
import { History, lineCount } from './history.ts';
import { breathe, Chore } from './pace.ts';
import type { Reader, Status } from './reader.ts';
import { safeProblem } from './safe.ts';
import { standingOf } from './standing.ts';

const STEPS_PER_GIT_CALL = 40;

export const journalKey = (path: string): string => fingerprint(path);

/** A watched session for the page, kept up with its journal. */
export class JournalReader implements Reader {
  readonly key: string;
  readonly history = new History();
  readonly watched: Workspace & { journal: string };
  reading = true;
  revision = 0;
  modifiedAt: number;
  private readonly replay: Replay;
  private readonly unmeasured: number[] = [];
  private readonly blobLines = new Map<string, number>();
  private problem?: string;
  private readonly read = new Chore(() => this.readOn(), 0);
  private readonly measuring = new Chore(() => this.measureOn(), 0);

  constructor(where: Workspace, file: JournalFile) {
    this.key = journalKey(file.path);
    this.watched = { ...where, journal: file.path };
    this.modifiedAt = file.modifiedAt;
    this.replay = new Replay(file, {
      root: where.project.root,
      settings: where.settings,
      onMoment: (moment) => {
        this.history.add(moment);
        if (moment.type === 'result' && moment.event.changes?.length) this.unmeasured.push(moment.step);
      },
    });
  }

  get root(): string {
    return this.replay.header.root;
  }

  get offset(): number {
    return this.replay.offset;
  }

  catchUp(): Promise<void> {
    return this.read.run();
  }

  /** Counts the lines that each step added from its checkpoints, which only the session's own page needs. */
  measure(): Promise<void> {
    return this.measuring.run();
  }

  report(): Report {
    return { ...this.replay.report(), file: undefined };
  }

  status({ findings }: Report): Status {
    if (this.problem) return { standing: 'unreadable', line: this.problem, notices: [] };
    const { header, records, damaged, session } = this.replay;
    const { state } = session.engine;
    return {
      ...standingOf({ header, records, state }),
      advice: advise({ session: header.session, steps: state.steps, mistakes: state.mistakes, findings }),
      parent: header.parent?.session,
      notices: [
        damaged ? `${count(damaged, 'record')} of the journal could not be read, and the rest is shown.` : [],
        isPaused(this.watched.project) ? 'Watching is paused in this project. To go on, run: stopdigging resume' : [],
      ].flat(),
    };
  }

  private async readOn(): Promise<void> {
    const { history, replay } = this;
    try {
      this.modifiedAt = statSync(this.watched.journal).mtimeMs;
      for (const record of replay.readOn()) {
        this.revision++;
        history.afterEvent(record, replay.session.engine.state);
        await breathe();
      }
      this.problem = undefined;
    } catch (error) {
      this.problem = safeProblem(error);
    }
    this.reading = false;
  }

  private async measureOn(): Promise<void> {
    const { history, blobLines, watched } = this;
    const store = new Store(watched.host, watched.project);
    const changesAt = (step: number) => history.steps[step - 1]?.result?.changes ?? [];
    while (this.unmeasured.length) {
      await breathe();
      const steps = this.unmeasured.splice(0, STEPS_PER_GIT_CALL);
      try {
        const blobs = steps.flatMap(changesAt).flatMap(({ before, after }) => [before?.blob, after?.blob]);
        const unknown = blobs.filter((blob): blob is string => blob !== undefined && !blobLines.has(blob));
        for (const [blob, bytes] of store.readBlobs(unknown))
          blobLines.set(blob, bytes.subarray(0, 8000).includes(0) ? 0 : lineCount(bytes.toString('latin1')));
        const lines = (blob?: string): number => (blob ? (blobLines.get(blob) ?? Number.NaN) : 0);
        for (const step of steps) {
          const net = changesAt(step).reduce(
            (sum, { before, after }) => sum + lines(after?.blob) - lines(before?.blob),
            0,
          );
          if (!Number.isNaN(net)) history.growth[step - 1] = net;
        }
        this.revision++;
      } catch {
        // The checkpoints have expired, so the estimate from the edits stays.
      }
    }
  }
}
