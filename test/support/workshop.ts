import { describe } from 'vitest';
import { fingerprint } from '../../src/base/text/hash.ts';
import type { CallEvent, ResultEvent } from '../../src/events/event.ts';
import type { DetectorName } from '../../src/events/finding.ts';
import type { Tool } from '../../src/events/tool.ts';
import { detectorTable, Story } from './story.ts';

/** A story that keeps its files, so that it can be told as a live session, with checkpoints, or as a saved one. */
export class Workshop extends Story {
  private readonly files = new Map<string, string>();
  private sideEffects: Record<string, string> = {};
  private readonly live: boolean;
  private fixes = 0;

  constructor(live: boolean) {
    super();
    this.live = live;
  }

  /** The next call also writes these files. */
  leaving(files: Record<string, string>) {
    this.sideEffects = files;
    return this;
  }
  /** An edit unlike any before it. */
  fix(path = 'src/cart.py') {
    return this.edit(path, `try ${this.fixes}`, `try ${++this.fixes}`);
  }
  /** A pytest run of four tests, of which these fail, each for its reason. */
  pytest(failures: Record<string, string> = {}, command = 'pytest', total = 4) {
    const lines = Object.entries(failures).map(([test, reason]) => `FAILED test_cart.py::${test} - ${reason}`);
    const summary = `${lines.length ? `${lines.length} failed, ` : ''}${total - lines.length} passed`;
    const output = [...lines, `===== ${summary} in 0.${this.events.length}s =====`].join('\n');
    return this.run(command, output, lines.length && !command.includes('|') ? 1 : 0);
  }

  override call(tool: Tool, result: Partial<ResultEvent> = {}) {
    const before = new Map(this.files);
    for (const edit of tool.kind === 'edit' && !result.status ? tool.edits : []) {
      if (edit.path === '.env') continue;
      if (edit.op === 'write') this.files.set(edit.path, edit.content);
      if (edit.op === 'replace') {
        if (!before.has(edit.path)) this.seed(edit.path, edit.old, before);
        this.files.set(edit.path, edit.new);
      }
    }
    for (const [path, text] of Object.entries(this.sideEffects)) this.files.set(path, text);
    this.sideEffects = {};
    super.call(tool, result);
    if (!this.live || (tool.kind !== 'edit' && tool.kind !== 'shell')) return this;
    const [call, end] = this.events.slice(-2) as [CallEvent, ResultEvent];
    const version = (text?: string) => (text === undefined ? null : { blob: fingerprint(text), mode: '100644' });
    call.checkpoint = this.checkpoint(before);
    end.checkpoint = this.checkpoint(this.files);
    end.changes = [...this.files]
      .filter(([path, text]) => before.get(path) !== text)
      .map(([path, text]) => ({ path, before: version(before.get(path)), after: version(text) }));
    return this;
  }

  /** A file that is edited was there all along, so it counts in a checkpoint only while it differs from that. */
  private readonly originals = new Map<string, string>();
  private seed(path: string, text: string, files: Map<string, string>) {
    this.originals.set(path, text);
    files.set(path, text);
  }
  private checkpoint(files: Map<string, string>) {
    const changed = [...files].filter(([path, text]) => this.originals.get(path) !== text);
    return { tree: fingerprint(JSON.stringify(changed.sort())) };
  }
}

export type Start = (prompt?: string) => Workshop;

export function liveAndSaved(tell: (start: Start) => void) {
  for (const live of [true, false]) {
    describe(live ? 'live' : 'saved', () =>
      tell((prompt = 'Fix the failing test') => new Workshop(live).prompt(prompt)),
    );
  }
}

/** A detector's table, which must hold live and saved alike. */
export function workshopTable(detector: DetectorName, table: (start: Start) => Parameters<typeof detectorTable>[1]) {
  liveAndSaved((start) => detectorTable(detector, table(start)));
}

/** "detector severity state" of each finding. */
export async function verdicts(session: Story) {
  return (await session.findings()).map(({ detector, severity, state }) => `${detector} ${severity} ${state}`);
}

export const RED = { test_total: 'assert 4 == 3' };
