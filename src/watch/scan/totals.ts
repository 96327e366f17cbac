import { type Finding, isAlarm, type Report, SEVERITY_RANK } from '../../events/finding.ts';
import type { SavedReport } from './audit.ts';

export type Spent = { calls: number; tokens: number };

/** What went into digging. Findings that overlap count once, as the largest of them. */
export function spentOn(findings: Finding[]): Spent {
  const stretches: (Spent & { end: number })[] = [];
  for (const { onset = 0, lastStep = onset, spent } of findings
    .filter(isAlarm)
    .sort((a, b) => (a.onset ?? 0) - (b.onset ?? 0))) {
    if (onset > (stretches.at(-1)?.end ?? -1)) stretches.push({ calls: 0, tokens: 0, end: 0 });
    const stretch = stretches.at(-1);
    if (!stretch) continue;
    stretch.end = Math.max(stretch.end, lastStep);
    stretch.calls = Math.max(stretch.calls, spent?.calls ?? 0);
    stretch.tokens = Math.max(stretch.tokens, spent?.tokens ?? 0);
  }
  return sum(stretches);
}

export const sum = (parts: Spent[]): Spent =>
  parts.reduce((all, { calls, tokens }) => ({ calls: all.calls + calls, tokens: all.tokens + tokens }), {
    calls: 0,
    tokens: 0,
  });

/** A session's own calls and tokens: a fork's shared past is left to the session that it came from. */
export const ownSize = ({ toolCalls, tokens = 0, inherited }: SavedReport): Spent => ({
  calls: toolCalls - (inherited?.toolCalls ?? 0),
  tokens: tokens - (inherited?.tokens ?? 0),
});

/** By the gravest finding, then by the calls that went into digging, then the latest first. */
export function worstFirst<Item extends Report>(reports: Item[]): Item[] {
  return reports
    .map((report) => ({
      report,
      rank: report.findings.reduce((rank, { severity }) => Math.max(rank, SEVERITY_RANK[severity]), -1),
      calls: spentOn(report.findings).calls,
      ended: Date.parse(report.endedAt ?? '') || 0,
    }))
    .sort((a, b) => b.rank - a.rank || b.calls - a.calls || b.ended - a.ended)
    .map(({ report }) => report);
}
