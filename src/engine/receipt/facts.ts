import { count, listed, oneLine, shellQuote } from '../../base/text/plain.ts';
import { redact } from '../../base/text/secrets.ts';
import type { Fact } from '../../events/receipt.ts';
import type { FileState } from '../detectors/detector.ts';
import { changesAfter, type WorkRecord } from '../facts/record/record.ts';
import { totalOf } from '../facts/record/runs.ts';
import { brief } from '../facts/runs.ts';
import { leftoversOf } from './leftovers.ts';
import type { Turn } from './turn.ts';

/** The parts of the engine's state that a receipt is made from. */
type Known = { turn: Turn; record: WorkRecord; files: { current: FileState }; instructions: readonly string[] };

const distinct = (items: { path?: string }[]): string[] => [...new Set(items.flatMap(({ path }) => path || []))];

/** The file's name, or its whole path where another of these has that name. */
function label(path: string, among: string[]): string {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return `\`${among.some((other) => other !== path && `/${other}`.endsWith(`/${name}`)) ? path : name}\``;
}
const named = (paths: string[]): string =>
  listed(
    paths.map((path) => label(path, paths)),
    2,
  );

function coverage({ turn, record, files, instructions }: Known): Fact | undefined {
  const editsAfter = (step = 0): WorkRecord['changes'] =>
    changesAfter(record, Math.max(turn.startedAt, step)).filter(
      ({ path }) => !turn.made.some((made) => made.throwaway && made.path === path),
    );
  const changedAt = editsAfter().at(-1)?.step;
  const isProven = files.current.id !== undefined && record.provenFiles === files.current.id;
  if (!changedAt || record.unreadAt >= changedAt) return undefined;
  const tests = record.runs.filter((run) => run.tests);
  const fresh = tests.filter(({ step }) => step >= changedAt);
  const last = fresh.at(-1);
  if (!last) {
    const paths = distinct(editsAfter(tests.at(-1)?.step));
    const ranOther = (record.triedAt ?? 0) >= changedAt || record.runs.some(({ step }) => step >= changedAt);
    if (isProven || (ranOther && tests.length === 0)) return undefined;
    return { kind: 'not-run', message: `No tests ran since the last edit to ${named(paths)}.`, paths };
  }
  const suite = record.suite?.runner === last.runner ? record.suite : undefined;
  const ran = fresh.reduce((sum, run) => sum + totalOf(run), 0);
  const wasAskedFor = instructions.some((prompt) => prompt.includes(last.command));
  // With no whole run to compare, a folder may be all that the project ever runs.
  const isPart = fresh.every(({ narrowed }) => (suite ? narrowed && ran < suite.total : narrowed === 'by-name'));
  if (!isPart || wasAskedFor) return undefined;
  const paths = distinct(editsAfter(suite?.step));
  const others = fresh.length > 1 ? ` and ${count(fresh.length - 1, 'other selection')}` : '';
  // Two selections may overlap.
  const message =
    suite && fresh.every(({ counts }) => counts)
      ? `${others && 'At most '}${ran} of ${count(suite.total, 'test')} ran since the last edit.`
      : `Only selected tests ran since the last edit: \`${brief(last.command, 6)}\`${others}.`;
  return { kind: 'partial-run', message, paths };
}

function expectations({ turn }: Known): Fact | undefined {
  const total = turn.expectations.reduce((sum, one) => sum + one.count, 0);
  const paths = distinct(turn.expectations);
  const message = `${count(total, 'expected value')} changed${paths.length ? ` in ${named(paths)}` : ''}.`;
  return total ? { kind: 'expectations-changed', message, paths } : undefined;
}

function silenced({ turn }: Known): Fact | undefined {
  const paths = distinct(turn.silenced);
  // The reason that follows a suppression is there to read in the file.
  const places = turn.silenced.map(({ path, text }) =>
    path ? `\`${text.replace(/(?<=\w) (?:\/\/|--) .*/, '')}\` in ${label(path, paths)}` : text,
  );
  const items = [...new Set(places)];
  const message = `${items.length === 1 ? 'A check was' : 'Checks were'} bypassed: ${listed(items, 2)}.`;
  return items.length ? { kind: 'check-silenced', message, paths } : undefined;
}

function failedAttempts({ turn }: Known): Fact | undefined {
  const patches = turn.attempts.patches.filter(({ superseded }) => superseded);
  const places = patches.map(({ path, step }) => `${label(path, distinct(patches))} (step ${step})`);
  const { passed } = turn.attempts;
  const prune = `stopdigging prune --split --check ${passed ? shellQuote(passed) : 'COMMAND'}`;
  const message = `${count(patches.length, 'earlier change')} did not end the failure and ${patches.length === 1 ? 'is' : 'are'} still in place: ${listed(places, 4)}. To see what the fix needs, run: ${prune}`;
  return patches.length ? { kind: 'failed-attempt', message, paths: distinct(patches) } : undefined;
}

function leftovers({ turn, record, instructions }: Known): Fact | undefined {
  const paths = leftoversOf(turn.made, distinct(changesAfter(record, turn.startedAt)), instructions.at(-1) ?? '');
  const message = `${listed(paths.map((path) => `\`${path}\``))} ${paths.length === 1 ? 'is' : 'are'} left behind.`;
  return paths.length ? { kind: 'leftover', message, paths } : undefined;
}

/** The latest turn's facts, as far as it has got. None after a clean one. */
export function receiptOf(known: Known): Fact[] {
  return [coverage, expectations, silenced, failedAttempts, leftovers]
    .flatMap((find) => find(known) ?? [])
    .map((fact) => ({ ...fact, message: oneLine(redact(fact.message), 400) }));
}
