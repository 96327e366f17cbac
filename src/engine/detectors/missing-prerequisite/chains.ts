import { fingerprint } from '../../../base/text/hash.ts';
import { listed, oneLine } from '../../../base/text/plain.ts';
import type { Outcome } from '../../../events/outcome.ts';
import { isCompilerError } from '../../../evidence/results/errors.ts';
import { isTestFile } from '../../../evidence/tests/paths.ts';
import { commandId, commandOf, failureOf, keepRecent } from '../../facts/runs.ts';
import type { ResultMoment } from '../detector.ts';

const FORGET_AFTER_CALLS = 40;
const MAX = { chains: 4, faults: 24, places: 12, trail: 8, repairs: 6 };

/** A check that has not passed, and the faults that were met one behind another since it first failed. */
export type Chain = {
  id: string;
  command: string;
  onset: number;
  /** The lane's call count when the check itself last ran. */
  ranAt: number;
  failing: number;
  passing: number;
  faults: string[];
  /** Repairs that uncovered a new fault, and how many of them were made somewhere new. */
  links: number;
  moves: number;
  places: string[];
  trail: string[];
  /** Another check has passed meanwhile, so other checks' failures say nothing of this one until it is run again. */
  overtaken?: boolean;
};

export type Chains = { open: Chain[]; repairs: string[] };

/** A wrong value that changes is still the same fault. */
const faultOf = ({ failures: [first] }: Outcome): string =>
  fingerprint(`${first?.test}\0${first?.reason.slice(0, 300).replace(/-?\d[\d.]*/g, '0')}`).slice(-6);

const SCRATCH = /(?:^|\/)(?:tmp\/|(?:repro|debug|scratch|check_|verify_)[^/]*$)/i;

/** Work on a test or a throwaway script builds the check; it repairs nothing. */
export function noteRepairs(chains: Chains, places: string[]): void {
  for (const place of places.slice(0, MAX.repairs)) {
    if (!isTestFile(place) && !SCRATCH.test(place)) keepRecent(chains.repairs, oneLine(place, 80), MAX.repairs);
  }
}

/** Returns the chains that the pass ends. */
export function notePass(chains: Chains, { call }: ResultMoment): Chain[] {
  const id = commandId(call);
  const ended = chains.open.filter((chain) => chain.id === id);
  chains.open = chains.open.filter((chain) => chain.id !== id);
  if (ended.length || call.shell?.effect === 'checks' || call.shell?.runsTests)
    for (const chain of chains.open) chain.overtaken = true;
  return ended;
}

/** Returns the chains that this failure lengthens, oldest first, and those that it shows to be getting somewhere. */
export function noteFailure(
  chains: Chains,
  outcome: Outcome,
  { call, step }: ResultMoment,
  calls: number,
): { longer: Chain[]; ended: Chain[] } {
  const [id, fault, repairs] = [commandId(call), faultOf(outcome), chains.repairs];
  const now = { failing: outcome.counts?.failed ?? outcome.failures.length, passing: outcome.counts?.passed ?? 0 };
  const isBetter = (chain: Chain): boolean =>
    chain.id === id && (now.failing < chain.failing || now.passing > chain.passing);
  const ended = chains.open.filter((chain) => isBetter(chain) || calls - chain.ranAt > FORGET_AFTER_CALLS);
  chains.open = chains.open.filter((chain) => !ended.includes(chain));
  chains.repairs = [];

  const line = `Step ${step}: ${commandOf(call)}: ${oneLine(failureOf(outcome), 120)}`;
  const longer = chains.open.filter((chain) => {
    if (chain.id === id) Object.assign(chain, now, { ranAt: calls, overtaken: false });
    if (chain.overtaken || chain.faults.includes(fault)) return false;
    keepRecent(chain.faults, fault, MAX.faults);
    // Compiler errors add no link: mending the callers of a changed function one by one is ordinary work.
    if (repairs.length === 0 || outcome.failures.slice(0, 1).some(isCompilerError)) return false;
    chain.links++;
    if (repairs.some((place) => !chain.places.includes(place))) chain.moves++;
    for (const place of repairs) keepRecent(chain.places, place, MAX.places);
    if (chain.trail.push(`${line} (after ${listed(repairs, 2)})`) > MAX.trail) chain.trail.splice(1, 1);
    return true;
  });
  if (!chains.open.some((chain) => chain.id === id)) {
    const start = { id, command: commandOf(call), onset: step, ranAt: calls, ...now };
    // When there are too many chains, drop the second oldest: the oldest is likely the task itself.
    if (chains.open.push({ ...start, faults: [fault], links: 0, moves: 0, places: [], trail: [line] }) > MAX.chains)
      chains.open.splice(1, 1);
  }
  return { longer, ended };
}
