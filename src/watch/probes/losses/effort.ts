const MAX_QUESTIONS = 80;
const MAX_CPU_MS = 500;
/** After so many questions, it is cheaper to ask git about everything once. */
const FEW_QUESTIONS = 10;

/** The work that one call's look at the files has taken. It goes by work and not by the clock, which load would upset. */
export class Effort {
  /** What git has said, by the question. */
  readonly answers = new Map<string, string | undefined>();
  private limitedSince?: NodeJS.CpuUsage;

  /** For a command with many parts. One with few takes as long as the size of the project makes it. */
  limit(): void {
    this.limitedSince = process.cpuUsage();
  }

  get busy(): boolean {
    return this.answers.size > FEW_QUESTIONS;
  }

  get spent(): boolean {
    if (!this.limitedSince) return false;
    const { user, system } = process.cpuUsage(this.limitedSince);
    return this.answers.size > MAX_QUESTIONS || user + system > MAX_CPU_MS * 1000;
  }
}
