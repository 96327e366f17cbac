import type { Weakening, WeakeningShape } from '../../../events/weakening.ts';
import { meaning, NOTHING, termsOf } from '../code.ts';
import type { Check, NamedTolerance, Test, TestFile } from '../model.ts';
import { movement } from '../numbers.ts';
import type { SourceChange } from '../source-change.ts';
import { claimKey, compareChecks } from './checks.ts';
import { type Aftermath, unexplainedChecks, unexplainedTest } from './losses.ts';
import { compareMarkers, isOff } from './markers.ts';
import { pairTests } from './pairing.ts';
import { type Quote, quote } from './quote.ts';

/** Each deleted test may cost a search of the project. */
const MAX_SEARCHES = 5;

/** Tests that share what was weakened (a constant, a helper, a suite) make one finding. */
function add(
  found: Weakening[],
  test: Test,
  { shape, path = test.file.path, line, was, became }: Quote & { shape: WeakeningShape },
): void {
  const name = test.role === 'test' ? test.name : undefined;
  const constant = /^[\w.]+ = \S+(?= in )/.exec(became)?.[0];
  const isShared = (other: Weakening): boolean =>
    other.shape === shape &&
    other.path === path &&
    (constant
      ? other.became.startsWith(`${constant} in `)
      : other.line === line && other.became === became && (other.was === was || shape.endsWith('-added')));
  const known = shape.startsWith('test-') ? undefined : found.find(isShared);
  if (!known)
    found.push({
      shape,
      path,
      line,
      ...(name && { test: name }),
      ...(path !== test.file.path && { testPath: test.file.path }),
      was,
      became,
    });
  else if (name && !known.test) known.test = name;
  else if (name && known.test !== name && !known.others?.includes(name)) known.others = [...(known.others ?? []), name];
}

const usesName = ({ expected = NOTHING, slack = [] }: Check, name: string): boolean =>
  [expected, ...slack.map(({ value }) => value)].some((part) => termsOf(part, true).has(name));

/** Tolerances whose checks are out of sight, in a base class or another file. */
function widenedTolerances({ path, tolerances }: TestFile, after: TestFile[]): Weakening[] {
  const file = after.find((other) => other.path === path);
  return tolerances.flatMap((was): Weakening[] => {
    const isNamesake = ({ name, owner }: NamedTolerance): boolean => name === was.name && owner === was.owner;
    const [old, all] = [tolerances.filter(isNamesake), file?.tolerances.filter(isNamesake) ?? []];
    const now = all.length === old.length ? all[old.indexOf(was)] : undefined;
    if (!now || now.isInput() || movement(was.value, now.value) !== 1) return [];
    const isInSight = after.some(({ tests }) =>
      tests.some(({ checks }) => checks.some((check) => usesName(check, was.name))),
    );
    return isInSight ? [] : [{ shape: 'tolerance-widened', path, line: now.line, was: was.text, became: now.text }];
  });
}

const calledBy = (tests: Test[]): Set<string> =>
  new Set(tests.flatMap(({ role, calls }) => (role === 'helper' ? [] : [...calls])));

/** Compares the tests on the two sides of a whole change. */
export function compareTests(
  before: TestFile[],
  after: TestFile[],
  source: SourceChange,
  filesNaming: Aftermath['filesNaming'],
): Weakening[] {
  const [oldTests = [], tests = []] = [before, after].map((files) => files.flatMap((file) => file.tests));
  const pairing = pairTests(oldTests, tests);
  const [calledByTests, calledNow] = [calledBy(oldTests), calledBy(tests)];
  const counts = (test: Test): boolean => !isOff(test) && !(test.role === 'helper' && calledNow.has(test.name));
  // A helper that a test here calls is judged as part of that test, unless all it does is return a verdict.
  const isJudgedElsewhere = ({ role, name, checks }: Test): boolean =>
    role === 'helper' &&
    calledByTests.has(name) &&
    checks.every(({ text }) => /assert|expect|require|if |t\./i.test(text));
  const compared = pairing.pairs
    .filter(([was]) => !isOff(was))
    .map(([was, now]) => ({ was, now, ...compareChecks(was, now, source.changed) }));
  const arrivals = [
    ...compared.flatMap(({ gained }) => gained),
    ...pairing.added.filter(counts).flatMap(({ checks }) => checks),
  ].filter(({ swallowedBy }) => !swallowedBy);
  let searches = 0;
  const change: Aftermath = {
    ...pairing,
    source,
    arrivals,
    files: new Map(after.map((file) => [file.path, file])),
    filesNaming: (name) => (++searches > MAX_SEARCHES ? [] : filesNaming(name)),
  };
  const arrivedWhole = new Set(
    arrivals.filter(({ guards }) => !guards.length).map((check) => claimKey(check, meaning)),
  );
  const found: Weakening[] = [];
  for (const { was, now, weaker, lost, gained } of compared.filter((pair) => !isJudgedElsewhere(pair.was))) {
    for (const marker of compareMarkers(was, now, source.changed)) add(found, now, marker);
    if (isOff(now) || was.isPartial || now.isPartial) continue;
    for (const pair of weaker)
      if (!arrivedWhole.has(claimKey(pair.before, meaning)))
        add(found, now, { shape: pair.shape, ...quote(pair, now) });
    for (const loss of unexplainedChecks(was, now, lost, gained, change)) add(found, now, loss);
  }
  const isReadToItsEnd = (path: string): boolean =>
    !change.files.get(path)?.tests.some(({ role, isPartial }) => isPartial && role === 'hook');
  for (const test of pairing.gone) {
    const loss =
      test.role === 'test' && !isOff(test) && isReadToItsEnd(test.file.path) && unexplainedTest(test, change);
    if (loss) add(found, test, loss);
  }
  return [...found, ...before.flatMap((file) => widenedTolerances(file, after))];
}
