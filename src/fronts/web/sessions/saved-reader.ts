import { statSync } from 'node:fs';
import { fingerprint } from '../../../base/text/hash.ts';
import { count } from '../../../base/text/plain.ts';
import type { KnownSecrets } from '../../../base/text/secrets.ts';
import type { Report } from '../../../events/finding.ts';
import type { Settings } from '../../../events/settings/settings.ts';
import type { OpenedSession } from '../../../watch/scan/read.ts';
import { Session } from '../../../watch/session.ts';
import { History } from './history.ts';
import { breathe } from './pace.ts';
import type { Reader, Status } from './reader.ts';
import { safeProblem } from './safe.ts';

export const savedKey = ({ file, session }: Pick<OpenedSession, 'file' | 'session'>): string =>
  fingerprint(`${file}\0${session}`);

/** Audits a saved session as `scan` does, a slice at a time, and keeps its steps. */
export class SavedReader implements Reader {
  readonly key: string;
  readonly history = new History();
  readonly modifiedAt: number;
  reading = true;
  revision = 0;
  private readonly saved: OpenedSession;
  private readonly audit: Session;
  private faults = 0;
  private problem?: string;
  private done?: Promise<void>;

  constructor(saved: OpenedSession, settings: Settings) {
    this.key = savedKey(saved);
    this.saved = saved;
    this.modifiedAt = statSync(saved.file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    this.audit = new Session({
      settings,
      session: saved.session,
      root: saved.project,
      saved: true,
      onMoment: this.history.add,
      onFault: () => this.faults++,
    });
  }

  get root(): string | undefined {
    return this.saved.project;
  }

  get secrets(): KnownSecrets {
    return this.audit.withholder.known;
  }

  catchUp(): Promise<void> {
    this.done ??= this.readAll();
    return this.done;
  }

  report(): Report {
    const report = this.audit.report({ agent: this.saved.agent });
    return { ...report, toolCalls: report.toolCalls - this.saved.gaps.impliedCalls };
  }

  status(): Status {
    const skipped = this.saved.gaps.skippedRecords + this.faults;
    return {
      standing: this.problem ? 'unreadable' : 'saved',
      line: this.problem,
      notices: skipped ? [`${count(skipped, 'record')} of the file could not be read, and the rest is shown.`] : [],
    };
  }

  private async readAll(): Promise<void> {
    try {
      for (const event of this.saved.events) {
        await this.audit.observe(event);
        this.history.afterEvent(event, this.audit.engine.state);
        this.revision++;
        await breathe();
      }
    } catch (error) {
      this.problem = `${this.saved.file} cannot be read: ${safeProblem(error)}`;
    }
    this.reading = false;
  }
}
