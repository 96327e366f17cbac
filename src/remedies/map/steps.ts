// The steps that a function takes: the calls in it that set work going, in the order in which they run.

import { groupBy } from '../../base/text/collections.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import { type Occasion, occasionsIn } from '../../evidence/code/occasion.ts';
import { isConstructor, linesIn, linesOf, nameOf } from '../../evidence/code/symbols.ts';
import type { Survey } from '../../watch/map/survey.ts';
import { type Call, type Calls, heaviest, walk } from './calls.ts';

const MAX_STAGES = 16;
/** A step that holds this share of the code is taken apart, while there is room. */
const OPEN_SHARE = 1 / 3;
/** A step has at least this share of the code, or this many lines. */
const LEAST = { share: 0.02, lines: 20 };
/** What is used in this many places is a tool, as a logger is, unless it has this share of the code or this many lines. */
const TOOL = { places: 3, share: 0.12, lines: 100 };

export type Step = {
  /** Several where one call may mean any of them, as through an interface. */
  leads: Definition[];
  /** Absent for an entry point. */
  parent?: Step;
  call?: Call;
  occasion: Occasion;
  /** The lines that it sets going. Those that it shares with the steps beside it count in part. */
  weight: number;
};

/** Each function that the caller calls, at its first call on the usual path. Clean-up and failure come last. */
async function callsOf(parent: Step, { graph }: Survey, calls: Calls): Promise<(Step & { times: number })[]> {
  const [caller] = heaviest(parent.leads, (lead) => calls(lead).length);
  const sites: { call: Call; occasion: Occasion }[] = [];
  for (const [by, some] of groupBy(caller ? calls(caller) : [], ({ by }) => by)) {
    const file = await graph.outline(by.path);
    const offsets = some.map(({ start }) => start);
    const occasions = file ? await occasionsIn(file, by, offsets) : [];
    sites.push(...some.map((call, index) => ({ call, occasion: occasions[index] ?? {} })));
  }
  const place = ({ call }: (typeof sites)[number]): number => call.by.start + call.at;
  const phase = ({ occasion }: (typeof sites)[number]): number => (occasion.onFailure ? 2 : occasion.deferred ? 1 : 0);
  sites.sort((a, b) => phase(a) - phase(b) || (place(a) - place(b)) * (phase(a) === 1 ? -1 : 1));
  const firsts = [...groupBy(sites, ({ call }) => call.target).values()].flatMap((all) => {
    const usual = all.filter(({ occasion }) => !occasion.onFailure);
    const [first] = all;
    // With a second call, the first one's condition is not the only way to it.
    const occasion = usual.length > 1 ? { repeats: first?.occasion.repeats } : first?.occasion;
    return first && occasion ? { ...first, occasion, times: usual.length } : [];
  });
  return [...groupBy(firsts, (site) => `${place(site)} ${site.call.target.name}`).values()].flatMap((same) =>
    same.slice(0, 1).map((first) => ({ ...first, leads: same.map(({ call }) => call.target), parent, weight: 0 })),
  );
}

function weigh(steps: readonly Step[], calls: Calls, taken: ReadonlySet<Definition>): void {
  const leads = new Set(steps.flatMap((step) => step.leads));
  const reaches = steps.map((step) => walk(step.leads, calls, (one) => taken.has(one) || leads.has(one)));
  const users = groupBy(reaches.flat(), (one) => one);
  for (const [index, step] of steps.entries())
    step.weight = (reaches[index] ?? []).reduce((sum, one) => sum + linesOf(one) / (users.get(one)?.length ?? 1), 0);
}

/** The roots, each followed by its steps and theirs. */
export async function stepsFrom(roots: readonly Definition[][], code: Survey, calls: Calls): Promise<Step[]> {
  const all = walk(roots.flat(), calls);
  const total = linesIn(all);
  const callers = groupBy(
    all.flatMap((caller) =>
      [...new Set(calls(caller).map(({ target }) => target))].map((target) => ({ caller, target })),
    ),
    ({ target }) => target,
  );
  const tops = roots.map((leads): Step => ({ leads, occasion: {}, weight: Number.POSITIVE_INFINITY }));
  const found = [...tops];
  const opened = new Set<Step>();
  let kept = tops;
  const isWorthOpening = (step: Step): boolean => {
    const { parent, weight, occasion, leads } = step;
    if (opened.has(step)) return false;
    // The inside of one implementation among several is not the algorithm's.
    const isDetail = occasion.onFailure || new Set(leads.map(nameOf)).size > 1 || leads.some(isConstructor);
    return !parent || (!isDetail && weight >= Math.max(OPEN_SHARE * total, LEAST.lines));
  };
  for (let next = kept.find(isWorthOpening); next; next = kept.find(isWorthOpening)) {
    opened.add(next);
    const taken = new Set(kept.flatMap(({ leads }) => leads));
    const called = (await callsOf(next, code, calls)).filter(({ leads }) => !leads.some((lead) => taken.has(lead)));
    weigh(called, calls, taken);
    const rescuers = new Set(called.flatMap(({ leads, occasion }) => (occasion.onFailure ? leads : [])));
    const usersOf = (lead: Definition): number =>
      callers.get(lead)?.filter(({ caller }) => caller.kind !== 'variable' && !rescuers.has(caller)).length ?? 0;
    for (const step of called) {
      const { leads, weight, times, call } = step;
      const places = Math.max(times, ...leads.map(usersOf));
      const isTool = places >= TOOL.places && weight < Math.max(Math.min(TOOL.share * total, TOOL.lines), LEAST.lines);
      // A table or a property is read, not run. A function that is only named is handed to something that runs it.
      const isRead = !call?.called && leads.every(({ kind, owner }) => kind === 'variable' || owner);
      const isValue = !!next.parent && leads.some(isConstructor);
      // No step outweighs the one that takes it, so none is kept without it.
      step.weight = Math.min(weight, next.weight);
      if (!isTool && !isRead && !isValue && weight >= Math.min(LEAST.share * total, LEAST.lines)) found.push(step);
    }
    const distinct = found.filter((step) => found.find(({ leads }) => leads[0] === step.leads[0]) === step);
    kept = heaviest(distinct, ({ weight }) => Math.min(weight, total + 1)).slice(0, Math.max(MAX_STAGES, tops.length));
  }
  const inOrder = (step: Step): Step[] => [
    step,
    ...found.filter((other) => other.parent === step && kept.includes(other)).flatMap(inOrder),
  ];
  return tops.flatMap(inOrder);
}
