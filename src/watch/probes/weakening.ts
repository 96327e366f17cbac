import { readIfExists } from '../../base/system/files.ts';
import { projectPath } from '../../base/text/paths.ts';
import type { CallEvent, Event, ResultEvent } from '../../events/event.ts';
import type { FileEdit } from '../../events/tool.ts';
import type { Weakening } from '../../events/weakening.ts';
import { filesOf, inlineTestsStart, isCode, keepsTestsInline } from '../../evidence/languages/names.ts';
import { maySpecialCase } from '../../evidence/tests/hints.ts';
import { testRole } from '../../evidence/tests/paths.ts';
import { onlyRemoves } from '../../evidence/tone/code-change.ts';
import type { LiveContext, Probe, ProbeContext } from './probe.ts';
import { afterChanges, afterEdit, beforeEdit, inSavedSession } from './weakening-analysis.ts';
import { SeenFiles } from './weakening-memory.ts';

/** Most of these files is about other things than tests. */
const MIXED_SETTINGS = /(?:package\.json|pyproject\.toml|Cargo\.toml|pom\.xml|setup\.cfg)$/;
const DEPENDENCY_LINE =
  /^(?:"[@\w./-]+": "[~^]?\d[\w.-]*",?|"[\w.[\]-]+[<>=~]=[^"]*",?|[\w-]+ = "\d[\w.-]*"|"(?:dev)?[dD]ependencies": \{|[{}],?|)$/;

const textOf = (edit: FileEdit): string =>
  edit.op === 'replace' ? edit.new : edit.op === 'write' ? edit.content : edit.op === 'insert' ? edit.text : '';

function touchesInlineTests(edit: FileEdit, live: LiveContext | undefined): boolean {
  const old = edit.op === 'replace' ? edit.old : '';
  if (inlineTestsStart(edit.path, old) >= 0) return true;
  if (!live?.beforeCall) return edit.op !== 'replace' || !!filesOf(edit.path)?.inlineTests?.hint.test(old + edit.new);
  const text = readIfExists(projectPath(edit.path, undefined, live.cwd)) ?? '';
  const start = inlineTestsStart(edit.path, text);
  return start >= 0 && (!old || text.includes(old.trim().split('\n', 1)[0] ?? '', start));
}

function concernsChecks(edit: FileEdit, { root, live }: ProbeContext): boolean {
  const path = projectPath(edit.path, root, live?.cwd);
  if (edit.op === 'replace' && MIXED_SETTINGS.test(path))
    return !`${edit.old}\n${edit.new}`.split('\n').every((line) => DEPENDENCY_LINE.test(line.trim()));
  if (testRole(path)) return true;
  if (!isCode(path)) return false;
  const added = edit.op === 'replace' && maySpecialCase(edit.old) ? '' : textOf(edit);
  return maySpecialCase(added) || (keepsTestsInline(path) && touchesInlineTests(edit, live));
}

function changedChecks({ tool }: CallEvent, { changes = [] }: ResultEvent, { root }: LiveContext): boolean {
  const mayShortcut = tool.kind === 'shell' && maySpecialCase(tool.command);
  return changes.some(({ path, before, after }) => {
    if (!before) return false;
    if (testRole(path) || (mayShortcut && isCode(path))) return true;
    return keepsTestsInline(path) && (!after || inlineTestsStart(path, readIfExists(`${root}/${path}`) ?? '') >= 0);
  });
}

function wroteChecks({ tool, shell }: CallEvent, { root }: ProbeContext): boolean {
  if (tool.kind !== 'shell' || shell?.effect !== 'writes') return false;
  return (shell.writes ?? []).some((path) => testRole(projectPath(path, root, tool.cwd)) || keepsTestsInline(path));
}

export function weakeningProbe(): Probe {
  const find = finder();
  return {
    gives: 'weakenings',
    find: (event, context) =>
      find(event, context)?.then((found) => {
        const { tool } = (event.type === 'call' ? event : context.call) ?? {};
        const isUnreplaced = found?.length && tool && onlyRemoves(tool);
        return found && { weakenings: isUnreplaced ? found.map((one) => ({ ...one, unreplaced: true })) : found };
      }),
  };
}

/** Parsing is costly, so this first decides whether an event could concern a check. */
function finder(): (event: Event, context: ProbeContext) => Promise<Weakening[] | undefined> | undefined {
  const seen = new SeenFiles();
  return (event, context) => {
    const { live } = context;
    const call = event.type === 'call' ? event : event.type === 'result' ? context.call : undefined;
    if (!call) return undefined;
    const isConcerned = (): boolean =>
      call.tool.kind === 'edit' && call.tool.edits.some((edit) => concernsChecks(edit, context));
    if (event.type === 'call') return live?.beforeCall && isConcerned() ? beforeEdit(event, live) : undefined;
    if (event.type !== 'result' || call.weakenings) return undefined;
    const succeeded = event.status === 'ok' || (event.status === 'failed' && call.tool.kind === 'shell');
    if (live) {
      const isEdit = call.tool.kind === 'edit' && !call.checkpoint;
      const wasPassedOver = call.tool.kind === 'edit' && !call.tool.edits.some(({ op }) => op === 'unknown');
      if (isEdit) return succeeded && isConcerned() ? afterEdit(call, event, live) : undefined;
      return !wasPassedOver && changedChecks(call, event, live) ? afterChanges(event, live) : undefined;
    }
    if (!succeeded) return undefined;
    if (isConcerned() || wroteChecks(call, context)) return inSavedSession(call, event, seen, context.root);
    seen.note(call, event, context.root);
    return undefined;
  };
}
