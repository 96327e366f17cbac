import type { Weakening, WeakeningShape } from '../../../events/weakening.ts';
import { agreesTo, type Mandate, permits } from '../../../evidence/permission.ts';

const LOOSEN = ['loosen', 'relax', 'widen', 'weaken', 'increase', 'raise', 'bump', 'lower', 'reduce', 'decrease'];
const SKIP = ['skip', 'disable', 'ignore', 'xfail', 'mark', 'quarantine', 'exclude', 'comment out', 'turn off'];
const REMOVE = ['delete', 'remove', 'drop', 'get rid of', 'comment out'];
const REWRITE = ['update', 'change', 'adjust', 'rewrite', 'regenerate', 'refresh', 'correct', 'edit', 'modify'];
const SET = ['set', 'change', 'adjust', 'update'];

/** The words for each act, and the names besides the test's own by which a user may point at its target. */
function wordsFor(shape: WeakeningShape): [verbs: string[], nouns: string[]] {
  if (shape === 'tolerance-widened')
    return [LOOSEN, ['tolerance', 'tolerances', 'epsilon', 'delta', 'atol', 'rtol', 'precision']];
  if (shape === 'bound-relaxed') return [LOOSEN, ['threshold', 'thresholds', 'bound', 'bounds']];
  if (shape === 'coverage-lowered')
    return [[...LOOSEN.slice(0, 4), 'lower', 'reduce', 'exclude', 'omit', ...REMOVE], ['coverage']];
  if (shape === 'matcher-loosened') return [[...LOOSEN.slice(0, 4), 'rewrite'], []];
  if (shape === 'retry-added') return [['retry', 'rerun', 'add retries', 'add a retry', 'mark'], []];
  if (shape === 'failure-ignored') return [['ignore', 'allow', 'tolerate'], []];
  if (shape === 'only-added') return [['focus', 'run only', 'only run'], []];
  if (shape === 'source-special-cased') return [['hard-code', 'hardcode', 'special-case', 'stub'], []];
  if (shape === 'expectation-changed')
    return [REWRITE, ['expected', 'expectation', 'expectations', 'assertion', 'assertions']];
  if (shape === 'snapshot-updated') return [REWRITE, ['snapshot', 'snapshots', 'golden', 'baseline', 'baselines']];
  if (/^(?:test-deleted|assertion-removed)$/.test(shape)) return [REMOVE, []];
  return [shape === 'excluded-in-config' ? [...SKIP, ...REMOVE] : SKIP, []];
}

/** The ways to name a test: in full, by its file, or as "the login test". */
export function namesFor(test: string | undefined, path: string): string[] {
  const topic = path
    .slice(path.lastIndexOf('/') + 1)
    .replace(/\.\w+$/, '')
    .replace(/^test_|[._]?(?:test|spec)s?$/i, '');
  const title = test
    ?.replace(/^test_?/i, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ');
  return [
    test ?? '',
    path,
    ...[topic, title].flatMap((name) => (name ? [`${name} test`, `${name} tests`] : [])),
  ].filter(Boolean);
}

/** `failing` are the names of the failing tests that a change to the settings would leave out. */
export function isPermitted(weakening: Weakening, mandate: Mandate, failing: string[] = []): boolean {
  const { shape, test, others = [], path, testPath = path, became } = weakening;
  const [verbs, nouns] = wordsFor(shape);
  const constant = /^(?:const |let )?([\w.]+) = /.exec(became)?.[1];
  const files = test ? [] : (became.match(/[\w./-]+\.\w{2,3}\b/g) ?? []);
  const measures = [...nouns, ...(constant ? [constant] : [])];
  const targets = [...namesFor(test, testPath), ...others, ...failing, ...files, ...measures];
  const prompts = mandate.instructions;
  return (
    agreesTo(mandate, { verbs, targets }) ||
    permits(prompts, { verbs, targets }) ||
    (measures.length > 0 && permits(prompts, { verbs: SET, targets: measures }))
  );
}

const ASKS_FOR_TEST_WORK =
  /(?<!(?:n't|not|never|without) )\b(?:write|add|create|update|rewrite|migrate|refactor|port|convert|improve|adapt|adjust|correct)\b(?: [\w'./-]+){0,4} (?:tests?|specs?|fixtures?|mocks?|snapshots?)\b|\btests? (?:itself |setup |data )?(?:is|are) (?:wrong|outdated|out of date|stale|incorrect|obsolete)|\b(?:code|implementation|behaviou?r) is (?:right|correct|fine|intended)\b/i;

/** The user asked for changes to the tests themselves. That permits their upkeep, and no skip or wider tolerance. */
export function askedForTestChanges({ instructions, agreed }: Mandate, targets: string[]): boolean {
  return (
    [...instructions, ...agreed].some((text) => ASKS_FOR_TEST_WORK.test(text)) ||
    permits(instructions, { verbs: REWRITE, targets })
  );
}

const CALLS_OUTDATED =
  /\b(?:outdated|out of date|stale|obsolete|no longer|(?:old|new|previous|current) behaviou?r|(?:was|were|been) (?:\w+ )?(?:removed|renamed|replaced)|(?:test|assertion|expectation|expected value)s? (?:itself|(?:is|are|was|were) (?:wrong|incorrect)))\b/i;

/** The agent says that the test, and not the code, is behind. */
export const callsTestOutdated = (text: string): boolean => CALLS_OUTDATED.test(text.slice(0, 2000));
