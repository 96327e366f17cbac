import { isUtf8 } from 'node:buffer';
import { UserError } from '../../base/system/errors.ts';
import type { Host } from '../../base/system/host.ts';
import type { Project } from '../../base/system/project.ts';
import { withEndingsOf } from '../../base/text/line-endings.ts';
import { withoutMark } from '../../base/text/plain.ts';
import type { Finding } from '../../events/finding.ts';
import type { CodeGraph } from '../../evidence/code/graph.ts';
import { changeFiles } from '../../store/changes/undo.ts';
import { isBlocked, isText, readContent } from '../../store/changes/work-tree.ts';
import { driftIn } from '../../watch/map/check.ts';
import { DEFAULT_MAX_WORDS, type MapDocument, parseMap, withHeader } from '../../watch/map/document.ts';
import { describedAs, entryExists, likelyEntries, partsOfEntry } from '../../watch/map/entries.ts';
import { MAP_PATH } from '../../watch/map/path.ts';
import { projectGraph } from '../../watch/map/sources.ts';
import { type Survey, survey } from '../../watch/map/survey.ts';
import { type Asking, fillGaps, membersByStage } from './ask.ts';
import { callsIn, MAX_NAMED } from './calls.ts';
import { entryNamed, NAME_AN_ENTRY, TITLES } from './entry.ts';
import { rootsOf, type Suggestion, suggestionsIn } from './paths.ts';
import { redraft } from './redraft.ts';
import { asProse, PURPOSE_GAP } from './render.ts';

/** Room for each stage's plain words, in a first draft that is long already. */
const WORDS_PER_STAGE = 110;

export type Draft = {
  map: MapDocument;
  entries: string[];
  functions: number;
  outcome: 'written' | 'updated' | 'unchanged';
  /** What drafting could not mend, such as a dead name in somebody's sentence. */
  findings: Finding[];
  hasMainPath: boolean;
  /** Algorithms to map instead, where the map has no main path or is of a large program. */
  suggestions: Suggestion[];
  /** The stages that hold none of the code that the entry points reach. */
  outside: string[];
  judgeProblem?: string;
};

const purposeOf = (graph: CodeGraph): string =>
  asProse(describedAs(graph) ?? '', 300).replace(/(?<=[\p{L}\d])$/u, '.') || PURPOSE_GAP;

/** The text to draft from. What the manifest says of the project is not the purpose of one algorithm in it. */
function opening(old: string, { graph, isAlgorithm }: Survey, isAnew: boolean): string {
  const purpose = purposeOf(graph);
  if (!old.trim()) return `# Algorithm map\n\n${isAlgorithm ? PURPOSE_GAP : purpose}\n`;
  const { lines } = parseMap(old);
  return isAnew && isAlgorithm ? lines.map((line) => (line === purpose ? PURPOSE_GAP : line)).join('\n') : old;
}

function pathsOf(code: Survey): Pick<Draft, 'hasMainPath' | 'suggestions'> {
  const calls = callsIn(code);
  const { hasMainPath } = rootsOf(code, calls);
  const isWide = !code.isAlgorithm && (!hasMainPath || code.routines.length > MAX_NAMED);
  return { hasMainPath, suggestions: isWide ? suggestionsIn(code, calls) : [] };
}

/** A function that is gone is not replaced by the whole project, which would be another map. */
async function recordedEntries(graph: CodeGraph, recorded: readonly string[]): Promise<string[]> {
  const alive = await Promise.all(recorded.map((entry) => entryExists(graph, entry)));
  const lost = recorded.find((entry) => partsOfEntry(entry).symbol);
  if (lost && !alive.includes(true))
    throw new UserError(`The map starts at ${lost}, which no longer exists. Nothing was changed.`, NAME_AN_ENTRY);
  return recorded.filter((_, index) => alive[index]);
}

export type DraftOptions = {
  host: Host;
  project: Project;
  entries: readonly string[];
  asking?: Asking;
  /** Asked before a first draft of a project with no one main path. Gives an entry, or nothing for the whole project. */
  choose?(suggestions: Suggestion[]): Promise<string | undefined>;
};

/** For a caller that cannot wait for the answer to `choose`: nothing is written, and the question comes back. */
export async function draftOrAsk(options: DraftOptions): Promise<Draft | Suggestion[]> {
  let asked: Suggestion[] | undefined;
  const choose = (suggestions: Suggestion[]): never => {
    asked = suggestions;
    throw new Error('The question is open.');
  };
  return draftMap({ ...options, choose }).catch((error) => asked ?? Promise.reject(error));
}

/** Writes the map, or brings it up to date. `undo` takes that back. */
export async function draftMap({ host, project, entries: given, asking, choose }: DraftOptions): Promise<Draft> {
  const { root } = project;
  const before = readContent(root, MAP_PATH);
  if (isBlocked(root, MAP_PATH, new Set()) || (before && !(isText(before) && isUtf8(before.bytes))))
    throw new UserError(
      `${MAP_PATH} has to be a plain UTF-8 file in a plain folder, with no link on the way. Nothing was changed.`,
      'Convert it or move it away, then run: stopdigging map draft',
    );
  const old = before?.bytes.toString() ?? '';
  const { header } = parseMap(old);
  const graph = projectGraph(root, host.env);
  const named = [...new Set(await Promise.all(given.map((entry) => entryNamed(entry, graph, host.cwd, root))))];
  const known = named.length ? named : await recordedEntries(graph, header?.entries ?? []);
  let entries = known.length ? known : await likelyEntries(graph);
  let code = await survey(graph, entries);
  if (!code.starts.length)
    throw new UserError(`No ${TITLES} program that can be read was found in ${root}.`, NAME_AN_ENTRY);
  let paths = pathsOf(code);
  const chosen = !known.length && !paths.hasMainPath && paths.suggestions.length && (await choose?.(paths.suggestions));
  if (chosen) {
    entries = [chosen];
    code = await survey(graph, entries);
    paths = pathsOf(code);
  }

  const hasMoved = String(header?.entries) !== String(entries);
  const isAnew = hasMoved && !!header && named.length > 0;
  let text = await redraft(opening(old, code, isAnew), code, isAnew);
  const { words, stages } = parseMap(text);
  const roomy = Math.max(DEFAULT_MAX_WORDS, Math.ceil((words + WORDS_PER_STAGE * stages.length) / 500) * 500);
  const newHeader = { entries, maxWords: header?.maxWords ?? roomy };
  if (hasMoved) text = withHeader(text, newHeader);
  const filled = asking && (await fillGaps(text, code, asking));
  // Once more, so that the diagram has the new names.
  if (filled && filled.text !== text) text = await redraft(filled.text, code);

  const unmarked = withoutMark(old);
  const mark = old.slice(0, old.length - unmarked.length);
  const saved = mark + withEndingsOf(unmarked, text);
  const to = { bytes: Buffer.from(saved), mode: before?.mode ?? '100644' };
  if (saved !== old)
    changeFiles(project, { what: 'the draft of the map', writes: [{ path: MAP_PATH, from: before, to }] });
  const map = parseMap(text);
  const members = membersByStage(map, code);
  return {
    ...paths,
    outside: code.isAlgorithm ? map.stages.filter((stage) => !members.has(stage)).map(({ title }) => title) : [],
    map,
    entries,
    functions: code.routines.length,
    outcome: saved === old ? 'unchanged' : before ? 'updated' : 'written',
    findings: await driftIn({ ...map, header: newHeader }, code),
    judgeProblem: filled?.problem,
  };
}
