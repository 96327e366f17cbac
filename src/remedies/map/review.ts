import type { Host } from '../../base/system/host.ts';
import type { Project } from '../../base/system/project.ts';
import { groupBy } from '../../base/text/collections.ts';
import { listed } from '../../base/text/plain.ts';
import { linesIn, nameOf, symbolOf } from '../../evidence/code/symbols.ts';
import type { Stage } from '../../watch/map/document.ts';
import { projectGraph } from '../../watch/map/sources.ts';
import { readMap, survey } from '../../watch/map/survey.ts';
import { type Unreached, unreachedCode } from '../../watch/map/unreached.ts';
import { effectText, type LedgerEntry, readLedger } from '../prune/ledger.ts';
import { type Asking, membersByStage, type Opinion, weighStages, writtenOpinion } from './ask.ts';
import { type Bought, boughtBy, droppedIn, isWholeOf, linesWithin, standingVerdicts } from './bought.ts';
import { heaviest } from './calls.ts';
import { growthSince } from './growth.ts';

/** `mostlyIn` names the stage that has more of the change, and `alsoIn` the others that have some. */
export type Measured = Pick<
  LedgerEntry,
  'id' | 'description' | 'verdict' | 'effect' | 'metric' | 'checkOnly' | 'partOf'
> & { mostlyIn?: string; alsoIn: string[] };

export type StageReview = Partial<Opinion> & {
  title: string;
  /** Whose opinion `serves` is. */
  saidBy?: 'judge' | 'map';
  functions: number;
  lines: number;
  /** Lines gained since the base. Absent without a git history. */
  growth?: number;
  /** The ledger's latest word on each change that lies in this stage. */
  measured: Measured[];
  /** By the changes that lie mostly here. */
  bought: Bought;
  /** Those changes wrote the stage itself. Otherwise they say nothing of the rest of it. */
  isMeasuredWhole: boolean;
};

/** A stage that does not fit, or may not. `isCut` where the evidence is enough to propose cutting it. */
export type Misfit = { title: string; why: string; isCut: boolean };

export type Cut = { kind: 'stage' | 'change' | 'unreached'; what: string; lines: number; why: string };

export type Review = {
  purpose?: string;
  base?: { commit: string; commits: number };
  stages: StageReview[];
  /** The surest first. */
  misfits: Misfit[];
  /** Largest first. */
  cuts: Cut[];
  /** Reached functions that are in no stage. */
  unplaced: number;
  judgeProblem?: string;
};

function unreachedCuts(unreached: Unreached[]): Cut[] {
  const sure = unreached.filter(({ doubt }) => !doubt).map(({ definition }) => definition);
  return [...groupBy(sure, ({ path }) => path)].map(([path, some]) => ({
    kind: 'unreached',
    what: some.length === 1 && some[0] ? symbolOf(some[0]) : `${path}: ${listed(some.map(nameOf))}`,
    lines: linesIn(some),
    why: 'no entry point leads to it',
  }));
}

function changeCut(entry: LedgerEntry): Cut {
  const effect = entry.effect ? ` at ${effectText(entry.effect)}` : '';
  return {
    kind: 'change',
    what: `${entry.partOf ? 'the part ' : ''}"${entry.description}" in ${listed(entry.files)}`,
    lines: entry.added,
    why: `${entry.command} said drop${effect}; cut it if it is still in`,
  };
}

/** A measurement outweighs an opinion, either way. A check that passes without a stage shows only that. */
function misfitOf({
  title,
  functions,
  serves,
  reason,
  saidBy,
  bought,
  isMeasuredWhole,
  measured,
}: StageReview): Misfit[] {
  const misfit = (why: string, isCut = false): Misfit[] => [{ title, why, isCut }];
  if (!functions) return [];
  if (measured.some(({ verdict, mostlyIn }) => verdict === 'keep' && !mostlyIn)) return [];
  const isWanted = measured.some(({ verdict }) => verdict === 'keep');
  if (bought === 'nothing' && isMeasuredWhole)
    return misfit('it was measured, and bought nothing that matters', !isWanted);
  if (serves === 'no') return misfit(`the ${saidBy} says: ${reason}`, !isWanted);
  if (bought === 'not-needed' && isMeasuredWhole)
    return misfit('a check passes without it, which does not make it useless');
  return serves === 'partly' ? misfit(`the ${saidBy} says that it fits partly: ${reason}`) : [];
}

export type ReviewOptions = { host: Host; project: Project; base?: string; asking?: Asking };

/** Weighs each stage against the purpose. It changes nothing. */
export async function reviewMap({ host, project, base, asking }: ReviewOptions): Promise<Review> {
  const map = readMap(project.root);
  const growth = growthSince(base, { cwd: project.root, env: host.env });
  const code = await survey(projectGraph(project.root, host.env), map.header.entries);
  const members = membersByStage(map, code);
  const ledger = standingVerdicts(readLedger(project));
  const judged = asking && map.purpose ? await weighStages(map, code, asking) : undefined;
  const homes = new Map(
    ledger.map((entry) => {
      const linesAt = (stage: Stage): number => linesWithin(entry, members.get(stage) ?? []);
      // At a tie, the later stage: the earlier one as a rule only calls it.
      return [entry, heaviest(map.stages.filter(linesAt).toReversed(), linesAt)];
    }),
  );
  const stages = map.stages.map((stage): StageReview => {
    const own = members.get(stage) ?? [];
    const touching = [...homes].filter(([, some]) => some.includes(stage));
    const mine = touching
      .filter(([entry, [first]]) => first === stage || isWholeOf([entry], own))
      .map(([entry]) => entry);
    const [asked, written] = [judged?.opinions.get(stage), writtenOpinion(map, stage)];
    return {
      title: stage.title,
      functions: own.length,
      lines: linesIn(own),
      growth: growth && own.reduce((sum, member) => sum + growth.of(member), 0),
      measured: touching.map(([entry, some]) => {
        const { id, description, verdict, effect, metric, checkOnly, partOf } = entry;
        const mostlyIn = mine.includes(entry) ? undefined : some[0]?.title;
        const alsoIn = some.filter((other) => other !== stage).map(({ title }) => title);
        return { id, description, verdict, effect, metric, checkOnly, partOf, mostlyIn, alsoIn };
      }),
      bought: boughtBy(mine),
      isMeasuredWhole: isWholeOf(mine, own),
      ...(asked ? { ...asked, saidBy: 'judge' } : written && { ...written, saidBy: 'map' }),
    };
  });
  const found = stages.flatMap((stage) => misfitOf(stage).map((misfit) => ({ misfit, stage })));
  const idle = found.filter(({ misfit }) => misfit.isCut);
  const isCounted = ({ id }: LedgerEntry): boolean =>
    idle.some(({ stage }) => stage.isMeasuredWhole && stage.measured.some((one) => one.id === id && !one.mostlyIn));
  const cuts = [
    ...idle.map(
      ({ stage: { title, lines }, misfit: { why } }): Cut => ({
        kind: 'stage',
        what: `the stage "${title}"`,
        lines,
        why,
      }),
    ),
    ...droppedIn(ledger)
      .filter((entry) => !entry.checkOnly && linesWithin(entry, code.routines) && !isCounted(entry))
      .map(changeCut),
    ...unreachedCuts(await unreachedCode(code)),
  ];
  const outside = stages
    .filter(({ functions }) => code.isAlgorithm && !functions)
    .map(({ title }) => ({ title, why: 'the algorithm calls none of its code', isCut: false }));
  const misfits = heaviest(found, ({ misfit, stage }) => Number(misfit.isCut) * 2 + Number(stage.serves !== 'partly'));
  return {
    purpose: map.purpose,
    base: growth && { commit: growth.base, commits: growth.commits },
    stages,
    misfits: [...misfits.map(({ misfit }) => misfit), ...outside],
    cuts: heaviest(cuts, ({ lines }) => lines),
    unplaced: members.get(undefined)?.length ?? 0,
    judgeProblem: judged?.problem,
  };
}
