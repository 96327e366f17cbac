// The skeleton of a map: a stage for each step, under the code's own name. Naming and merging are a writer's work.

import { groupBy } from '../../base/text/collections.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import type { Occasion } from '../../evidence/code/occasion.ts';
import { nameOf, symbolOf } from '../../evidence/code/symbols.ts';
import type { Survey } from '../../watch/map/survey.ts';
import { type Calls, callsIn, walk } from './calls.ts';
import { handedTo } from './data-flow.ts';
import { rootsOf } from './paths.ts';
import { type Step, stepsFrom } from './steps.ts';

const REST = 'Everything else';

/** `leads` are the ways in, the main one first; `members` includes them. `caller` takes this step. */
export type Grouping = {
  title: string;
  leads: Definition[];
  members: Definition[];
  caller?: Definition;
  occasion?: Occasion;
};

/** One stage runs after another, hands it a result, or calls it when something has failed. */
export type Flow = { from: Grouping; to: Grouping; label?: string; isAside?: boolean };

export type Layout = { stages: Grouping[]; flows: Flow[] };

const ancestry = (step: Step | undefined): Step[] => (step ? [step, ...ancestry(step.parent)] : []);

/** A function belongs to the one step that uses it, or else to the step above all that do. */
function homesOf(steps: Step[], { routines, reached }: Survey, calls: Calls): Map<Definition, Step | undefined> {
  const leads = new Set(steps.flatMap((step) => step.leads));
  const homes = new Map<Definition, Step | undefined>();
  for (const step of steps) {
    const above = ancestry(step);
    for (const one of walk(step.leads, calls, (callee) => leads.has(callee)))
      homes.set(one, homes.has(one) ? ancestry(homes.get(one)).find((other) => above.includes(other)) : step);
  }
  const [only, another] = steps.filter(({ parent }) => !parent);
  // Reached with no call that could be followed. `routines` has each after the one that it was reached from.
  for (const one of routines.filter((routine) => !homes.has(routine))) {
    let user = reached.get(one);
    while (user && !homes.has(user)) user = reached.get(user);
    homes.set(one, user ? homes.get(user) : another ? undefined : only);
  }
  return homes;
}

function flowsAmong(stages: Map<Step, Grouping>, calls: Calls): Flow[] {
  const steps = [...stages.keys()];
  const isAside = (step: Step): boolean => ancestry(step).some(({ occasion }) => occasion.onFailure);
  return steps.flatMap((step, index): Flow[] => {
    const { parent, call } = step;
    const flow = (source: Step | undefined, more: Partial<Flow> = {}): Flow[] => {
      const [from, to] = [source && stages.get(source), stages.get(step)];
      return from && to ? [{ from, to, ...more }] : [];
    };
    if (!parent || !call) return [];
    if (isAside(step)) return flow(parent, { label: 'on failure', isAside: true });
    const earlier = steps.slice(0, index).filter((other) => !isAside(other));
    const handed = handedTo(call, parent.leads.flatMap(calls)).flatMap(({ source, variable }) =>
      flow(
        earlier.find(({ leads }) => leads.includes(source)),
        { label: variable },
      ),
    );
    return [...handed, ...flow(earlier.at(-1))];
  });
}

export async function layoutOf(code: Survey): Promise<Layout> {
  const calls = callsIn(code);
  const { roots, hasMainPath } = rootsOf(code, calls);
  // With no main path there is no one order, so the map is a table of contents.
  const steps = hasMainPath
    ? await stepsFrom(roots, code, calls)
    : roots.map((leads): Step => ({ leads, occasion: {}, weight: 0 }));
  const members = groupBy(homesOf(steps, code, calls), ([, step]) => step);
  const membersOf = (step?: Step): Definition[] => members.get(step)?.map(([one]) => one) ?? [];
  const stages = new Map<Step, Grouping>();
  for (const step of steps) {
    const { leads, call, occasion } = step;
    const [lead] = leads;
    if (!lead) continue;
    const isScript = lead.kind === 'file' || /^(?:default|__main__)$/.test(lead.name);
    const title = isScript ? lead.path : nameOf(lead);
    const isTaken = [...stages.values()].some((other) => other.title.toLowerCase() === title.toLowerCase());
    const unique = isTaken ? symbolOf(lead).replace('#', ': ') : title;
    stages.set(step, { title: unique, leads, members: membersOf(step), caller: call?.by, occasion });
  }
  const rest = membersOf(undefined);
  const script = code.starts.filter(({ kind }) => kind === 'file').slice(0, 1);
  const last = steps.length
    ? { title: REST, leads: [], members: rest }
    : { title: script[0]?.path ?? REST, leads: script, members: rest };
  return {
    stages: [...stages.values(), ...(rest.length || !steps.length ? [last] : [])],
    flows: flowsAmong(stages, calls),
  };
}
