import type { EngineState } from '../../../engine/engine.ts';
import type { Attempt, FaultReport } from '../../../engine/facts/faults/fault.ts';
import { handlingOf } from '../../../engine/policy/handling.ts';
import type { FaultStory, Round } from '../model.ts';
import { isShown } from '../parts/findings.ts';
import { safeLine } from './safe.ts';

/** By step. An attempt is under the step of the report or request that it answers. */
type Followed = { reports: Map<number, FaultReport>; attempts: Map<number, Attempt> };

function safeAttempt({ step, files, cause, triedBy, checkedBy }: Attempt): Round['attempt'] {
  const line = (text?: string): string | undefined => text && safeLine(text, 400);
  return {
    step,
    files: files.map((path) => safeLine(path)),
    cause: line(cause),
    triedBy: line(triedBy),
    checkedBy: line(checkedBy),
  };
}

/** Every round of each fault. The engine, whose facts these are, keeps only the first and the latest few. */
export class FaultRounds {
  private readonly faults = new Map<number, Followed>();

  /** To be called after each event. */
  follow({ faults }: EngineState): void {
    for (const { askedAt, reports, outlived, attempt } of faults.recent) {
      const followed: Followed = this.faults.get(askedAt) ?? { reports: new Map(), attempts: new Map() };
      this.faults.set(askedAt, followed);
      for (const report of reports) followed.reports.set(report.step, report);
      for (const one of attempt ? [...outlived, attempt] : outlived) {
        const answered = [...followed.reports.keys()].findLast((step) => step <= one.step) ?? askedAt;
        // A prompt may turn out to be a report only after the agent has begun on it.
        for (const [step, other] of followed.attempts) if (other === one) followed.attempts.delete(step);
        followed.attempts.set(answered, one);
      }
    }
  }

  /** Those that a finding is about. `promptAt` gives the words of a request that was no report. */
  stories({ cases }: EngineState, promptAt: (step: number) => string): FaultStory[] {
    const about = cases.list.filter(({ finding }) => handlingOf(finding).followsFault && isShown(finding));
    return [...this.faults].flatMap(([askedAt, { reports, attempts }]) => {
      const findings = about.filter(({ key }) => key === String(askedAt)).map(({ finding }) => finding.id);
      if (findings.length === 0) return [];
      const steps = [...new Set([...reports.keys(), ...attempts.keys()])].sort((a, b) => a - b);
      const rounds = steps.map((step): Round => {
        const [report, attempt] = [reports.get(step), attempts.get(step)];
        const said = safeLine(report?.symptom ?? promptAt(step), 300);
        return { step, by: report?.by ?? 'request', said, attempt: attempt && safeAttempt(attempt) };
      });
      return { findings, rounds };
    });
  }
}
