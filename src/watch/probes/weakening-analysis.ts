// Turns each kind of call, live or saved, into files before and after, for `analyseChange`.

import { realPath } from '../../base/system/project.ts';
import { isInProject, projectPath } from '../../base/text/paths.ts';
import { clip } from '../../base/text/plain.ts';
import type { CallEvent, ResultEvent } from '../../events/event.ts';
import { capWeakenings, isRestatement, type Weakening } from '../../events/weakening.ts';
import { inlineTestsStart, isCode } from '../../evidence/languages/names.ts';
import { languageOf } from '../../evidence/languages/registry.ts';
import { completed, knownOf, play, type TextEdit, type Versions } from '../../evidence/tests/apply-edits.ts';
import {
  addsTestsOnly,
  analyseChange,
  type ChangedFile,
  type History,
  mayHaveMoved,
} from '../../evidence/tests/change.ts';
import { isTestSide, testRole } from '../../evidence/tests/paths.ts';
import { restatedPiece } from '../../evidence/tests/restated-lines.ts';
import { shellEdits } from '../../evidence/tests/shell-edits.ts';
import { surplus } from '../../evidence/tests/source-change.ts';
import type { LiveContext } from './probe.ts';
import { readText, searchTests } from './weakening-files.ts';
import type { SeenFiles } from './weakening-memory.ts';

const MAX = { weakenings: 20, others: 15, quote: 300, files: 30, earlierFiles: 10 };

/** The gravest weakenings of a change, cut to a size that an event can carry. */
async function judge(files: ChangedFile[], history: History): Promise<Weakening[]> {
  if (files.every(addsTestsOnly)) return [];
  const { weakenings } = await analyseChange(files, history);
  weakenings.sort((a, b) => Number(isRestatement(a)) - Number(isRestatement(b)));
  return capWeakenings(weakenings, MAX.weakenings).map((found) => ({
    ...found,
    was: clip(found.was, MAX.quote),
    became: clip(found.became, MAX.quote),
    ...(found.others && { others: found.others.slice(0, MAX.others) }),
  }));
}

function liveHistory({ root, host, ownEdits, readBlob }: LiveContext): History {
  const baseOf = (path: string): string | null | undefined => {
    const base = ownEdits.get(path)?.base;
    return base && readBlob(base)?.toString();
  };
  return {
    baseOf,
    search: (words) => searchTests(words, { cwd: root, env: host.env, timeoutMs: 1000 }),
    otherChanges: () =>
      [...ownEdits.keys()].slice(-MAX.earlierFiles).flatMap((path) => {
        const [before, after] = [baseOf(path), readText(`${root}/${path}`)];
        return before === undefined || after === undefined ? [] : [{ path, before, after }];
      }),
  };
}

const editsOf = ({ tool }: CallEvent): TextEdit[] => (tool.kind === 'edit' ? tool.edits : []);

const inProject =
  ({ root, cwd }: LiveContext) =>
  (given: string): string =>
    projectPath(realPath(projectPath(given, undefined, cwd)), root);

const onDisk =
  ({ root }: LiveContext) =>
  (path: string): string | null | undefined =>
    isInProject(path) ? readText(`${root}/${path}`) : undefined;

/** The edit has not run: it is tried on a copy in memory. Undefined where none of its files could be read. */
export async function beforeEdit(call: CallEvent, live: LiveContext): Promise<Weakening[] | undefined> {
  const versions = play(editsOf(call), inProject(live), onDisk(live));
  const files = knownOf(versions);
  return files.length ? judge(files, liveHistory(live)) : undefined;
}

/** The edit ran before we heard of it, so the earlier text comes from the agent, or from taking the edit back. */
export async function afterEdit(call: CallEvent, result: ResultEvent, live: LiveContext): Promise<Weakening[]> {
  const reversed = editsOf(call)
    .toReversed()
    .map(
      (edit): TextEdit =>
        edit.op === 'replace' && edit.new
          ? { ...edit, old: edit.new, new: edit.old }
          : { op: 'unknown', path: edit.path },
    );
  const versions = play(reversed, inProject(live), onDisk(live));
  for (const [path, { before: now, after: earlier }] of versions) {
    const told = result.contents?.find((file) => inProject(live)(file.path) === path)?.before;
    versions.set(path, { before: told === undefined ? earlier : told, after: now });
  }
  return judge(knownOf(versions), liveHistory(live));
}

/** A call changed files in a way that its text does not show, so they come from the checkpoints around it. */
export async function afterChanges(result: ResultEvent, live: LiveContext): Promise<Weakening[]> {
  const textOf = (blob: string | undefined): string | null | undefined =>
    blob ? live.readBlob(blob)?.toString() : null;
  const changes = (result.changes ?? []).filter(({ path }) => testRole(path) || isCode(path));
  const versions: Versions = new Map();
  for (const { path, before, after } of changes
    .sort((a, b) => Number(!testRole(a.path)) - Number(!testRole(b.path)))
    .slice(0, MAX.files))
    versions.set(path, { before: textOf(before?.blob), after: after && readText(`${live.root}/${path}`) });
  const found = await judge(knownOf(versions), liveHistory(live));
  // A test that seems to be gone may have moved to a file past the limit.
  return changes.length > MAX.files ? found.filter((one) => !mayHaveMoved(one)) : found;
}

const linesOf = (text: string): string[] => text.split('\n').map((line) => line.trim());

/** Where the whole file is not known, an edit's own two texts stand for it. */
async function judgeFragment(edit: TextEdit, path: string, seen: SeenFiles, history: History): Promise<Weakening[]> {
  if (edit.op !== 'replace' && edit.op !== 'substitute') return [];
  const language = languageOf(path);
  const isOutsideTests = !testRole(path) && inlineTestsStart(path, edit.old) < 0;
  const { opening = '', closing = '' } = language?.tests.aroundFragment?.(edit.old, isOutsideTests) ?? {};
  const whole = (text: string): string =>
    language
      ? completed(opening + text + closing, language.isIndented ?? false)
      : path.endsWith('package.json')
        ? `{"scripts": {${text.replace(/"scripts": *\{|\},?\s*$/g, '')}}}`
        : text;
  const file = { path, before: whole(edit.old), after: whole(edit.new) };
  const parsed = await judge([file], { ...history, baseOf: undefined });
  const found =
    parsed.length || testRole(path) !== 'test' ? parsed : restatedPiece({ path, before: edit.old, after: edit.new });
  const { ownLines, base } = seen.file(path);
  const removed = surplus(linesOf(edit.old), linesOf(edit.new)).filter(Boolean);
  const isOwn = base === null || (removed.length ? removed : linesOf(edit.old)).every((line) => ownLines?.has(line));
  if (isOwn || !found.length)
    seen.wrote(path, removed.length && !isOwn ? [] : surplus(linesOf(edit.new), linesOf(edit.old)));
  return found.map(({ line: _, test, ...rest }) => ({
    ...rest,
    ...(test && !opening && !closing && { test }),
    ...(isOwn && { fresh: true }),
  }));
}

/** No files can be looked at, so they are pieced together from what the session has shown of them. */
export async function inSavedSession(
  call: CallEvent,
  result: ResultEvent,
  seen: SeenFiles,
  root: string | undefined,
): Promise<Weakening[]> {
  const pathOf = (given: string): string => projectPath(given, root);
  const told = (path: string) => result.contents?.find((file) => pathOf(file.path) === path);
  const { tool } = call;
  const edits = tool.kind === 'shell' ? shellEdits(tool.command, tool.cwd) : editsOf(call);
  const versions = play(edits, pathOf, (path) =>
    told(path)?.before === undefined ? seen.files.get(path)?.text : told(path)?.before,
  );
  for (const [path, file] of versions) {
    if (told(path)?.after !== undefined) file.after = told(path)?.after;
    // A file that is written whole, and was never read or changed, is new.
    if (file.before === undefined && file.after && !seen.files.has(path)) file.before = null;
  }
  const remembered = (): ChangedFile[] =>
    [...seen.files].flatMap(([path, { base, text, isEdited }]) =>
      isEdited && base !== undefined && text !== undefined ? [{ path, before: base, after: text }] : [],
    );
  const history: History = {
    baseOf: (path) => (seen.files.get(path)?.isEdited ? seen.files.get(path)?.base : undefined),
    otherChanges: () => [...remembered().slice(-MAX.earlierFiles), ...seen.sourceEdits],
    search: (words) =>
      [...seen.files].flatMap(([path, { text }]) =>
        text && isTestSide(path) && words.some((word) => text.includes(word)) ? [{ path, text }] : [],
      ),
  };
  const files = knownOf(versions);
  const pieces = edits.filter(({ path }) => !files.some((file) => file.path === pathOf(path)));
  for (const edit of pieces)
    if (edit.op === 'replace' && !testRole(pathOf(edit.path)))
      seen.noteSource({ path: pathOf(edit.path), before: edit.old, after: edit.new });
  const found = await judge(files, history);
  for (const edit of pieces.slice(0, MAX.files))
    found.push(...(await judgeFragment(edit, pathOf(edit.path), seen, history)));
  // Hunks are judged one by one, so a test that moves from one to another would look deleted.
  const arrived = new Set(
    edits.flatMap((edit) => (edit.op === 'replace' && pieces.length > 1 ? linesOf(edit.new) : [])),
  );
  const hasArrived = (one: Weakening): boolean =>
    mayHaveMoved(one) && [...arrived].some((line) => line.startsWith(linesOf(one.was)[0] ?? ''));
  for (const [path, { before, after }] of versions) seen.changed(path, before, after);
  for (const path of call.shell?.writes?.map(pathOf) ?? [])
    if (!versions.has(path) && seen.files.has(path)) seen.changed(path, undefined, undefined);
  return capWeakenings(
    found.filter((one) => !hasArrived(one)),
    MAX.weakenings,
  );
}
