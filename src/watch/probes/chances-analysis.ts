import { projectAt } from '../../base/system/project.ts';
import { decodeText } from '../../base/text/encoding.ts';
import type { Chance, Doubt } from '../../events/chance.ts';
import type { FileVersion } from '../../events/event.ts';
import { bearingOf } from '../../evidence/code/bearing.ts';
import { type Cause, causesIn, reachOf } from '../../evidence/code/causes.ts';
import { findTest } from '../../evidence/code/find-test.ts';
import { type CodeGraph, codeGraph, type Reached } from '../../evidence/code/graph.ts';
import { CAUSE_LABELS } from '../../evidence/code/hazard.ts';
import { isTestCode } from '../../evidence/code/symbols.ts';
import { isTestSide } from '../../evidence/tests/paths.ts';
import { changesBetween } from '../../store/checkpoints/changes.ts';
import { Store } from '../../store/checkpoints/store.ts';
import { projectSources } from '../map/sources.ts';
import type { Glimpse } from './chances.ts';
import type { LiveContext } from './probe.ts';

const LISTING_MS = 5000;
/** Processor time, so that a busy machine gives the same answers as an idle one. */
const BUDGET_MS = 1500;
const NEAREST_DEFINITIONS = 60;
const MAX_CHANGED_FILES = 20;
const MAKES_AN_ID =
  /uuid|nanoid|new_v4|secrets\.|urandom|randomBytes|getRandomValues|toString\((?:16|36)\)|faker\.|jitter/i;
const READS_OUTPUT = /cap(?:sys|fd)|std(?:out|err)|\bconsole(?!\.\w+\()|\.output\b|System\.set(?:Out|Err)/i;
const LEFT_BY_RUNS = /(?:^|\/)(?:__pycache__|\.\w+_cache|coverage|htmlcov|test-results)\/|\.log$|(?:^|\/)\.coverage$/;

const steers = ({ kind, code }: Cause): boolean => kind === 'randomness' && !MAKES_AN_ID.test(code);

async function chanceIn(graph: CodeGraph, code: Reached[], { failure }: Doubt): Promise<Chance | undefined> {
  // Shared state gives the same result on every run of one command, and the network is nothing that a seed would mend.
  const causes = (await causesIn(graph, code)).filter(({ kind }) => kind !== 'shared-state' && kind !== 'network');
  const cause = causes.find(steers) ?? causes[0];
  if (!cause) return undefined;
  const { kind, path, line, code: text } = cause;
  const found = { test: failure.test ?? '', label: CAUSE_LABELS[kind], path, line, code: text };
  const readsOutput = code.some(
    ({ definition: one }) => (isTestSide(one.path) || isTestCode(one)) && READS_OUTPUT.test(one.code),
  );
  return { ...found, steers: steers(cause), readsOutput, reached: true, bearings: [] };
}

async function reachOfDoubt(graph: CodeGraph, { failure }: Doubt, limit?: number): Promise<Reached[]> {
  const test = await findTest(graph, failure);
  return test ? reachOf(graph, test, limit) : [];
}

async function bearingsOf({ spans }: Doubt, code: Reached[], live: LiveContext): Promise<Chance['bearings']> {
  const store = new Store(live.host, projectAt(live.host, live.root));
  const lists = changesBetween(store, spans).map((changes) => changes.filter(({ path }) => !LEFT_BY_RUNS.test(path)));
  const small = lists.filter(({ length }) => length <= MAX_CHANGED_FILES).flat();
  const blobs = store.readBlobs(small.flatMap(({ before, after }) => [before?.blob ?? [], after?.blob ?? []].flat()));
  const textOf = (version: FileVersion | null): string | null =>
    version && decodeText(blobs.get(version.blob) ?? Buffer.from(version.blob));
  const reached = code.map(({ definition }) => definition);
  const bearings: Chance['bearings'] = [];
  for (const [index, { since }] of spans.entries()) {
    const changes = lists[index] ?? [];
    const texts = changes.map(({ path, before, after }) => ({ path, before: textOf(before), after: textOf(after) }));
    bearings.push({ since, bearing: changes.length > MAX_CHANGED_FILES ? 'near' : await bearingOf(texts, reached) });
  }
  return bearings;
}

class OutOfTime extends Error {}

/** In a project too large for the budget, the doubts that are left go unanswered. */
export async function chancesInProject(doubts: Doubt[], live: LiveContext): Promise<Chance[]> {
  const sources = projectSources(live.root, live.host.env, LISTING_MS, { withAllTests: true });
  const start = process.cpuUsage();
  const graph = codeGraph({
    ...sources,
    read(path) {
      if (process.cpuUsage(start).user > BUDGET_MS * 1000) throw new OutOfTime();
      return sources.read(path);
    },
  });
  const chances: Chance[] = [];
  try {
    for (const doubt of doubts) {
      // Most passes follow a fix close to the test, and are spared the walk through all that it reaches.
      const isFixed = async (): Promise<boolean> =>
        (await bearingsOf(doubt, await reachOfDoubt(graph, doubt, NEAREST_DEFINITIONS), live)).every(
          ({ bearing }) => bearing === 'near',
        );
      if (!doubt.hasSigns && (await isFixed())) continue;
      const code = await reachOfDoubt(graph, doubt);
      const chance = await chanceIn(graph, code, doubt);
      if (chance) chances.push({ ...chance, bearings: await bearingsOf(doubt, code, live) });
    }
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
  }
  return chances;
}

const stemOf = (path: string): string => /([^/.]+)(?:\/(?:index|__init__|mod|lib))?\.[^/]*$/.exec(path)?.[1] ?? path;

/** Where the session never showed the way from the test to its code, the files that have to do with it stand in. */
export async function chancesInShown(doubts: Doubt[], shown: ReadonlyMap<string, Glimpse>): Promise<Chance[]> {
  const graph = codeGraph({ paths: [...shown.keys()], read: (path) => shown.get(path)?.text });
  const chances: Chance[] = [];
  for (const doubt of doubts) {
    let code = await reachOfDoubt(graph, doubt);
    const reached = code.some(({ definition }) => !isTestSide(definition.path));
    if (!reached) {
      const words = `${doubt.failure.test} ${doubt.failure.path}`.toLowerCase().split(/[^a-z\d]+/);
      const related = graph.sources.paths.filter(
        (path) => !isTestSide(path) && (doubt.edited.includes(path) || words.includes(stemOf(path).toLowerCase())),
      );
      const files = await Promise.all(related.map(graph.outline));
      code = [...code, ...files.flatMap((file) => file?.definitions ?? []).map((definition) => ({ definition }))];
    }
    const chance = await chanceIn(graph, code, doubt);
    if (chance) chances.push({ ...chance, reached, line: shown.get(chance.path)?.whole ? chance.line : undefined });
  }
  return chances;
}
