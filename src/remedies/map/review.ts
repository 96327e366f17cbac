import type { Host } from '../../base/system/host.ts';
import type { Project } from '../../base/system/project.ts';
import { groupBy } from '../../base/text/collections.ts';
import { listed } from '../../base/text/plain.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import { linesIn, linesOf, nameOf, symbolOf } from '../../evidence/code/symbols.ts';
import { projectGraph } from '../../watch/map/sources.ts';
import { readMap, survey } from '../../watch/map/survey.ts';
import { type Unreached, unreachedCode } from '../../watch/map/unreached.ts';
import { effectText, type LedgerEntry, latestVerdicts, readLedger } from '../prune/ledger.ts';
import { type Asking, membersByStage, type Opinion, weighStages } from './ask.ts';
import { heaviest } from './calls.ts';
import { growthSince } from './growth.ts';

export type StageReview = Partial<Opinion> & {
  title: string;
  functions: number;
  lines: number;
  /** Lines gained since the base. Absent without a git history. */
  growth?: number;
  /** The ledger's latest word on each change that lies in this stage. */
  measured: Pick<LedgerEntry, 'id' | 'description' | 'verdict' | 'effect'>[];
};

export type Cut = { kind: 'stage' | 'change' | 'unreached'; what: string; lines: number; why: string };

export type Review = {
  purpose?: string;
  base?: { commit: string; commits: number };
  stages: StageReview[];
  /** Largest first. */
  cuts: Cut[];
  /** Reached functions that are in no stage. */
  unplaced: number;
  judgeProblem?: string;
};

const touches = ({ ranges, files }: LedgerEntry, definition: Definition): boolean => {
  const { path, line } = definition;
  if (!ranges.length) return files.includes(path);
  return ranges.some((range) => range.path === path && range.end >= line && range.start < line + linesOf(definition));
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

/** Dropped under every metric that it was measured by, and in code that still runs. */
function changeCuts(ledger: LedgerEntry[], routines: Definition[]): Cut[] {
  return [...groupBy(ledger, ({ id }) => id).values()].flatMap((verdicts): Cut[] => {
    const entry = verdicts.at(-1);
    if (!entry || verdicts.some(({ verdict }) => verdict !== 'drop') || !routines.some((one) => touches(entry, one)))
      return [];
    const effect = entry.effect ? ` at ${effectText(entry.effect)}` : '';
    const what = `"${entry.description}" in ${listed(entry.files)}`;
    return [
      {
        kind: 'change',
        what,
        lines: entry.added,
        why: `${entry.command} said drop${effect}; cut it if it is still in`,
      },
    ];
  });
}

export type ReviewOptions = { host: Host; project: Project; base?: string; asking?: Asking };

/** Weighs each stage against the purpose. It changes nothing. */
export async function reviewMap({ host, project, base, asking }: ReviewOptions): Promise<Review> {
  const map = readMap(project.root);
  const growth = growthSince(base, { cwd: project.root, env: host.env });
  const code = await survey(projectGraph(project.root, host.env), map.header.entries);
  const members = membersByStage(map, code);
  const ledger = latestVerdicts(readLedger(project));
  const judged = asking && map.purpose ? await weighStages(map, code, asking) : undefined;
  const stages = map.stages.map((stage): StageReview => {
    const own = members.get(stage) ?? [];
    return {
      title: stage.title,
      functions: own.length,
      lines: linesIn(own),
      growth: growth && own.reduce((sum, member) => sum + growth.of(member), 0),
      measured: ledger
        .filter((entry) => own.some((member) => touches(entry, member)))
        .map(({ id, description, verdict, effect }) => ({ id, description, verdict, effect })),
      ...judged?.opinions.get(stage),
    };
  });
  // A measured gain outweighs a model's opinion.
  const idle = stages.filter(
    ({ serves, measured }) => serves === 'no' && !measured.some(({ verdict }) => verdict === 'keep'),
  );
  const cuts = [
    ...idle.map(
      ({ title, lines, reason }): Cut => ({
        kind: 'stage',
        what: `the stage "${title}"`,
        lines,
        why: `the judge says: ${reason}`,
      }),
    ),
    ...changeCuts(ledger, code.routines),
    ...unreachedCuts(await unreachedCode(code)),
  ];
  return {
    purpose: map.purpose,
    base: growth && { commit: growth.base, commits: growth.commits },
    stages,
    cuts: heaviest(cuts, ({ lines }) => lines),
    unplaced: members.get(undefined)?.length ?? 0,
    judgeProblem: judged?.problem,
  };
}
