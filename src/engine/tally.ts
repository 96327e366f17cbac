import { oneLine } from '../base/text/plain.ts';
import { redact } from '../base/text/secrets.ts';
import type { Event } from '../events/event.ts';
import type { Finding, Report } from '../events/finding.ts';
import type { Receipt } from '../events/receipt.ts';
import type { Engine } from './engine.ts';

/** The running totals that a report needs and a hook does not, which is why they are not in the engine's state. */
export class Tally {
  /** Calls and tokens used before each step; step 1 is at index 0. */
  private readonly before: { calls: number; tokens: number }[] = [];
  /** By the step of the turn's latest prompt. */
  private readonly receipts = new Map<number, Receipt>();

  private title?: string;
  private first?: number;
  private last?: number;
  private readonly engine: Engine;

  constructor(engine: Engine) {
    this.engine = engine;
  }

  fold(event: Event): Finding[] {
    const { steps, toolCalls, tokens } = this.engine.state;
    const found = this.engine.fold(event);
    if (this.engine.state.steps > steps) this.before.push({ calls: toolCalls, tokens });
    if (event.type === 'prompt') this.title ??= oneLine(redact(event.text.slice(0, 2000)));
    if (event.type === 'turn-end' && !event.lane) this.noteEnding();
    if (event.at && Math.abs(event.at) < 8.64e15) {
      this.first = Math.min(this.first ?? event.at, event.at);
      this.last = Math.max(this.last ?? event.at, event.at);
    }
    return found;
  }

  report(about: Pick<Report, 'agent' | 'session' | 'file' | 'project'>): Report {
    const { steps, toolCalls, tokens } = this.engine.state;
    return {
      ...about,
      toolCalls,
      findings: this.engine.findings.map((finding) => ({ ...finding, spent: this.spentOn(finding) })),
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

  private spentOn({ onset = 1, lastStep = onset }: Finding): Finding['spent'] {
    const { toolCalls, tokens } = this.engine.state;
    const from = this.before[onset - 1] ?? { calls: 0, tokens: 0 };
    const to = this.before[lastStep] ?? { calls: toolCalls, tokens };
    return { calls: to.calls - from.calls, tokens: to.tokens - from.tokens || undefined };
  }
}
