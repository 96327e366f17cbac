import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { listIfExists } from '../../base/system/files.ts';
import { appendLines, readLines } from '../../base/system/lines.ts';
import type { Project } from '../../base/system/project.ts';
import { canKeepState } from '../../base/system/state-access.ts';
import type { JsonObject } from '../../base/text/json.ts';

/** Version 1 kept each score without its unit or notation. Those runs are made again. */
const VERSION = 2;
const RESUMABLE_MS = 24 * 3600_000;
const APPLICABLE_MS = 3600_000;

/**
 * Every run of one search, written as it ends. The search is deterministic given its results, so replaying them
 * takes it to where it was interrupted, or to the very verdicts that a preview showed.
 */
export class RunLog {
  /** How many results came from the log. */
  replayed = 0;
  readonly wasFinished: boolean = false;
  /** Absent where the state cannot be written. Nothing is replayed then. */
  private readonly path?: string;
  private readonly pending: JsonObject[] = [];
  /** The results that this process has used, and those of them that it may be asked for again. */
  private readonly used: JsonObject[] = [];
  private again: JsonObject[] = [];

  /** `name` stands for the files and the options. A finished search is replayed only to apply it. */
  constructor(project: Project, name: string, isApplying: boolean) {
    if (!canKeepState(project)) return;
    const folder = join(project.stateDir, 'measurements');
    const ageOf = (path: string): number => Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    for (const path of listIfExists(folder).map((entry) => join(folder, entry)))
      if (ageOf(path) > RESUMABLE_MS) rmSync(path, { force: true });
    this.path = join(folder, `${name}.jsonl`);
    const records = readLines(this.path).records.filter(({ version }) => version === VERSION);
    const isFinished = records.some(({ finished }) => finished);
    const isUsable = !isFinished || (isApplying && ageOf(this.path) < APPLICABLE_MS);
    this.wasFinished = isFinished && isUsable;
    this.pending = isUsable ? records.filter((record) => 'result' in record) : [];
    if (!isUsable) this.discard();
  }

  async once<Result extends object | number | boolean | null>(
    key: string,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const take = (records: JsonObject[]): JsonObject | undefined => {
      const at = records.findIndex((record) => record.key === key);
      return at < 0 ? undefined : records.splice(at, 1)[0];
    };
    const repeated = take(this.again);
    if (repeated) return repeated.result as Result;
    let record = take(this.pending);
    if (record) this.replayed++;
    else {
      record = { version: VERSION, key, result: await work() };
      if (this.path) appendLines(this.path, [record]);
    }
    this.used.push(record);
    return record.result as Result;
  }

  /** For a search that starts again: it gets the same results, with no new runs. */
  restart(): void {
    this.again = [...this.used];
  }

  finish(): void {
    if (this.path && !this.wasFinished) appendLines(this.path, [{ version: VERSION, finished: true }]);
  }

  discard(): void {
    if (this.path) rmSync(this.path, { force: true });
  }
}
