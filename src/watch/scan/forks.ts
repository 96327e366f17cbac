import { isUniqueId } from '../../agents/saved/format.ts';
import { fingerprint } from '../../base/text/hash.ts';
import type { Event } from '../../events/event.ts';
import type { Finding } from '../../events/finding.ts';
import type { SavedReport } from './audit.ts';

/** A session's calls: a mark that a copy of the call has too, its step, and the tokens used up to the next call. */
export type CallMarks = { marks: string[]; steps: number[]; tokens: number[] };

export type Audited = { report: SavedReport; trail?: CallMarks };

/** Returns the listener that fills the trail. */
export function follow(trail: CallMarks): (event: Event, step: number) => void {
  /** For each lane, its latest call, or the tokens that came before its first. */
  const lanes = new Map<string | undefined, { last?: number; early: number }>();
  return (event, step) => {
    const lane = lanes.get(event.lane) ?? { early: 0 };
    lanes.set(event.lane, lane);
    if (event.type === 'usage') {
      const tokens = event.input + event.output + event.cached;
      if (lane.last === undefined) lane.early += tokens;
      else trail.tokens[lane.last] = (trail.tokens[lane.last] ?? 0) + tokens;
    } else if (event.type === 'call' && (event.at || isUniqueId(event.id))) {
      const { id, at, tool } = event;
      trail.marks.push(fingerprint(isUniqueId(id) ? id : `${id} ${at} ${JSON.stringify(tool).slice(0, 500)}`));
      trail.steps.push(step);
      lanes.set(event.lane, { last: trail.tokens.push(lane.early) - 1, early: 0 });
    }
  };
}

/**
 * Marks what each session has in common with one that ended before it, so that totals can count it once.
 * Returns the reports in the order given, and the findings that only repeat the earlier session's.
 */
export function markForks(audited: Audited[]): { reports: SavedReport[]; repeated: Set<Finding> } {
  const tokensByMark = new Map<string, number>();
  const known = new Set<string>();
  const repeated = new Set<Finding>();
  const copies = audited.map(({ report, trail }) => ({ report: { ...report }, trail }));
  const ended = ({ report }: Audited): number => Date.parse(report.endedAt ?? '') || 0;
  for (const { report, trail } of copies.toSorted((a, b) => ended(a) - ended(b))) {
    if (!trail) continue;
    const inherited = { steps: 0, toolCalls: 0, tokens: 0 };
    for (const [index, mark] of trail.marks.entries()) {
      const [earlier, tokens = 0] = [tokensByMark.get(mark), trail.tokens[index]];
      tokensByMark.set(mark, Math.max(earlier ?? 0, tokens));
      if (earlier === undefined) continue;
      inherited.steps = trail.steps[index] ?? 0;
      inherited.toolCalls++;
      inherited.tokens += Math.min(earlier, tokens);
    }
    if (inherited.toolCalls > 0) report.inherited = inherited;
    for (const finding of report.findings) {
      const mark =
        trail.marks[
          Math.max(
            0,
            trail.steps.findLastIndex((step) => step <= (finding.lastStep ?? 0)),
          )
        ];
      const key = `${mark} ${finding.detector} ${finding.message}`;
      if (report.inherited && known.has(key)) repeated.add(finding);
      known.add(key);
    }
  }
  return { reports: copies.map(({ report }) => report), repeated };
}
