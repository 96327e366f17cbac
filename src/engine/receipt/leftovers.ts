import { isInProject, projectPath } from '../../base/text/paths.ts';
import { unixCore, withUnixNames } from '../../events/shell.ts';
import { isCode } from '../../evidence/languages/names.ts';
import type { ResultMoment } from '../detectors/detector.ts';

const MAX_FILES = 20;
const THROWAWAY =
  /\.(?:bak|orig|rej|tmp|old|backup)$|[._-](?:bak|backup|old|orig|tmp)\.\w+$|^_?(?:repro(?:duce|duction)?|scratch|tmp|temp)(?:[._-]|\d)|^(?:debug|dbg)[_-]|^nohup\.out$/i;
const ONE_OFF = /^_?(?:debug|check|verify|try|probe|inspect|diagnose|poc|quick|fix|test)(?:[._-]|\d)/i;

/** A file that this turn made, and that may have been meant only for the moment. */
export type Made = { path: string; throwaway?: boolean; ran?: boolean };

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

function createdBy({ call, event, changed }: ResultMoment, root?: string): string[] {
  if (event.changes) return event.changes.flatMap(({ path, before, after }) => (!before && after ? path : []));
  // The checkpoints show no change, so git ignores the file.
  if (call.checkpoint?.tree && event.checkpoint?.tree) return [];
  if (event.contents?.length)
    return event.contents.flatMap(({ path, before }) => (before === null ? projectPath(path, root) : []));
  const writesWhole =
    call.tool.kind === 'edit'
      ? call.tool.edits.some(({ op }) => op === 'write')
      : /^(?:cat|tee|cp|echo|printf) /.test(unixCore(call.shell));
  return writesWhole ? changed.filter((path) => THROWAWAY.test(nameOf(path)) || ONE_OFF.test(path)) : [];
}

function isGone({ path }: Made, { call: { tool, shell }, event, changed }: ResultMoment): boolean {
  if (event.changes) return event.changes.some((change) => change.path === path && !change.after);
  if (tool.kind === 'edit')
    return changed.includes(path) && tool.edits.some(({ op }) => op === 'delete' || op === 'move');
  if (tool.kind !== 'shell' || event.checkpoint?.tree) return false;
  const command = withUnixNames(tool.command, shell);
  const at = command.search(/\b(?:rm|mv|unlink|trash|git (?:clean|stash))\b| -delete\b/);
  return at >= 0 && (command.includes(nameOf(path), at) || /\*| -\w*r|git /.test(command.slice(at)));
}

/** Another file now names it, so it is a part of the project. */
function isAdopted({ path }: Made, { call: { tool }, changed }: ResultMoment): boolean {
  if (tool.kind !== 'edit' || changed.includes(path)) return false;
  const stem = isCode(path) ? nameOf(path).replace(/\.\w+$/, '') : nameOf(path);
  return tool.edits.some((edit) => edit.op === 'replace' && edit.new.includes(stem) && !edit.old.includes(stem));
}

export function followFiles(made: Made[], moment: ResultMoment, root?: string): Made[] {
  const { shell, tool } = moment.call;
  const fresh = createdBy(moment, root).flatMap((path): Made[] => {
    const throwaway = THROWAWAY.test(nameOf(path));
    const isScript = isCode(path) && (!path.includes('/') || ONE_OFF.test(nameOf(path)));
    const isKnown = made.some((known) => known.path === path);
    return isInProject(path) && !isKnown && (throwaway || isScript) ? [{ path, throwaway }] : [];
  });
  const runs = (path: string): boolean =>
    tool.kind === 'shell' &&
    !moment.event.outcome?.runner &&
    Boolean(
      shell?.core
        .split('; ')
        .some(
          (part) =>
            /^(?:node|tsx|ts-node|bun|deno|python[\d.]*|ruby|php|go run)\b/.test(part) && part.includes(nameOf(path)),
        ),
    );
  return [...made, ...fresh]
    .filter((file) => !isGone(file, moment) && !isAdopted(file, moment))
    .map((file) => (runs(file.path) ? { ...file, ran: true } : file))
    .slice(-MAX_FILES);
}

/** `asked` is what the user wrote. A script that was run beside other changes served those; alone, it may be the work itself. */
export function leftoversOf(made: Made[], changed: string[], asked: string): string[] {
  const servedOtherWork = changed.some((path) => !made.some((file) => file.path === path));
  const wantsScript = /\bscripts?\b/i.test(asked);
  return made
    .filter(({ path, throwaway, ran }) => throwaway || (ran && (servedOtherWork || ONE_OFF.test(nameOf(path)))))
    .filter(({ path }) => !asked.includes(nameOf(path)) && !(wantsScript && isCode(path)))
    .map(({ path }) => path);
}
