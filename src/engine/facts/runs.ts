import { fingerprint } from '../../base/text/hash.ts';
import { oneLine } from '../../base/text/plain.ts';
import type { CallEvent } from '../../events/event.ts';
import type { Outcome } from '../../events/outcome.ts';
import type { Tool } from '../../events/tool.ts';
import { hasWords } from '../../evidence/results/normalise.ts';
import type { Context, ResultMoment } from '../detectors/detector.ts';

/** Options that change what a run prints, and not what it runs. */
const DISPLAY_OPTION =
  / (?:-[vqs]+|-r[a-zA-Z]{1,3}|--(?:verbose|quiet|silent|nocapture|no-header|no-colou?r|colou?rs?|showlocals)(?:=\S+)?|--(?:test-reporter|reporter|tb|durations)[= ]\S+|-count[= ]1)(?= |$)/g;

const toolIds = new WeakMap<Tool, string>();

/** Equal for two calls with the very same input, which may be a whole file. */
export function toolId({ tool }: CallEvent): string {
  const id = toolIds.get(tool) ?? fingerprint(JSON.stringify(tool));
  toolIds.set(tool, id);
  return id;
}

/** Equal for two commands that run the same things in the same way. */
export function commandId({ shell }: CallEvent): string {
  const core = (shell?.core ?? '')
    .replace(DISPLAY_OPTION, '')
    .replace(/ --$/, '')
    .replace(/^(npm|pnpm|yarn) run (?=test)/, '$1 ');
  return fingerprint(`${core}\0${shell?.environment}`);
}

/** The outcome of a call that ran a program to its end, as against one that looked at something or waited for it. */
export function outcomeOfRun({ call: { tool, shell }, event }: ResultMoment): Outcome | undefined {
  if (event.status !== 'ok' && event.status !== 'failed') return undefined;
  if (tool.kind === 'poll') return event.outcome?.runner || event.exitCode ? event.outcome : undefined;
  return tool.kind === 'shell' && shell?.effect !== 'reads' ? event.outcome : undefined;
}

export function commandOf({ tool, shell, name }: CallEvent): string {
  return oneLine(tool.kind === 'shell' ? shell?.core || tool.command : name, 60);
}

/** A few words of someone else's text, so that a message keeps to its length. */
export function brief(text: string, words: number): string {
  const all = oneLine(text, words * 14).split(' ');
  return all.length > words ? `${all.slice(0, words).join(' ')}…` : all.join(' ');
}

/** What failed: a test where one is named, or else the error. */
export function subjectOf({ failures: [first] }: Outcome, call: CallEvent): string {
  return oneLine(first?.test ?? first?.reason ?? commandOf(call), 200);
}

export function failureOf({ failures: [first] }: Outcome): string {
  return oneLine([first?.test ?? '', first?.reason ?? ''].filter(hasWords).join(': ') || 'it gave no reason', 200);
}

/** Every failure in the run is that of a test already found to be flaky. */
export function isKnownFlake({ failures }: Outcome, call: CallEvent, context: Context): boolean {
  const flaky = context.flakes().filter(({ state }) => state !== 'closed');
  const names = failures.length > 0 ? failures.map(({ test }) => test) : [undefined];
  return flaky.length > 0 && names.every((test) => flaky.some(({ target }) => target === (test ?? commandOf(call))));
}

/** Adds an item, or moves it to the end, and forgets the oldest. */
export function keepRecent<Item>(list: Item[], item: Item, max: number): Item {
  const index = list.indexOf(item);
  if (index >= 0) list.splice(index, 1);
  if (list.push(item) > max) list.shift();
  return item;
}
