import type { Event } from '../events/event.ts';
import type { Finding, Report } from '../events/finding.ts';
import type { Receipt } from '../events/receipt.ts';
import { titleOf } from '../evidence/title.ts';
import type { Engine } from './engine.ts';
import type { Amount } from './waste.ts';

/** After longer than this, whoever was waiting has turned to something else. */
const LONGEST_PAUSE_MS = 10 * 60_000;

/** A guard words a finding before its call runs. */
const asDone = (text: string): string =>
  text
    .replace(/^This would /, 'The agent went ahead to ')
    .replace(/^It would also /, 'It also went ahead to ')
    .replace(/, this would make /, ', that makes ')
    .replace(/: would be deleted,/, ': deleted,');

/** The running totals that a report needs and a hook does not, which is why they are not in the engine's state. */
export class Tally {
  /** What had been used before each step; step 1 is at index 0. */
  private readonly before: Amount[] = [];
  /** The steps whose calls ran. */
  private readonly ran = new Set<number>();
  /** By the step of the turn's latest prompt. */
  private readonly receipts = new Map<number, Receipt>();

  private title?: string;
  private first?: number;
  private last?: number;
  private ms = 0;
  private readonly engine: Engine;

  constructor(engine: Engine) {
    this.engine = engine;
  }

  fold(event: Event): Finding[] {
    const { steps, toolCalls, tokens } = this.engine.state;
    if (event.at && Math.abs(event.at) < 8.64e15) {
      if (event.type !== 'allow')
        this.ms += Math.min(LONGEST_PAUSE_MS, Math.max(0, event.at - (this.last ?? event.at)));
      this.first = Math.min(this.first ?? event.at, event.at);
      this.last = Math.max(this.last ?? event.at, event.at);
    }
    const answered = event.type === 'result' && ['ok', 'failed', 'running'].includes(event.status);
    const open = answered ? this.engine.openCall(event.id) : undefined;
    if (open) this.ran.add(open.step);
    const found = this.engine.fold(event);
    if (this.engine.state.steps > steps) this.before.push({ calls: toolCalls, tokens, ms: this.ms });
    if (event.type === 'prompt') this.title ??= titleOf(event.text);
    if (event.type === 'turn-end' && !event.lane) this.noteEnding();
    return found;
  }

  report(about: Pick<Report, 'agent' | 'session' | 'file' | 'project'>): Report {
    const { steps, toolCalls, tokens } = this.engine.state;
    return {
      ...about,
      toolCalls,
      findings: this.engine.findings.map((finding) => ({ ...this.inHindsight(finding), spent: this.spentOn(finding) })),
      turns: this.receipts.size,
      receipts: [...this.receipts.values()].filter(({ facts }) => facts.length > 0),
      title: this.title,
      steps,
      tokens: tokens || undefined,
      startedAt: this.first ? new Date(this.first).toISOString() : undefined,
      endedAt: this.last ? new Date(this.last).toISOString() : undefined,
    };
  }

  /** A turn that ends twice keeps its last receipt. */
  private noteEnding(): void {
    const { steps, record } = this.engine.state;
    this.receipts.set(record.promptAt, { step: steps, facts: this.engine.receipt });
  }

  private inHindsight(finding: Finding): Finding {
    if (!this.ran.has(finding.lastStep ?? 0)) return finding;
    return { ...finding, message: asDone(finding.message), evidence: finding.evidence.map(asDone) };
  }

  private spentOn({ onset = 1, lastStep = onset }: Finding): Finding['spent'] {
    const { toolCalls: calls, tokens } = this.engine.state;
    const before = this.before[onset - 1] ?? { calls: 0, tokens: 0, ms: 0 };
    const to = this.before[lastStep] ?? { calls, tokens, ms: this.ms };
    return {
      calls: to.calls - before.calls,
      tokens: to.tokens - before.tokens || undefined,
      ms: to.ms - before.ms || undefined,
      before,
    };
  }
}
