// Stages for a small program: the steps that its main function takes, each with its helpers.

import { posix } from 'node:path';
import { groupBy } from '../../base/text/collections.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import { linesIn, linesOf } from '../../evidence/code/symbols.ts';
import type { Survey } from '../../watch/map/survey.ts';
import { type Calls, type Flow, type Grouping, heaviest, type Layout, titleOf, walk } from './calls.ts';
import { flowsInto } from './data-flow.ts';

const MAX_STAGES = 9;
/** A function deep in the tree is a stage only with this share of the code below it. */
const STAGE_SHARE = 0.12;

function stageTitle({ kind, name, owner, path }: Definition): string {
  if (kind === 'file' || name === 'default' || name === '__main__') return titleOf(posix.parse(path).name);
  const isPlain = /^(?:constructor|__\w+__|new)$/.test(name);
  return owner && name !== 'main' ? titleOf(isPlain ? owner : `${owner} ${name}`) : titleOf(name);
}

export function stagesByFunction({ starts, routines, reached }: Survey, calls: Calls): Layout {
  const callers = groupBy(
    [...starts.filter(({ kind }) => kind === 'file'), ...routines].flatMap((caller) => calls(caller)),
    ({ target }) => target,
  );
  const candidates = starts.filter((start) =>
    start.kind === 'file' || start.name === '__main__' ? calls(start).length : routines.includes(start),
  );
  const callerOf = new Map<Definition, Definition | undefined>();
  for (const start of heaviest(candidates, (start) => linesIn([...walk(start, calls).keys()])))
    walk(start, calls, callerOf);
  const order = [...callerOf.keys()];
  const below = groupBy(order, (one) => callerOf.get(one));
  const weightOf = (one: Definition): number =>
    (below.get(one) ?? []).reduce((sum, child) => sum + weightOf(child), one.kind === 'file' ? 0 : linesOf(one));
  const isShared = (one: Definition): boolean => new Set(callers.get(one)?.map(({ by }) => by)).size > 1;

  // A script whose only step is `main()` starts at main.
  const roots = (below.get(undefined) ?? []).map((root) => {
    const [only, ...more] = below.get(root) ?? [];
    return only && !more.length && (root.kind === 'file' || root.name === '__main__') ? only : root;
  });
  const leads = new Set(heaviest(roots, weightOf).slice(0, MAX_STAGES - 2));
  const total = linesIn(routines);
  const first = [...leads][0];
  // Iteration also visits the leads that it adds.
  for (const lead of leads) {
    const children = below.get(lead) ?? [];
    const isOnlyStep = lead !== first && callerOf.get(lead) === first && first && below.get(first)?.length === 1;
    const isLarge = (one: Definition): boolean => weightOf(one) >= Math.max(STAGE_SHARE * total, 20);
    const steps = children.filter(
      (child) => isLarge(child) || ((lead === first || isOnlyStep) && (!isShared(child) || below.has(child))),
    );
    for (const step of heaviest(steps, weightOf).slice(0, MAX_STAGES - leads.size)) leads.add(step);
  }

  const stages = new Map<Definition | undefined, Grouping>();
  for (const lead of order.filter((one) => leads.has(one)))
    stages.set(lead, { title: stageTitle(lead), leads: [lead], members: [] });
  const all = [...stages.values()];
  function stageOf(one: Definition): Grouping | undefined {
    let above: Definition | undefined = one;
    while (above && !stages.has(above)) above = callerOf.has(above) ? callerOf.get(above) : reached.get(above);
    const near = (same: (lead: Definition) => boolean): Grouping | undefined =>
      all.find(({ leads }) => leads.some(same));
    return (
      stages.get(above) ??
      near(({ owner }) => !!owner && owner === one.owner) ??
      near(({ path }) => path === one.path) ??
      all[0]
    );
  }
  for (const routine of new Set([...order.filter(({ kind }) => kind !== 'file'), ...routines]))
    stageOf(routine)?.members.push(routine);

  const flows = all.flatMap((to): Flow[] => {
    const [into] = to.leads;
    const caller = into && callerOf.get(into);
    const steps = caller ? calls(caller).filter(({ target }) => leads.has(target)) : [];
    const index = steps.findIndex(({ target }) => target === into);
    const call = steps[index];
    if (!caller || !call) return [];
    return flowsInto(call, steps.slice(0, index)).flatMap(({ source, variable }) => {
      const from = stageOf(source ?? caller);
      return from && from !== to ? { from, to, variable, into } : [];
    });
  });
  return { stages: all, flows };
}
