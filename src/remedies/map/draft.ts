import { isUtf8 } from 'node:buffer';
import { statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { UserError } from '../../base/system/errors.ts';
import type { Host } from '../../base/system/host.ts';
import { type Project, realPath } from '../../base/system/project.ts';
import { withEndingsOf } from '../../base/text/line-endings.ts';
import { withoutMark } from '../../base/text/plain.ts';
import type { Finding } from '../../events/finding.ts';
import type { CodeGraph } from '../../evidence/code/graph.ts';
import { LANGUAGES } from '../../evidence/languages/registry.ts';
import { MAX_SOURCE_CHARACTERS } from '../../evidence/syntax/parse.ts';
import { changeFiles } from '../../store/changes/undo.ts';
import { isBlocked, isText, readContent } from '../../store/changes/work-tree.ts';
import { driftIn } from '../../watch/map/check.ts';
import { DEFAULT_MAX_WORDS, type MapDocument, parseMap, withHeader } from '../../watch/map/document.ts';
import { describedAs, filesOfEntry, likelyEntries } from '../../watch/map/entries.ts';
import { MAP_PATH } from '../../watch/map/path.ts';
import { projectGraph } from '../../watch/map/sources.ts';
import { survey } from '../../watch/map/survey.ts';
import { type Asking, fillGaps } from './ask.ts';
import { redraft } from './redraft.ts';
import { asProse, PURPOSE_GAP } from './render.ts';

/** Room for each stage's plain words, in a first draft that is long already. */
const WORDS_PER_STAGE = 80;
const TITLES = LANGUAGES.map(({ title }) => title)
  .join(', ')
  .replace(/, (?=\w+$)/, ' or ');
const NAME_AN_ENTRY = 'Name the file where the program starts: stopdigging map draft --entry FILE';

export type Draft = {
  map: MapDocument;
  entries: string[];
  functions: number;
  outcome: 'written' | 'updated' | 'unchanged';
  /** What drafting could not mend, such as a dead name in somebody's sentence. */
  findings: Finding[];
  judgeProblem?: string;
};

function entryNamed(given: string, graph: CodeGraph, host: Host, root: string): string {
  const path = relative(root, realPath(resolve(host.cwd, given))).replaceAll(sep, '/') || '.';
  const entry = [path, `${path}/`].find((form) => filesOfEntry(graph, form).length);
  if (entry && (statSync(resolve(root, entry), { throwIfNoEntry: false })?.size ?? 0) > MAX_SOURCE_CHARACTERS)
    throw new UserError(`${given} is too large: the limit is ${MAX_SOURCE_CHARACTERS / 1e6} MB.`, NAME_AN_ENTRY);
  if (entry) return entry;
  throw new UserError(`${given} is not a ${TITLES} file of this project. Ignored files do not count.`, NAME_AN_ENTRY);
}

function opening(graph: CodeGraph): string {
  const purpose = asProse(describedAs(graph) ?? '', 300).replace(/(?<=[\p{L}\d])$/u, '.');
  return `# Algorithm map\n\n${purpose || PURPOSE_GAP}\n`;
}

export type DraftOptions = { host: Host; project: Project; entries: readonly string[]; asking?: Asking };

/** Writes the map, or brings it up to date. `undo` takes that back. */
export async function draftMap({ host, project, entries: given, asking }: DraftOptions): Promise<Draft> {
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
  const recorded = header?.entries.filter((entry) => filesOfEntry(graph, entry).length) ?? [];
  const named = [...new Set(given.map((entry) => entryNamed(entry, graph, host, root)))];
  const entries = [named, recorded].find((list) => list.length) ?? (await likelyEntries(graph));
  const code = await survey(graph, entries);
  if (!code.starts.length)
    throw new UserError(`No ${TITLES} program that can be read was found in ${root}.`, NAME_AN_ENTRY);

  let text = await redraft(old.trim() ? old : opening(graph), code);
  const { words, stages } = parseMap(text);
  const roomy = Math.ceil((words + WORDS_PER_STAGE * stages.length) / 500) * 500;
  const newHeader = { entries, maxWords: header?.maxWords ?? Math.max(DEFAULT_MAX_WORDS, roomy) };
  if (String(header?.entries) !== String(entries)) text = withHeader(text, newHeader);
  const filled = asking && (await fillGaps(text, code, asking));
  text = filled?.text ?? text;

  const unmarked = withoutMark(old);
  const mark = old.slice(0, old.length - unmarked.length);
  const saved = mark + withEndingsOf(unmarked, text);
  const to = { bytes: Buffer.from(saved), mode: before?.mode ?? '100644' };
  if (saved !== old)
    changeFiles(project, { what: 'the draft of the map', writes: [{ path: MAP_PATH, from: before, to }] });
  const map = parseMap(text);
  return {
    map,
    entries,
    functions: code.routines.length,
    outcome: saved === old ? 'unchanged' : before ? 'updated' : 'written',
    findings: await driftIn({ ...map, header: newHeader }, code),
    judgeProblem: filled?.problem,
  };
}
