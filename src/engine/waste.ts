// What went into digging, for every front alike.
import { type Finding, isAlarm, SEVERITY_RANK, type Spent } from '../events/finding.ts';

const MEASURES = ['calls', 'tokens', 'ms'] as const;

export type Amount = Record<(typeof MEASURES)[number], number>;

/** As much of a finding as its cost depends on. */
export type Costed = Pick<Finding, 'severity' | 'state' | 'spent'>;

const amountBy = (measure: (name: keyof Amount) => number): Amount => ({
  calls: measure('calls'),
  tokens: measure('tokens'),
  ms: measure('ms'),
});

export const sum = (parts: Partial<Amount>[]): Amount =>
  amountBy((name) => parts.reduce((all, part) => all + (part[name] ?? 0), 0));

/** What the user has called intended is no waste. */
export const isTrouble = (finding: Costed): boolean => isAlarm(finding) && finding.state !== 'allowed';

function covered(stretches: Spent[], name: keyof Amount): number {
  let [total, end] = [0, 0];
  for (const { before, [name]: length = 0 } of stretches.toSorted((a, b) => a.before[name] - b.before[name])) {
    total += Math.max(0, before[name] + length - Math.max(end, before[name]));
    end = Math.max(end, before[name] + length);
  }
  return total;
}

/** Of one session's findings, from each onset to its last sighting. Where they overlap, that counts once. */
export function wasteOf(findings: readonly Costed[]): Amount {
  const stretches = findings.filter(isTrouble).flatMap(({ spent }) => spent ?? []);
  return amountBy((name) => covered(stretches, name));
}

/** By the calls that went into digging, then by the gravest finding, then the latest first. */
export function worstFirst<Item extends { findings: readonly Costed[] }>(
  sessions: Item[],
  endOf: (session: Item) => number,
): Item[] {
  return sessions
    .map((session) => ({
      session,
      rank: session.findings.reduce((rank, one) => Math.max(rank, isTrouble(one) ? SEVERITY_RANK[one.severity] : 0), 0),
      calls: wasteOf(session.findings).calls,
      ended: endOf(session),
    }))
    .sort((a, b) => b.calls - a.calls || b.rank - a.rank || b.ended - a.ended)
    .map(({ session }) => session);
}

export type Cause = Amount & { detector: Finding['detector']; sessions: number };

/** Each detector's part in these sessions, the commonest first. Causes overlap, so they do not add up to the whole. */
export function causesOf(sessions: (Costed & Pick<Finding, 'detector'>)[][]): Cause[] {
  const troubles = sessions.map((findings) => findings.filter(isTrouble));
  return [...new Set(troubles.flat().map(({ detector }) => detector))]
    .map((detector) => {
      const own = troubles.map((all) => all.filter((one) => one.detector === detector)).filter(({ length }) => length);
      return { detector, sessions: own.length, ...sum(own.map(wasteOf)) };
    })
    .sort((a, b) => b.sessions - a.sessions || b.calls - a.calls);
}
