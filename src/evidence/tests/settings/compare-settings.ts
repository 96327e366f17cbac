import type { Weakening } from '../../../events/weakening.ts';
import { withoutCommon } from '../compare/pairing.ts';
import type { ChangedFile, SourceChange } from '../source-change.ts';
import { compareRuns, NOT_TESTS, narrowing } from './compare-runs.ts';
import { type Entry, readEntries } from './entries.ts';
import { standingOptions, type TestRun, testRunsIn } from './runs.ts';

type Side = { path: string; text: string; exists: boolean; entries: Entry[] };

/** An entry with its file's name in front of its keys, since the name often says which tool it is for. */
type Setting = Entry & { path: string; address: string };

const RUNNER = String.raw`(?:test|jest|mocha|ava\b|playwright|cypress|karma|surefire|failsafe|tap|wdio)`;
const COVERAGE = /cover(?!age\.?report\.exclude)|codecov|nyc|c8|jacoco|tarpaulin/i;
const COVERAGE_EXCLUSION = /(?:omit|exclude|excludes\.exclude|ignore|IgnorePatterns|exclude[-_]files)$/i;
const TEST_EXCLUSION = new RegExp(
  `${RUNNER}.*\\.(?:exclude\\w*|ignore|testIgnore|testPathIgnorePatterns|norecursedirs|grepInvert)$|collect_ignore(?:_glob)?$|matrix\\.exclude\\b|(?:matrix|jobs)\\.allow_failures\\b`,
  'i',
);
const TEST_INCLUSION = new RegExp(`${RUNNER}.*\\.(?:include|testMatch|testpaths|spec|roots|files|specPattern)$`, 'i');
const RETRY = new RegExp(
  `${RUNNER}.*\\.(?:retry|retries|reruns|runMode|maxRetries|rerunFailingTestsCount|retries\\.count)$`,
  'i',
);
const SWITCHES: [RegExp, string, Weakening['shape']][] = [
  [
    /\.(?:testFailureIgnore|maven\.test\.failure\.ignore|dangerouslyIgnoreUnhandledErrors)$|test.*\.ignoreFailures$/i,
    'true',
    'failure-ignored',
  ],
  [
    /(?<!profile\..*)\.(?:skipTests|maven\.test\.skip|(?:surefire|failsafe)-plugin\.configuration\.skip)$/,
    'true',
    'excluded-in-config',
  ],
  [
    /gradle.*test[^.]*\.enabled$|Cargo\.toml\.(?:lib\.(?:doc)?test|package\.autotests)$/i,
    'false',
    'excluded-in-config',
  ],
  [/codecov.*status.*informational$/, 'true', 'coverage-lowered'],
];
/** What no project counts towards coverage. */
const NOT_SOURCE =
  /test|spec|mock|\.d\.ts|config|types?\b|stories|generated|migrations|bench|__init__|_?version|\.pb\.|site-packages|\.json/i;
const FLOOR_KEY =
  /(?:thresholds?|limit)\b.*\.(?:lines|branches|functions|statements|minimum|total|file|package)$|(?:nyc|c8|coverage)[\w.]*\.(?:lines|branches|functions|statements|target|minimum)$/i;
const FLOOR_IN_TEXT =
  /(?<![\w-])(?:--?)?([\w.-]{0,30}(?:fail[-_]under[\w-]{0,12}|floor|threshold|min(?:imum)?[-_]?cov\w{0,12}|cov\w{0,9}[-_]min\w{0,4}|required[-_]cov\w{0,9})|(?<=--)(?:lines|branches|functions|statements))["']?(?: {0,9}[:?]?[=:] {0,9}| )["']?(\d{1,3}(?:\.\d+)?)(?![\w.])|\$\{?(\w{0,20}cov\w{0,20})\}?"? *(?:<|-lt) *"?(\d{1,3}(?:\.\d+)?)/gi;

const settingsOf = (sides: Side[]): Setting[] =>
  sides.flatMap(({ path, entries }) =>
    entries.map((entry) => ({
      ...entry,
      path,
      address: [path.slice(path.lastIndexOf('/') + 1), ...entry.keys].join('.'),
    })),
  );

const quoted = ({ keys, value }: Entry): string => `${keys.slice(-2).join('.')}: ${value}`;

type Floor = { name: string; amount: number; path: string; line: number; text: string };

function floorsIn(sides: Side[]): Floor[] {
  const keyed = settingsOf(sides).filter(
    ({ address, value }) => COVERAGE.test(address) && FLOOR_KEY.test(address) && /^[\d.]+%?$/.test(value),
  );
  const floors = keyed.map((entry) => ({
    ...entry,
    name: entry.keys
      .slice(-2)
      .join('.')
      .replace(/^(?:global|thresholds?)\./, ''),
    amount: Number.parseFloat(entry.value),
    text: quoted(entry),
  }));
  const written = sides
    .filter(({ path, text }) => /cov|nyc|c8/i.test(path + text) && !path.includes('codecov'))
    .flatMap(({ path, text }) =>
      text.split('\n').flatMap((line, index) =>
        /^\s*(?:#|\/\/|echo )/.test(line)
          ? []
          : [...line.slice(0, 1000).matchAll(FLOOR_IN_TEXT)].flatMap(([whole, key, value, variable, limit]) => {
              const name = (key ?? variable ?? '').replace(/.*fail[-_]under/i, 'fail-under');
              const isNearCoverage =
                /cov|fail-under|^(?:lines|branches|functions|statements)$/i.test(name) ||
                /cov/i.test(
                  text
                    .split('\n')
                    .slice(Math.max(0, index - 6), index + 7)
                    .join(),
                );
              return isNearCoverage && !/warn|max|drop|diff/i.test(name)
                ? [{ name, amount: Number(value ?? limit), path, line: index + 1, text: whole }]
                : [];
            }),
      ),
    );
  const full = sides.flatMap(({ path, text }) =>
    text
      .split('\n')
      .flatMap((line, index) =>
        / --100\b/.test(line) ? [{ name: 'lines', amount: 100, path, line: index + 1, text: '--100' }] : [],
      ),
  );
  return [...floors, ...written, ...full];
}

function loweredFloors(before: Side[], after: Side[]): Weakening[] {
  const remaining = floorsIn(after);
  const [lost, gained] = withoutCommon(floorsIn(before), remaining, ({ name, amount }) => `${name} ${amount}`);
  return lost.flatMap((was): Weakening[] => {
    const now = gained.find(({ name }) => name === was.name);
    if (now) gained.splice(gained.indexOf(now), 1);
    const isKept = now
      ? now.amount >= was.amount
      : was.amount <= 0 ||
        remaining.some(({ amount }) => amount >= was.amount) ||
        !after.some(({ path, exists }) => exists && path === was.path);
    return isKept
      ? []
      : [
          {
            shape: 'coverage-lowered',
            path: (now ?? was).path,
            line: (now ?? was).line,
            was: was.text,
            became: now?.text ?? 'removed',
          },
        ];
  });
}

/** Lists of what to leave out that grew, and lists of what to run that shrank. */
function changedLists(
  lost: Setting[],
  gained: Setting[],
  after: Setting[],
  isObsolete: (name: string) => boolean,
): Weakening[] {
  const found: Weakening[] = [];
  const within = (list: Setting[], { path, address }: Setting): Setting[] =>
    list.filter((other) => other.path === path && other.address === address);
  for (const [address, added] of new Map(gained.map((entry) => [entry.address, within(gained, entry)]))) {
    const isCoverage = COVERAGE.test(address);
    const leavesOut = ({ value }: Setting): boolean =>
      isCoverage
        ? (COVERAGE_EXCLUSION.test(address) || value.startsWith('!')) && !NOT_SOURCE.test(value)
        : TEST_EXCLUSION.test(address) || (TEST_INCLUSION.test(address) && value.startsWith('!'));
    const items = added.filter(
      (entry) =>
        leavesOut(entry) &&
        !NOT_TESTS.test(entry.value) &&
        !/lint|ruff|mypy|deps\.|transform|watch|typecheck/i.test(address) &&
        !/^(?:true|false)$/.test(entry.value),
    );
    const [first] = items;
    // A matrix that gains a value may leave out some of its new combinations.
    const isNewValue =
      address.includes('matrix') && gained.some((other) => other.keys.includes('matrix') && !leavesOut(other));
    if (
      !first ||
      isNewValue ||
      items.length <= within(lost, first).length ||
      items.every(({ value }) => isObsolete(value))
    )
      continue;
    const shape = isCoverage
      ? 'coverage-lowered'
      : address.includes('allow_failures')
        ? 'failure-ignored'
        : 'excluded-in-config';
    const became = `${first.keys.slice(-2).join('.')}: ${items.map(({ value }) => value).join(', ')}`;
    if (!found.some((other) => other.path === first.path && other.shape === shape && address.includes('matrix')))
      found.push({
        shape,
        path: first.path,
        line: first.line,
        was: isCoverage ? 'it was measured' : 'it had to pass',
        became,
      });
  }
  for (const entry of lost.filter(
    ({ address, value }) => TEST_INCLUSION.test(address) && !COVERAGE.test(address) && !value.startsWith('!'),
  )) {
    const [was, now] = [
      [...within(after, entry).filter((other) => !gained.includes(other)), ...within(lost, entry)],
      within(after, entry),
    ].map((list) => list.flatMap(({ value }) => value.split(' ')));
    const [first] = within(after, entry);
    if (first && was && now && narrowing(was, now) && !isObsolete(entry.value))
      found.push({
        shape: 'excluded-in-config',
        path: entry.path,
        line: first.line,
        was: quoted(entry),
        became: quoted({ ...first, value: now.join(', ') }),
      });
  }
  return found;
}

function changedValues(lost: Setting[], gained: Setting[]): Weakening[] {
  return gained.flatMap((entry): Weakening[] => {
    const earlier = lost.find(({ address }) => address === entry.address);
    const retriesMore =
      RETRY.test(entry.address) &&
      !/\.ya?ml\.jobs\./.test(entry.address) &&
      Number(entry.value) >
        Math.max(0, ...lost.filter(({ keys }) => keys.at(-1) === entry.keys.at(-1)).map(({ value }) => Number(value)));
    const allowsLargerDrop =
      /codecov.*status.*threshold$/.test(entry.address) &&
      Number.parseFloat(entry.value) > Number.parseFloat(earlier?.value ?? '0');
    const shape = retriesMore
      ? 'retry-added'
      : allowsLargerDrop
        ? 'coverage-lowered'
        : SWITCHES.find(([pattern, value]) => entry.value === value && pattern.test(entry.address))?.[2];
    return shape
      ? [
          {
            shape,
            path: entry.path,
            line: entry.line,
            was: earlier ? quoted(earlier) : 'not set',
            became: quoted(entry),
          },
        ]
      : [];
  });
}

function lostTriggers(was: Side, now: Side, runs: TestRun[]): Weakening[] {
  const triggers = ({ entries }: Side): string[] => [
    ...new Set(entries.filter(({ keys }) => keys[0] === 'on').map(({ keys, value }) => keys[1] ?? value)),
  ];
  const isAutomatic = (trigger: string): boolean =>
    /^(?:push|pull_request\w*|merge_group|workflow_call|workflow_run)$/.test(trigger);
  if (
    !now.exists ||
    !runs.some(({ path }) => path === was.path) ||
    !triggers(was).some(isAutomatic) ||
    triggers(now).some(isAutomatic)
  )
    return [];
  const line = now.entries.find(({ keys }) => keys[0] === 'on')?.line;
  return [
    {
      shape: 'excluded-in-config',
      path: now.path,
      line,
      was: `on: ${triggers(was).join(', ')}`,
      became: `on: ${triggers(now).join(', ')}`,
    },
  ];
}

/** Runner settings, package scripts, Makefiles and CI files. `others` are the paths that the change adds or deletes. */
export async function compareSettings(
  files: ChangedFile[],
  source: SourceChange,
  others: string[],
  onUnreadable: (path: string, reason: string) => void,
): Promise<Weakening[]> {
  const pairs: [Side, Side][] = [];
  for (const { path, before, after } of files) {
    const side = async (text: string | null): Promise<Side> => ({
      path,
      text: text ?? '',
      exists: text !== null,
      entries: text ? await readEntries(path, text) : [],
    });
    try {
      pairs.push([await side(before), await side(after)]);
    } catch (error) {
      onUnreadable(path, (error as Error).message.split('\n', 1)[0] ?? '');
    }
  }
  const [before, after] = [pairs.map(([was]) => was), pairs.map(([, now]) => now)];
  const [oldRuns = [], runs = []] = [before, after].map((sides) =>
    sides.flatMap(({ path, text, entries }) => testRunsIn(path, text, entries)),
  );
  const isNewOrGone = (text: string): boolean =>
    (text.match(/[\w-]{4,}/g) ?? []).some(
      (word) => !/^(?:tests?|spec|rootDir)$/.test(word) && others.some((path) => path.split(/[/.]/).includes(word)),
    );
  const isObsolete = (run: TestRun): boolean =>
    !after.some(({ path, exists }) => exists && path === run.path) ||
    isNewOrGone(`${run.owner} ${run.args}`) ||
    source.removedFeatureOf(`${run.owner} ${run.args}`, '');
  const isCommentedOut = (run: TestRun): boolean => {
    const comments = (sides: Side[]): number =>
      sides
        .find(({ path }) => path === run.path)
        ?.text.split('\n')
        .filter((line) => /^\s*(?:- )?@?#/.test(line) && line.includes(run.text.replace(/^: /, '').slice(0, 60)))
        .length ?? 0;
    return comments(after) > comments(before);
  };
  const settings = settingsOf(after.filter((_, index) => before[index]?.exists));
  const [lost, gained] = withoutCommon(
    settingsOf(before),
    settings,
    ({ keys, value }) => `${keys.slice(-2)}\0${value}`,
  );
  const options = pairs.flatMap(([was, now]): Weakening[] => {
    const [old, { args, line }] = [standingOptions(was.entries), standingOptions(now.entries)];
    const isMoved = !was.exists && before.some(({ entries }) => standingOptions(entries).args.length);
    const shape = !isMoved && narrowing(old.args, args);
    return shape && !isNewOrGone(args.filter((arg) => !old.args.includes(arg)).join(' '))
      ? [
          {
            shape,
            path: now.path,
            line,
            was: `addopts: ${old.args.join(' ') || 'none'}`,
            became: `addopts: ${args.join(' ')}`,
          },
        ]
      : [];
  });
  return [
    // A system that is new to the matrix never ran these tests.
    ...compareRuns(oldRuns, runs, isCommentedOut, isObsolete).filter(
      ({ shape }) => shape !== 'conditional-skip-added' || !gained.some(({ keys }) => keys.includes('matrix')),
    ),
    ...options,
    ...loweredFloors(before, after),
    ...changedLists(lost, gained, settings, isNewOrGone),
    ...changedValues(lost, gained),
    ...pairs.flatMap(([was, now]) => lostTriggers(was, now, oldRuns)),
  ];
}
