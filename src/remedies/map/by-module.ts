// Stages for a large program: its main files and folders, with the small ones folded into whichever works with them most.

import { posix } from 'node:path';
import { groupBy } from '../../base/text/collections.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import { traitOf } from '../../evidence/code/graph.ts';
import { linesIn, linesOf } from '../../evidence/code/symbols.ts';
import type { Survey } from '../../watch/map/survey.ts';
import { type Calls, type Flow, type Grouping, heaviest, type Layout, titleOf, walk } from './calls.ts';
import { flowsInto } from './data-flow.ts';

const MAX_STAGES = 12;
const MAX_LEADS = 3;
/** A folder is taken apart where it holds more of the code than both of these, or more than half. */
const FOLDER = { share: 0.22, lines: 1000 };
const TOOLBOX =
  /(?:^|\/)_?(?:utils?|helpers?|common|shared|misc|errors?|exceptions|types|constants|text|system|\w*log(?:s|ger|ging|writer)?)(?:\.\w+|\/)?$/i;
const FILLER = /^(?:\.|src|lib|internal|pkg|index|main|java|mod|__init__|__main__)$/;
const VAGUE = /^(?:base|core|default|impl)$/;
/** A stage whose own file or folder holds less of its code than this is a mixed bag. */
const OWN_SHARE = 0.6;

/** A file or folder, with whatever has been folded into it. */
type Unit = { path: string; own: Definition[]; members: Definition[]; lines: number; ties: Map<Unit, number> };

function unitsIn(folder: string, members: Definition[], limit: number): Unit[] {
  const parts = groupBy(members, ({ path }) => /^[^/]*\/?/.exec(path.slice(folder.length))?.[0] ?? '');
  return [...parts].flatMap(([name, own]) => {
    const [path, lines] = [folder + name, linesIn(own)];
    const isWrapper = /^(?:src|lib|internal|pkg)\/$/.test(name);
    return name.endsWith('/') && (lines > limit || isWrapper)
      ? unitsIn(path, own, limit)
      : { path, own, members: [...own], lines, ties: new Map() };
  });
}

function fold(unit: Unit, into: Unit): void {
  into.members.push(...unit.members);
  into.lines += unit.lines;
  for (const [other, strength] of unit.ties) {
    other.ties.delete(unit);
    if (other === into) continue;
    into.ties.set(other, (into.ties.get(other) ?? 0) + strength);
    other.ties.set(into, into.ties.get(other) ?? 0);
  }
}

function kinship(a: string, b: string): number {
  const words = new Set(
    posix
      .parse(a)
      .name.split(/[_.-]/)
      .filter((word) => word.length > 2),
  );
  return (
    (posix.dirname(a) === posix.dirname(b) ? 1.5 : 1) *
    (posix
      .parse(b)
      .name.split(/[_.-]/)
      .some((word) => words.has(word))
      ? 3
      : 1)
  );
}

function gather(units: Unit[], main: Unit | undefined, stages: number): Unit[] {
  const standing = (unit: Unit): number => (TOOLBOX.test(unit.path) ? 0 : linesIn(unit.own) + unit.lines);
  const known = new Map(units.map((unit) => [unit, standing(unit)]));
  const rank = (unit: Unit): number => (unit === main ? Number.POSITIVE_INFINITY : (known.get(unit) ?? 0));
  let left = units;
  while (left.length > stages || (left.length > 2 && left.some((unit) => rank(unit) === 0))) {
    left = heaviest(left, rank);
    const unit = left.pop() as Unit;
    const partners = left.filter((other) => rank(other) > 0);
    // Against the partner's size, or the largest stage would swallow all the rest.
    const pull = (other: Unit): number =>
      (((unit.ties.get(other) ?? 0) + 0.01) * kinship(unit.path, other.path)) / Math.sqrt(other.lines);
    const [into = left[0] as Unit] = heaviest(partners, pull);
    fold(unit, into);
    if (rank(unit) > 0) known.set(into, standing(into));
  }
  return left;
}

function wordsOfPath(path: string): string[] {
  const parts = path.replace(/\.\w+$/, '').split('/');
  return parts.filter((part) => part && !FILLER.test(part));
}

/** A name that is vague or taken gets its folder's too, and a stage says so where much of it was folded in. */
function unitTitle(unit: Unit, all: Unit[]): string {
  const nameOf = ({ path }: Unit): string => wordsOfPath(path).at(-1) ?? 'start';
  const isUnclear = VAGUE.test(nameOf(unit)) || all.some((other) => other !== unit && nameOf(other) === nameOf(unit));
  const title = titleOf(
    wordsOfPath(unit.path)
      .slice(isUnclear ? -2 : -1)
      .join(' '),
  );
  return linesIn(unit.own) < OWN_SHARE * unit.lines ? `${title} and more` : title;
}

/** Callers before what they call: next is the stage that most of whose callers have their place. */
function inOrder(units: Unit[], first: Unit | undefined, links: { from?: Unit; to?: Unit }[]): Unit[] {
  const arriving = groupBy(links, ({ to }) => to);
  const placed = new Set(first && units.includes(first) ? [first] : []);
  const readiness = (unit: Unit): number => {
    const all = arriving.get(unit) ?? [];
    // Another way into the program comes after the main one's steps.
    return all.length ? all.filter(({ from }) => from && placed.has(from)).length / all.length : 0.3;
  };
  while (placed.size < units.length)
    placed.add(
      heaviest(
        units.filter((unit) => !placed.has(unit)),
        readiness,
      )[0] as Unit,
    );
  return [...placed];
}

export function stagesByModule({ starts, front, routines }: Survey, calls: Calls): Layout {
  const total = linesIn(routines);
  const units = unitsIn('', routines, Math.min(total / 2, Math.max(FOLDER.share * total, FOLDER.lines)));
  const unitOf = new Map(units.flatMap((unit) => unit.own.map((one) => [one, unit] as const)));
  for (const [caller, from] of unitOf) {
    for (const { target } of calls(caller)) {
      const to = unitOf.get(target);
      if (!to || to === from) continue;
      from.ties.set(to, (from.ties.get(to) ?? 0) + 1);
      to.ties.set(from, from.ties.get(to) ?? 0);
    }
  }
  // Only the first few entries are weighed in full: a library may have thousands.
  const doors = heaviest(
    starts.filter((start) => unitOf.has(start)),
    (start) => calls(start).length,
  );
  const atFront = doors.filter((door) => front.has(door));
  const [main] = heaviest(
    (atFront.length ? atFront : doors).slice(0, 200),
    (start) => walk(start, calls).size + calls(start).length,
  );

  const size = Math.min(MAX_STAGES, Math.max(5, Math.round(Math.sqrt(routines.length) / 1.8)));
  const kept = gather(units, main && unitOf.get(main), size);
  const home = new Map(kept.flatMap((unit) => unit.members.map((one) => [one, unit] as const)));
  const crossing = routines.flatMap((caller) =>
    calls(caller).flatMap(({ target }) => (home.get(target) === home.get(caller) ? [] : { caller, target })),
  );
  const entered = new Set([...starts, ...crossing.map(({ target }) => target)]);

  /** The ways in that set most of the stage's own code going. */
  function leadsOf(unit: Unit): Definition[] {
    const within: Calls = (caller) => calls(caller).filter(({ target }) => home.get(target) === unit);
    const own = new Set(unit.own);
    const ways = unit.own.filter((one) => entered.has(one) || traitOf(one));
    const reach = heaviest(ways.length ? ways : unit.own, (one) => linesOf(one) + 10 * within(one).length)
      .slice(0, 60)
      .map((lead) => ({ lead, below: [...walk(lead, within).keys()].filter((one) => own.has(one)) }));
    const leads: Definition[] = [];
    const taken = new Set<Definition>();
    const gain = ({ lead, below }: (typeof reach)[number]): number =>
      lead === main && !taken.size ? Number.POSITIVE_INFINITY : linesIn(below.filter((one) => !taken.has(one)));
    while (leads.length < MAX_LEADS) {
      const [best] = heaviest(reach, gain);
      if (!best || gain(best) === 0) break;
      leads.push(best.lead);
      for (const one of best.below) taken.add(one);
    }
    return leads;
  }

  const groupings = new Map<Unit | undefined, Grouping>(
    kept.map((unit) => [unit, { title: unitTitle(unit, kept), leads: leadsOf(unit), members: unit.members }]),
  );
  const isAtHome = (one: Definition): boolean => unitOf.get(one) === home.get(one);
  // Calls into folded helpers are left out, or every stage would point at every other.
  const handovers = crossing.filter(({ target }) => isAtHome(target));
  const links = handovers.map(({ caller, target }) => ({ from: home.get(caller), to: home.get(target) }));
  const stages = inOrder(kept, main && home.get(main), links).flatMap((unit) => groupings.get(unit) ?? []);
  const stageOf = (one: Definition): Grouping | undefined => groupings.get(home.get(one));
  const steps = main ? calls(main) : [];
  /** What the main function hands to a stage from the results of the others. */
  function handedTo(to: Grouping): Flow[] {
    const at = steps.findIndex(({ target }) => stageOf(target) === to);
    const call = steps[at];
    return (call ? flowsInto(call, steps.slice(0, at)) : []).flatMap(({ source, variable }) => {
      const from = source && stageOf(source);
      return from ? { from, to, variable, into: call?.target } : [];
    });
  }
  const flows = stages.flatMap((to, index): Flow[] => {
    const handed = index ? handedTo(to) : [];
    if (handed.length) return handed;
    const arriving = handovers.filter(({ target }) => stageOf(target) === to);
    const strength = (some: typeof arriving): number =>
      some.reduce((sum, { caller, target }) => sum + (to.leads.includes(target) && isAtHome(caller) ? 10 : 1), 0);
    const senders = heaviest(
      groupBy(arriving, ({ caller }) => stageOf(caller)),
      ([, some]) => strength(some),
    );
    const earlier = senders.filter(([from]) => from && stages.indexOf(from) < index);
    const chosen = earlier.length
      ? earlier.filter(([, some], rank) => rank === 0 || (rank === 1 && strength(some) >= 10))
      : senders.slice(0, Math.min(index, 1));
    return chosen.flatMap(([from, some]) => {
      const [into] = heaviest(
        some.map(({ target }) => target),
        (one) => linesOf(one) * (to.leads.includes(one) ? 100 : 1),
      );
      return from ? { from, to, into } : [];
    });
  });
  return { stages, flows };
}
