import { projectPath } from '../../base/text/paths.ts';
import type { CallEvent, ResultEvent } from '../../events/event.ts';
import { isCode } from '../../evidence/languages/names.ts';
import type { Probe } from './probe.ts';

const MAX = { files: 40, characters: 200_000 };
const LINE_NUMBER = /^ *\d+(?:\t|→)/gm;

/** `whole`: its lines stand where they do in the file. */
export type Glimpse = { text: string; whole: boolean };

/** Keeps what a call in a saved session has shown of the code. */
function noteShown(shown: Map<string, Glimpse>, { tool, shell }: CallEvent, result: ResultEvent, root?: string): void {
  const keep = (given: string, next: (known?: Glimpse) => Glimpse | undefined): void => {
    if (!isCode(given)) return;
    const path = projectPath(given, root, (tool.kind === 'shell' && tool.cwd) || root);
    const glimpse = next(shown.get(path));
    shown.delete(path);
    if (glimpse && glimpse.text.length <= MAX.characters) shown.set(path, glimpse);
    for (const oldest of shown.keys()) if (shown.size > MAX.files) shown.delete(oldest);
  };
  const added = (known: Glimpse | undefined, text: string): Glimpse => ({
    text: `${known?.text ?? ''}\n${text}`,
    whole: false,
  });
  // The command may have seeded what the file drew on.
  if (shell?.syncs) shown.clear();
  for (const path of shell?.writes ?? [])
    keep(path, (known) => known && added(known, tool.kind === 'shell' ? tool.command : ''));
  if (result.status !== 'ok') return;
  const read =
    tool.kind === 'read' ? tool.path : shell?.effect === 'reads' && shell.reads?.length === 1 && shell.reads[0];
  if (read)
    keep(read, (known) => {
      const text = result.output.replace(LINE_NUMBER, '');
      if (tool.kind === 'read' && !tool.range) return { text, whole: true };
      return known?.whole ? known : added(known, text);
    });
  for (const edit of tool.kind === 'edit' ? tool.edits : [])
    keep(edit.path, (known) => {
      const text = edit.op === 'write' ? edit.content : result.contents?.find(({ path }) => path === edit.path)?.after;
      if (typeof text === 'string') return { text, whole: true };
      if (edit.op !== 'replace') return edit.op === 'insert' ? added(known, edit.text) : undefined;
      if (!known?.text.includes(edit.old)) return added(known, edit.new);
      return { ...known, text: known.text[edit.all ? 'replaceAll' : 'replace'](edit.old, () => edit.new) };
    });
}

/** Looks at a test's code only when its pass is in doubt. It runs nothing. */
export function chanceProbe(): Probe {
  const shown = new Map<string, Glimpse>();
  return {
    gives: 'chances',
    find(event, { call, live, root, doubtsAbout }) {
      if (event.type !== 'result' || !call) return undefined;
      if (!live) noteShown(shown, call, event, root);
      const doubts = doubtsAbout?.(call, event) ?? [];
      if (doubts.length === 0) return undefined;
      return import('./chances-analysis.ts').then(async ({ chancesInProject, chancesInShown }) => ({
        chances: await (live ? chancesInProject(doubts, live) : chancesInShown(doubts, shown)),
      }));
    },
  };
}
