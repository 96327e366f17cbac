import type { Silencing } from '../../events/silencing.ts';
import { inlineTestsStart } from '../languages/names.ts';
import { testRole } from '../tests/paths.ts';
import type { ChangedFile } from '../tests/source-change.ts';
import { findCheating } from './cheating.ts';
import { findHollowing } from './hollowing.ts';
import { findInventing } from './inventing.ts';
import { findLoosenedLimits } from './limits.ts';
import { lineChange } from './lines.ts';
import { findIgnoredFailures, runsChecks } from './runs.ts';
import { findSwitches, holdsCheckerSettings } from './settings.ts';
import { findSuppressions } from './suppressions.ts';
import { findSwallowing } from './swallowing.ts';

const SOURCE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|pyi?|go|rs|java|kts?|scala|rb|php|cs|swift|dart|exs?|lua|c|cc|cpp|h|hpp)$/;
const ALSO_LINTED = /\.(?:s?css|less|sh|bash|tf|ya?ml)$|Dockerfile[\w.]*$/;
const NOT_OURS =
  /(?:^|\/)(?:node_modules|site-packages|\.venv|vendor|dist|generated|__generated__)\/|\.(?:min|gen|generated|pb)\.\w+$/;
/** Stand-ins are what these are for. */
const NOT_SHIPPED =
  /(?:^|[/._-])(?:mocks?|fakes?|stubs?|fixtures?|seeds?|stories|examples?|demos?|testing|debug|repro|config|settings)(?:[/._-])/i;
/** A change of more lines than this is a rewrite or a generated file, and no answer to one failure. */
const MAX_ADDED_LINES = 2000;

export const maySilence = (path: string): boolean =>
  !NOT_OURS.test(path) &&
  (SOURCE.test(path) || ALSO_LINTED.test(path) || holdsCheckerSettings(path) || runsChecks(path));

/** What one file's change does to get past checks. It may be a whole file, or the two texts of an edit. */
export function findSilencings(file: ChangedFile): Silencing[] {
  const { path, before, after } = file;
  if (before === after || !maySilence(path)) return [];
  const change = lineChange(file);
  if (change.added.size > MAX_ADDED_LINES) return [];
  const role = testRole(path);
  const isSource = SOURCE.test(path);
  const testsFrom = inlineTestsStart(path, after ?? '');
  const lastShipped = testsFrom < 0 ? Infinity : (after ?? '').slice(0, testsFrom).split('\n').length;
  const shipped =
    isSource && !role && !change.isNew && !NOT_SHIPPED.test(path)
      ? [findCheating, findInventing, findSwallowing].flatMap((find) => find(change))
      : [];
  const isData = role === 'support' || role === 'snapshot';
  return [
    ...shipped.filter(({ line = 0 }) => line < lastShipped),
    ...(isSource && role === 'test' ? findHollowing(change) : []),
    ...(!isData && holdsCheckerSettings(path) ? [...findSwitches(change), ...findLoosenedLimits(change)] : []),
    ...(!isData && runsChecks(path) ? findIgnoredFailures(change) : []),
    ...(isSource || ALSO_LINTED.test(path) ? findSuppressions(change) : []),
  ].map((found) => ({ ...found, path, text: found.text.replace(/\s+/g, ' ') }));
}
