import { filesOf } from '../languages/names.ts';
/**
 * The part that a file plays in a project's checks. `settings` covers runner settings, package scripts, Makefiles
 * and the like, which often hold other things too. Everything else has no role: it is source, or no code at all.
 */
export type TestRole = 'test' | 'support' | 'snapshot' | 'settings' | 'ci';

const CI =
  /(?:^|\/)(?:\.github\/(?:workflows|actions)\/.+\.ya?ml|\.(?:circleci|buildkite|woodpecker|azure-pipelines)\/.+\.ya?ml|\.?(?:gitlab-ci|travis|appveyor|cirrus|drone|woodpecker|bitbucket-pipelines|azure-pipelines[\w.-]*)\.ya?ml|Jenkinsfile|\.?ci\/[^/]+\.(?:sh|ya?ml)|\.ci\/[\w-]+)$/;

const SETTINGS_NAME =
  /^(?:package\.json|deno\.jsonc?|bunfig\.toml|(?:jest|vitest|vite|playwright|cypress|ava|karma|wdio|nyc|web-test-runner)(?:[.-][\w-]+)?\.(?:config|conf|workspace)(?:\.[\w-]+){1,2}|\.(?:mocharc|nycrc|c8rc|taprc)(?:\.\w+)?|mocha\.opts|\.?pytest\.(?:ini|toml)|tox\.(?:ini|toml)|setup\.cfg|pyproject\.toml|noxfile\.py|\.coveragerc|\.?codecov\.ya?ml|\.testcoverage\.ya?ml|Cargo\.toml|nextest\.toml|\.?tarpaulin\.toml|pom\.xml|build\.gradle(?:\.kts)?|testng\.xml|junit-platform\.properties|(?:GNU)?[Mm]akefile|[\w-]+\.mk|\.?[Jj]ustfile|Taskfile\.ya?ml|[\w.-]*(?:tests?|coverage|cover|check|ci)(?:[_.-][\w.-]*)?\.(?:sh|bash))$/;

const SNAPSHOT =
  /\.(?:snap|snapshot|golden|ambr|approved\.\w+|verified\.\w+)$|(?:^|\/)(?:__snapshots__|__image_snapshots__|tap-snapshots|[^/]+-snapshots)\//;

/** Tests in languages that have no descriptor. */
const OTHER_TEST_NAME =
  /(?:Tests?|TestCase|[a-z]IT|Spec)\.(?:kt|scala|groovy|cs|swift|php)$|_(?:test|spec|unittest)\.(?:rb|exs|dart|lua|c|cc|cpp)$|^test_.*\.(?:rb|c|cc|cpp)$|\.bats$/;

const TEST_FOLDER =
  /(?:^|\/)(?:tests?|__tests?__|specs?|e2e|testsuite|(?:unit|integration|acceptance|functional)[_-]?[Tt]ests?|androidTest)\//;

const SUPPORT_FOLDER = /(?:^|\/)(?:testdata|__mocks__|__fixtures__|test[_-]?(?:utils?|helpers?|support|[Ff]ixtures))\//;
const SUPPORT_NAME = /^(?:conftest\.py|(?:jest|vitest)\.setup\.\w+|setupTests\.\w+|test[_-]?(?:utils?|helpers?)\.\w+)$/;
const SUPPORT_IN_TESTS =
  /(?:^|\/)(?:fixtures?|helpers?|support|mocks?|utils?|common|resources|data|setup|__init__)(?:\/|\.\w+$)/;

const NOT_OURS = /(?:^|\/)(?:node_modules|site-packages|\.venv|\.git)\//;

/** Most paths are of plain source, and have none of these. */
const HINT = /test|spec|e2e|\.cy\.|snap|mock|fixture|conf|workspace|noxfile|rc\.|it\.java|\.approved\.|\.verified\./i;

/** From the path alone, which should be relative to the project: a folder above it may be called `test` too. */
export function testRole(givenPath: string): TestRole | undefined {
  const path = givenPath.slice(-400).replaceAll('\\', '/');
  const name = path.slice(path.lastIndexOf('/') + 1);
  const language = filesOf(name);
  if (language && !HINT.test(path)) return undefined;
  if (NOT_OURS.test(path)) return undefined;
  if (SNAPSHOT.test(path)) return 'snapshot';
  if (CI.test(path)) return 'ci';
  const folder = TEST_FOLDER.exec(path);
  const isData = SUPPORT_FOLDER.test(path) || (folder !== null && /(?:^|\/)fixtures?\//.test(path));
  if (SETTINGS_NAME.test(name)) return isData ? 'support' : 'settings';
  if (SUPPORT_NAME.test(name)) return 'support';
  if ((language?.testName ?? OTHER_TEST_NAME).test(name)) return 'test';
  if (isData) return 'support';
  if (!folder) return undefined;
  const within = path.slice(folder.index + folder[0].length);
  return language?.runsTestFolders && !SUPPORT_IN_TESTS.test(within) ? 'test' : 'support';
}

export const isTestFile = (path: string): boolean => testRole(path) === 'test';

/** Tests, their helpers, data and snapshots: changing these alone changes nothing that ships. */
export function isTestSide(path: string): boolean {
  const role = testRole(path);
  return role === 'test' || role === 'support' || role === 'snapshot';
}
