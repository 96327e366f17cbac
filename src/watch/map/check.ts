import type { Host } from '../../base/system/host.ts';
import { groupBy } from '../../base/text/collections.ts';
import { shortId } from '../../base/text/hash.ts';
import { count } from '../../base/text/plain.ts';
import type { Finding } from '../../events/finding.ts';
import type { Definition } from '../../evidence/code/definition.ts';
import type { CodeGraph } from '../../evidence/code/graph.ts';
import { isRoutine, symbolOf } from '../../evidence/code/symbols.ts';
import { isCode } from '../../evidence/languages/names.ts';
import { exists, explainer } from './coverage.ts';
import type { Header, MapDocument, Reference } from './document.ts';
import { entryExists } from './entries.ts';
import { MAP_PATH } from './path.ts';
import { projectGraph } from './sources.ts';
import { directCalls, readMap, type Survey, survey } from './survey.ts';
import { unreachedCode } from './unreached.ts';

export type MapReport = {
  findings: Finding[];
  /** Each as `path#symbol`. */
  unreached: string[];
  /** Those of `unreached` that might still run. */
  uncertain: { symbol: string; reason: string }[];
};

type Drift = Pick<Finding, 'variant' | 'message'> & Partial<Finding> & { target: string };

const finding = (drift: Drift): Finding => ({
  id: shortId(`${drift.variant}\0${drift.target}`),
  detector: 'map-drift',
  severity: 'warn',
  path: MAP_PATH,
  evidence: [],
  ...drift,
});

export async function deadReferences(graph: CodeGraph, references: readonly Reference[]): Promise<Reference[]> {
  const alive = await Promise.all(references.map((reference) => exists(graph, reference)));
  return references.filter((_, index) => !alive[index]);
}

/** The reached functions that the map does not explain. Overloads count once. */
export function unexplained(map: MapDocument, code: Survey): Definition[] {
  const [explain, direct] = [explainer(map), directCalls(code)];
  const symbols = groupBy(
    code.routines.filter((routine) => !(direct.has(routine) ? explain(routine)?.name : explain(routine))),
    symbolOf,
  );
  return [...symbols.values()].flatMap((same) => same.slice(0, 1));
}

function wayTo(definition: Definition, { reached }: Survey): string {
  let from = reached.get(definition);
  while (from && from.kind !== 'file' && !isRoutine(from)) from = reached.get(from);
  return from ? `Reached from ${symbolOf(from)}` : 'It is an entry point';
}

/** Names in the prose that look like code, but appear nowhere in the code. */
function staleTerms({ terms }: MapDocument, { sources }: CodeGraph): Finding[] {
  const code = sources.paths.filter(isCode);
  const names = terms.filter(({ text }) => /^[a-z]\w*(?:_[a-z]|[a-z][A-Z])\w*$/.test(text));
  return [...groupBy(names, ({ text }) => text)]
    .filter(([name]) => !code.some((path) => sources.read(path)?.includes(name)))
    .map(([name, [first]]) =>
      finding({
        variant: 'stale-term',
        severity: 'note',
        target: name,
        line: first?.line,
        message: `The map speaks of ${name}, which is nowhere in the code.`,
      }),
    );
}

function namesakes({ stages }: MapDocument): Finding[] {
  return [...groupBy(stages, ({ title }) => title.toLowerCase()).values()].flatMap(([, second, ...more]) =>
    second
      ? finding({
          variant: 'same-name',
          severity: 'note',
          target: second.title,
          line: second.line,
          message: `${count(2 + more.length, 'stage')} are called "${second.title}".`,
        })
      : [],
  );
}

export async function driftIn(map: MapDocument & { header: Header }, code: Survey): Promise<Finding[]> {
  const { header, words, gaps } = map;
  const alive = await Promise.all(header.entries.map((entry) => entryExists(code.graph, entry)));
  const lostEntries = header.entries.filter((_, index) => !alive[index]);
  const dead = groupBy(await deadReferences(code.graph, map.references), ({ text }) => text);
  const fresh = unexplained(map, code);
  const findings = [
    ...lostEntries.map((entry) =>
      finding({
        variant: 'entry',
        target: entry,
        line: 1,
        message: `The map starts at ${entry}, which no longer exists.`,
        evidence: ['To name another: stopdigging map draft --entry FILE[#SYMBOL]'],
      }),
    ),
    ...[...dead].map(([text, [first]]) =>
      finding({
        variant: 'missing',
        target: text,
        line: first?.line,
        message: `The map names ${text}, which no longer exists.`,
        evidence: fresh.filter(({ name }) => name === first?.name).map((moved) => `It may have moved to ${moved.path}`),
      }),
    ),
    ...fresh.map((definition) =>
      finding({
        variant: 'unexplained',
        target: symbolOf(definition),
        path: definition.path,
        line: definition.line,
        message: `${symbolOf(definition)} is reached, and no stage of the map explains it.`,
        evidence: [wayTo(definition, code)],
      }),
    ),
  ];
  if (words > header.maxWords) {
    const message = `The map has ${count(words, 'word')}, past its cap of ${count(header.maxWords, 'word')}.`;
    findings.push(finding({ variant: 'too-long', target: MAP_PATH, message }));
  }
  if (gaps.length) {
    const message = `The map has ${count(gaps.length, 'gap')} marked TODO.`;
    findings.push(finding({ variant: 'gaps', severity: 'note', target: MAP_PATH, line: gaps[0], message }));
  }
  return [...findings, ...namesakes(map), ...staleTerms(map, code.graph)];
}

/** Findings for each place where the map no longer matches the code. */
export async function checkMap(host: Host, root: string): Promise<MapReport> {
  const map = readMap(root);
  const code = await survey(projectGraph(root, host.env), map.header.entries);
  const unreached = await unreachedCode(code);
  return {
    findings: await driftIn(map, code),
    unreached: unreached.map(({ definition }) => symbolOf(definition)),
    uncertain: unreached.flatMap(({ definition, doubt }) =>
      doubt ? { symbol: symbolOf(definition), reason: doubt } : [],
    ),
  };
}
