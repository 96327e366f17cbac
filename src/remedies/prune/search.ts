import { sum } from 'simple-statistics';
import { type Check, culpritsOf, knotsAmong, longestFit, union, withDependants } from './candidates.ts';
import type { Effect } from './ledger.ts';
import { asListed, type Candidate, clustersOf, dropByHalves, lineageOf, partsOf, wholesOf } from './parts.ts';
import { type Answer, allowingForNoise, type Failure, MetricFailed, type Removal, type Sampler } from './sampler.ts';

/** The share of the budget that each stage leaves for those after it. */
const RESERVE = { screening: 0.25, retesting: 0.08, combining: 0.04 };
/** A set whose cost lies near the limit would use up the budget. */
const ROUNDS_PER_SET = 13;

export const VERDICTS = {
  gain: 'keep',
  /** Another change does the same job, and that other one is dropped. */
  spare: 'keep',
  simpler: 'keep',
  /** Without it the metric or the check fails. */
  needed: 'keep',
  /** One of several small gains that matter together. */
  share: 'keep',
  idle: 'drop',
  harm: 'drop',
  'breaks-check': 'drop',
  unclear: 'unsure',
  /** It seems idle, but taking it out with the others was not shown to be free. */
  unconfirmed: 'unsure',
  aside: 'unsure',
  tested: 'unsure',
  /** A change that is never dropped builds on it. */
  pinned: 'unsure',
  overfit: 'unsure',
  blind: 'unsure',
  /** It would be dropped, but the metric's output can be read in another way. */
  ambiguous: 'unsure',
  /** It is judged as its parts, or with the change that it is a part of. */
  unlisted: 'unsure',
} as const;

export type Why = keyof typeof VERDICTS;

/** `effect` is that of the whole `group`, the changes that were taken out together. */
export type Ruling = { why: Why; group: number[]; effect?: Effect; failure?: Failure };

export type Found = {
  rulings: Ruling[];
  removed: Removal;
  /** What the removed changes were worth together, from fresh runs. */
  confirmation?: Effect;
};

type Trial = Answer & { leads: number[]; group: number[] };

class Search {
  private tree: readonly Candidate[];
  private candidates: readonly Candidate[] = [];
  private readonly sampler: Sampler;
  private readonly check: Check;
  private readonly rulings: Ruling[];
  private removed: Removal = new Set();
  /** The best files seen. Idle changes are charged against these, so that small losses cannot add up. */
  private best: Removal = new Set();

  constructor(candidates: readonly Candidate[], sampler: Sampler, check: Check) {
    this.tree = candidates;
    this.sampler = sampler;
    this.check = check;
    this.rulings = candidates.map((_, index) => ({ why: 'unlisted', group: [index] }));
  }

  async run(): Promise<Found> {
    this.list(wholesOf(this.tree), []);
    await this.mendCheck();
    await this.settle(this.ruled('unclear'));
    await this.split();
    // An edit is shown as its hunks only where that cuts something.
    for (const [edit, ruling] of await this.split()) this.rejoin(edit, ruling);
    const confirmation = await this.confirm();
    return { rulings: this.rulings, removed: this.removed, confirmation };
  }

  /** From now on these changes are weighed in place of those. */
  private list(these: readonly number[], those: readonly number[]): void {
    for (const index of these) this.rulings[index] = { why: 'unclear', group: [index] };
    for (const index of those) this.rulings[index] = { why: 'unlisted', group: [index] };
    const listed = this.rulings.flatMap(({ why }, index) => (why === 'unlisted' ? [] : index));
    this.candidates = asListed(this.tree, new Set(listed));
    for (const index of these) {
      const group = this.groupOf([index]);
      const why = this.has([index], 'aside') ? 'aside' : this.has(group, 'aside') ? 'pinned' : 'unclear';
      this.rulings[index] = { why, group };
    }
  }

  private async settle(open: readonly number[]): Promise<void> {
    await this.sift(open.map(alone), RESERVE.screening);
    // What stays is tested again without what went, which also frees whatever only that needed.
    for (let before = -1; before < this.removed.size; ) {
      before = this.removed.size;
      await this.sift(this.ruled('gain', 'needed').map(alone), RESERVE.retesting);
      if (before < this.removed.size) continue;
      await this.sift(knotsAmong(this.candidates, this.ruled('needed')), RESERVE.retesting);
    }
  }

  /** Weighs the parts of each change that is kept. Returns those changes, with the rulings that they had. */
  private async split(): Promise<[number, Ruling][]> {
    const kept = [...this.rulings.entries()].filter(
      ([index, { why }]) => VERDICTS[why] === 'keep' && partsOf(this.tree, index).length > 0,
    );
    if (kept.length === 0) return [];
    const wholes = kept.map(([index]) => index);
    const parts = wholes.flatMap((index) => partsOf(this.tree, index));
    for (const whole of wholes) await this.leaveTestsToCheck(whole);
    this.list(parts, wholes);
    const open = (): number[] => parts.filter((index) => this.rulings[index]?.why === 'unclear');
    // What saves lines, or has a purpose of its own, must not go unseen among others.
    const plain = clustersOf(this.candidates, open())
      .filter((cluster) => this.growthOf(cluster) >= 0)
      .map((cluster) => cluster.filter((index) => !this.has(this.groupOf([index]), 'tested')))
      .filter((cluster) => cluster.length > 0);
    if (plain.length > 0) await dropByHalves(plain, (leads) => this.removeIfFree(leads));
    await this.settle(open());
    return kept;
  }

  /** A split change's tests stay. If the check fails without the rest of it, it runs them, and so guards each part. */
  private async leaveTestsToCheck(whole: number): Promise<void> {
    const isTested = (index: number): boolean =>
      this.tree[index]?.standing === 'tested' && lineageOf(this.tree, index).includes(whole);
    const parts = partsOf(this.tree, whole);
    const code = parts.filter((index) => this.tree[index]?.standing !== 'aside');
    if (!code.some(isTested) || code.length === parts.length || !(await this.check(union(this.removed, code)))) return;
    this.tree = this.tree.map((one, index) => (isTested(index) ? { ...one, standing: undefined } : one));
  }

  private async removeIfFree(leads: readonly number[]): Promise<boolean> {
    const group = this.groupOf(leads.filter((lead) => !this.removed.has(lead)));
    if (group.length === 0) return true;
    const answer = this.growthOf(group) < 0 ? undefined : await this.freedomOf(union(this.removed, group));
    if (!answer) return false;
    // The effect is that of all that has gone since the best files.
    const measured = [...union(this.removed, group)].filter((index) => !this.best.has(index));
    this.rule({ ...answer, leads: group, group: measured }, answer.outcome === 'harm' ? 'harm' : 'idle');
    this.removed = union(this.removed, group);
    if (answer.outcome === 'harm') this.best = this.removed;
    return true;
  }

  private rejoin(whole: number, ruling: Ruling): void {
    const parts = partsOf(this.tree, whole);
    if (parts.some((part) => this.removed.has(part))) return;
    this.list([whole], parts);
    this.rulings[whole] = ruling;
    for (const other of this.rulings)
      other.group = [
        ...new Set(other.group.map((index) => (lineageOf(this.tree, index).includes(whole) ? whole : index))),
      ];
  }

  private groupOf(leads: readonly number[]): number[] {
    return withDependants(this.candidates, leads, this.removed);
  }

  private has(group: readonly number[], standing: Candidate['standing']): boolean {
    return group.some((index) => this.candidates[index]?.standing === standing);
  }

  private growthOf(group: readonly number[]): number {
    return sum(group.map((index) => this.candidates[index]?.growth ?? 0));
  }

  private ruled(...whys: Why[]): number[] {
    return this.rulings.flatMap(({ why }, index) => (whys.includes(why) ? index : []));
  }

  private rule({ leads, group, effect, failure }: Trial, why: Why): void {
    for (const lead of leads) if (!this.removed.has(lead)) this.rulings[lead] = { why, group, effect, failure };
  }

  private remove(trial: Trial, why: Why): void {
    this.rule({ ...trial, leads: trial.group }, why);
    this.removed = union(this.removed, trial.group);
  }

  private async mendCheck(): Promise<void> {
    const failure = await this.check(this.removed);
    if (!failure) return;
    const culprits = await culpritsOf(this.candidates, this.check);
    if (!culprits) throw new MetricFailed(failure);
    this.remove({ leads: [], group: [...culprits], outcome: 'harm', failure }, 'breaks-check');
    this.best = this.removed;
  }

  /** Takes each set of changes out by itself, with what builds on it. */
  private async screen(sets: number[][], reserve: number): Promise<Trial[]> {
    const groups = sets.map((leads) => this.groupOf(leads));
    const questions = groups.map((group) => ({
      removal: union(this.removed, group),
      simplifies: this.growthOf(group) < 0,
    }));
    const answers = await this.sampler.compare(this.removed, questions, { reserve });
    return answers.map((answer, at) => ({ ...answer, leads: sets[at] ?? [], group: groups[at] ?? [] }));
  }

  /** Rules on a trial, and says whether its changes may go. */
  private mayGo(trial: Trial): boolean {
    const { outcome, effect, failure, leads, group } = trial;
    const earlier = this.rulings[leads[0] ?? 0]?.why;
    let why: Why | undefined = 'unconfirmed';
    if (failure) why = 'needed';
    else if (outcome === 'gain') why = 'gain';
    // If the budget ran out during a second test, the first test's verdict stands.
    else if (outcome === 'unclear')
      why = !effect || (earlier === 'gain' && effect.estimate > 0) ? undefined : 'unclear';
    else if (outcome === 'idle' && this.growthOf(group) < 0) why = 'simpler';
    else if (this.has(group, 'tested')) why = this.has(leads, 'tested') ? 'tested' : 'pinned';
    // Changes that depend on each other keep their own verdicts, unless they are dropped together.
    if (why && leads.length === 1) this.rule(trial, why);
    return why === 'unconfirmed';
  }

  private async sift(sets: number[][], reserve: number): Promise<void> {
    const trials = (await this.screen(sets, reserve)).filter((trial) => this.mayGo(trial));
    const size = this.removed.size;
    const isOpen = ({ leads }: Trial): boolean => leads.every((lead) => !this.removed.has(lead));
    const idle: Trial[] = [];
    for (const first of trials.sort((a, b) => this.order(a, b))) {
      if (!isOpen(first)) continue;
      // Two changes may harm only together, and a harm may have hidden the gain of what it builds on.
      const isStale =
        this.removed.size > size && (first.outcome === 'harm' || first.group.some((index) => this.removed.has(index)));
      const [trial = first] = isStale ? await this.screen([first.leads], reserve) : [];
      if (isStale && !this.mayGo(trial)) continue;
      if (trial.outcome === 'idle') idle.push(trial);
      else if (await this.passesCheck(trial, [])) {
        this.remove(trial, 'harm');
        this.best = this.removed;
      }
    }
    await this.removeIdle(await this.allowedByCheck(idle.filter(isOpen)));
  }

  /** The least useful first. Among equals the longest goes first, then the latest. */
  private order(a: Trial, b: Trial): number {
    return (
      (a.effect?.estimate ?? 0) - (b.effect?.estimate ?? 0) ||
      this.growthOf(b.group) - this.growthOf(a.group) ||
      (b.leads[0] ?? 0) - (a.leads[0] ?? 0)
    );
  }

  private without(trials: readonly Trial[]): Removal {
    return union(this.removed, ...trials.map(({ group }) => group));
  }

  private async passesCheck(trial: Trial, others: Trial[]): Promise<boolean> {
    const failure = await this.check(this.without([...others, trial]));
    if (failure && trial.leads.length === 1) this.rule({ ...trial, failure }, 'needed');
    return !failure;
  }

  private async allowedByCheck(trials: Trial[]): Promise<Trial[]> {
    const allowed: Trial[] = [];
    for (const queue = [...trials]; queue.length > 0; ) {
      const fit = await longestFit(queue, async (first) => !(await this.check(this.without([...allowed, ...first]))));
      allowed.push(...queue.splice(0, fit));
      const next = queue.shift();
      if (next) await this.passesCheck(next, allowed);
    }
    return allowed;
  }

  /** The evidence that these changes can all go at no loss, if they can. */
  private async freedomOf(removal: Removal): Promise<Answer | undefined> {
    if (await this.check(removal)) return undefined;
    const [answer] = await this.sampler.compare(this.best, [{ removal }], {
      maxRounds: ROUNDS_PER_SET,
      reserve: RESERVE.combining,
    });
    return answer?.outcome === 'idle' || answer?.outcome === 'harm' ? answer : undefined;
  }

  /** Changes that are idle one by one need not be idle together. */
  private async removeIdle(queue: Trial[]): Promise<void> {
    const isFree = async (first: Trial[]): Promise<boolean> => Boolean(await this.freedomOf(this.without(first)));
    while (queue.length > 0) {
      const going = queue.splice(0, await longestFit(queue, isFree));
      // Small groups first, so that each change is recorded with the closest measure of its own effect.
      for (const trial of going.sort((a, b) => a.group.length - b.group.length)) this.remove(trial, 'idle');
      const next = queue.shift();
      if (!next || !(await this.passesCheck(next, []))) continue;
      const [again = next] = await this.screen([next.leads], RESERVE.combining);
      if (again.failure || again.outcome === 'gain') this.rule(again, again.failure ? 'needed' : 'spare');
      else {
        for (const trial of [next, ...queue]) if ((trial.effect?.low ?? 0) > 0) this.rule(trial, 'share');
        return;
      }
    }
  }

  /** The sets above were chosen for looking good, so the last one is measured anew. */
  private async confirm(): Promise<Effect | undefined> {
    const [start, end] = [new Set(this.ruled('breaks-check')), this.removed];
    const [answer] = await this.sampler.compare(start, [{ removal: end }], { fresh: true, maxRounds: ROUNDS_PER_SET });
    if (start.size === end.size) return undefined;
    const { effect, failure } = answer ?? {};
    if (effect && !failure && (effect.estimate <= 0 || effect.estimate < this.sampler.minEffect)) return effect;
    for (const ruling of this.rulings) if (ruling.why === 'idle' || ruling.why === 'harm') ruling.why = 'unconfirmed';
    this.removed = start;
    return undefined;
  }
}

const alone = (index: number): number[] => [index];

/** Finds a smallest set of changes that keeps the gain and passes the check. It does no I/O of its own. */
export function search(
  candidates: readonly Candidate[],
  sampler: Sampler,
  check: Check = async () => undefined,
): Promise<Found> {
  return allowingForNoise(() => new Search(candidates, sampler, check).run());
}
