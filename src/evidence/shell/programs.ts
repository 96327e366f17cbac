import type { Deed } from '../../events/deed.ts';

/** What well-known programs do. Each pattern is tried on a command's name and arguments, joined by spaces. */
const anyOf = (...patterns: string[]): RegExp => new RegExp(`^(?:${patterns.join('|')})(?: |$)`);

/** Options and their values, between a program and its subcommand. */
const OPTIONS = String.raw`(?: [-+]\S+(?: [^-\s]\S*)?){0,6}`;
const SCRIPT = String.raw`(?:npm|pnpm|yarn|bun)${OPTIONS}(?: workspace \S+)?(?: run(?:-script)?)?${OPTIONS}`;
const TASK = String.raw`(?:g?make|just|task|mise|rake|turbo|nx|lerna|hatch|invoke|poe|composer|mage|ninja|deno task)(?: \S+){0,6}?`;
const JVM = String.raw`(?:mvnw?|gradlew?|sbt|lein|ant|mill|bazel(?:isk)?)(?: \S+){0,8}?`;
const INTERPRETER = String.raw`(?:node|tsx|ts-node|bun|python[\d.]*|ruby|php|perl|bash|sh|lua|Rscript)(?: -\S+){0,4}`;
const TEST_FILE = String.raw`(?:\S*/)?(?:(?:run[-_]?)?tests?(?:[-_][\w-]+)?|[\w.-]+[._-](?:test|spec)s?)\.\w{1,4}`;

export const RUNS_TESTS = anyOf(
  'pytest|py\\.test|unittest|nose2|nosetests|tox|nox|trial|behave|doctest|jest|vitest|mocha|ava|tap|tape|jasmine|karma',
  'uvu|rspec|cucumber|phpunit|pest|paratest|behat|ctest|bats|prove|busted|gotestsum|ginkgo|nyc|c8|Invoke-Pester',
  String.raw`coverage run(?: \S+){0,4} (?:pytest|unittest|${TEST_FILE})`,
  String.raw`(?:node|tsx)(?: \S+){0,6} --test`,
  `(?:go|cargo|dotnet|swift|deno|mix|dart|flutter|zig|stack|cabal|dune|forge|meson|ng|playwright|rails|hardhat|react-scripts|django(?:-admin)?|rebar3|gleam|zig build)${OPTIONS} (?:test|nextest|runtest|eunit)(?::\\S+)?`,
  String.raw`cypress run|crystal spec|xcodebuild(?: \S+){0,12} test`,
  String.raw`(?:${INTERPRETER} )?(?:\S*/)?(?:manage\.py|setup\.py|artisan) test`,
  String.raw`${SCRIPT} (?:t|(?:[\w-]+:)?(?:tests?|e2e|spec|jest|vitest|mocha|coverage)(?:[:_-]\S+)?)`,
  String.raw`${TASK} (?:(?:\w+[-_:])?(?:tests?|spec)(?:[-_:]\S+)?|unittests?)`,
  String.raw`(?:pnpm|yarn|bun) (?:turbo|nx)(?: \S+){0,4}? test(?::\S+)?`,
  String.raw`php(?: -\S+(?: \S+=\S+)?){0,4} (?:\S*/)?(?:phpunit(?:\.phar)?|pest|paratest)`,
  `g?make${OPTIONS} check`,
  String.raw`${JVM} (?:\S*:)?(?:test\w*|\w+Test|verify|check)`,
  `(?:${INTERPRETER} )?${TEST_FILE}`,
);

export const CHECKS = anyOf(
  'tsc|vue-tsc|eslint|oxlint|stylelint|svelte-check|depcruise|knip|mypy|pyright|pylint|flake8|pyflakes|pycodestyle|bandit',
  'py_compile|compileall|rubocop|phpstan|psalm|phpcs|shellcheck|hadolint|yamllint|actionlint|markdownlint|staticcheck',
  'gcc|g\\+\\+|cc|c\\+\\+|clang|clang\\+\\+|rustc|javac|kotlinc|ghc|swiftlint|ktlint|cppcheck|clang-tidy|webpack|rollup',
  'ruff check|biome (?:check|lint|ci)|golangci-lint run|node (?:--check|-c)|(?:ba)?sh -n|php -l|ruby -c|cmake --build',
  String.raw`(?:prettier|black|isort|ruff format|cargo fmt|rustfmt|terraform fmt|deno fmt)(?: \S+){0,8} --?(?:check|diff)\S*`,
  `(?:go|cargo|dotnet|swift|deno|mix|dart|flutter|zig|stack|cabal|dune|vite|next|nuxt|astro|ng|terraform)${OPTIONS} (?:build|check|vet|clippy|lint|compile|analyze|validate)`,
  String.raw`(?:${SCRIPT}|${TASK}) (?:build|compile|lint|check|type-?check|check-types|types|tsc|eslint|vet|all)(?:[:_-]\S+)?`,
  String.raw`${JVM} (?:\S*:)?(?:build|compile\w*|assemble\w*|package|lint)`,
  String.raw`(?:g?make|ninja)(?: -j ?\d*| -C \S+| -[sk]){0,4}$`,
);

/** Turns a check into an edit. */
export const FIXES =
  / (?:--fix\S*|--write|--apply\S*|--auto-?correct\S*|--update-?[sS]napshots?|--snapshot-update|--update|--bless)(?: |$)|^(?:jest|vitest|npm|yarn|pnpm) .*-u(?: |$)|^rubocop .*-[aA]\b|[:_-](?:fix|update)(?: |$)/;

export const FORMATS = anyOf(
  'black|isort|rustfmt|autopep8|ruff format|(?:cargo|go|terraform|deno|zig) fmt|(?:dotnet|mix|dart) format',
  String.raw`(?:prettier|gofmt|goimports|clang-format|biome)(?: \S+){0,8} (?:--write|-w|-i)`,
  `${SCRIPT} (?:format|fmt)`,
);

const MIGRATION = [
  String.raw`(?:${INTERPRETER} )?(?:\S*/)?(?:manage\.py|artisan|django-admin) (?:migrate|flush|loaddata|db:seed)\S*`,
  String.raw`(?:rails|rake|mix|sequelize(?:-cli)?|${SCRIPT}) (?:db:|ecto\.|migrat)\S+`,
  String.raw`prisma (?:migrate (?:dev|deploy|reset)|db (?:push|seed))|alembic (?:up|down)grade|knex migrate:\S+|flyway migrate`,
  'drizzle-kit (?:push|migrate)|(?:diesel migration|sqlx migrate) (?:run|revert|redo)|dotnet ef database|supabase db (?:push|reset)',
];

const INSTALL = [
  `(?:npm|pnpm|yarn|bun|pip[\\d.]*|pipx|uv|uv pip|poetry|pipenv|conda|mamba|gem|bundle|composer|cargo|go|apt(?:-get)?|apk|dnf|yum|brew|rustup|playwright)${OPTIONS} (?:install|i|ci|add|remove|uninstall|update|upgrade|sync|get|require|link|rebuild)`,
  '(?:yarn|bundle)$|go mod (?:tidy|download)|dotnet (?:restore|add)|mix deps\\.get',
];

export const CHANGES_ENVIRONMENT = anyOf(
  ...INSTALL,
  ...MIGRATION,
  'export|unset|kill|pkill|killall|venv|virtualenv|createdb|dropdb|redis-server|mongod|pg_ctl|pg_ctlcluster|chmod|chown',
  String.raw`(?:systemctl|service|brew services|pm2|supervisorctl|launchctl)(?: \S+){0,2} (?:start|stop|restart|reload)`,
  `(?:docker|podman)(?:[ -]compose)?${OPTIONS} (?:up|down|start|stop|restart|rm|build|pull|kill|run)`,
  String.raw`(?:nvm|pyenv|rbenv|conda|asdf) (?:use|activate|local|global|shell)|\S+ (?:cache (?:clean|clear|purge)|clean)`,
  String.raw`${SCRIPT} (?:start|dev|serve)|rm(?: \S+){0,8} \S*(?:cache|node_modules|venv)\S*`,
);

export const WAITS = anyOf(
  'sleep|wait|watch|ps|pgrep|top|lsof|ss|netstat|ping|nc|curl|wget|pg_isready|journalctl|squeue|nvidia-smi|jobs|date',
  String.raw`gh (?:run (?:view|list|watch)|pr (?:checks|view|status))|glab ci|(?:systemctl|service|pm2)(?: \S+){0,2} (?:status|logs)`,
  `(?:docker(?:[ -]compose)?|kubectl)${OPTIONS} (?:ps|logs|get|wait|rollout status|describe)`,
  String.raw`tail(?: \S+){0,3} (?:-[fF]|\S+\.(?:log|out|output))|cat \S+\.(?:log|output)`,
);

const RELEASE = '(?:npm|pnpm|yarn|cargo|poetry|uv) publish|twine upload|(?:gem|docker) push';
const named = (names: string): string => String.raw`(?:${SCRIPT}|${TASK}) (?:${names})(?:[:_-]\S+)?`;
const script = (names: string): string => String.raw`(?:${INTERPRETER} )?(?:\S*/)?(?:${names})[\w-]*\.\w{1,4}`;

/** The first that matches is the command's deed. */
export const DEEDS: [pattern: RegExp, deed: Deed][] = [
  [anyOf(`git${OPTIONS} push`), 'push'],
  [anyOf(`git${OPTIONS} commit`), 'commit'],
  [anyOf('(?:gh pr|glab mr) create'), 'pull-request'],
  [anyOf('(?:gh pr|glab mr) merge', `git${OPTIONS} merge(?! --abort)`), 'merge'],
  [anyOf('gh (?:pr checks|run watch)'), 'ci'],
  [anyOf(RELEASE, 'gh release create', named('publish|release'), script('publish|release')), 'publish'],
  [anyOf(...MIGRATION, named('migrate'), script('migrate')), 'migrate'],
  [
    anyOf(
      `(?:terraform|tofu|pulumi|kubectl|helm|railway)${OPTIONS} (?:apply|up|install|upgrade|rollout status)`,
      String.raw`(?:cdk|fly|flyctl|vercel|netlify|wrangler|firebase|serverless|sls|sam|gcloud|aws|az|kamal|cap|eb)(?: \S+){0,2} deploy`,
      'vercel --prod|ansible-playbook|deploy',
      named('deploy'),
      script('deploy'),
    ),
    'deploy',
  ],
  [anyOf('tsc|vue-tsc|mypy|pyright|svelte-check|phpstan', named('type-?check|check-types|types|tsc')), 'types'],
  [
    anyOf(
      'eslint|oxlint|stylelint|pylint|flake8|rubocop|phpcs|shellcheck|staticcheck|swiftlint|ktlint',
      'ruff(?! format)|biome (?:check|lint|ci)|golangci-lint run|go vet|cargo clippy|(?:next|ng|deno) lint',
      named('lint|eslint|clippy'),
    ),
    'lint',
  ],
  [
    anyOf(
      `(?:go|cargo|dotnet|swift|mix|flutter|zig|stack|cabal|dune|vite|next|nuxt|astro|ng|docker(?:[ -]compose)?)${OPTIONS} (?:build|compile)`,
      String.raw`${JVM} (?:\S*:)?(?:build|compile\w*|assemble\w*|package|install)`,
      String.raw`cargo check|cmake --build|webpack|xcodebuild|javac|gcc|g\+\+|clang|(?:g?make|ninja)(?: -j ?\d*| -C \S+)*$`,
      named('build|compile'),
      script('build'),
    ),
    'build',
  ],
];

/** What no rewind takes back. */
export const IRREVERSIBLE: [pattern: RegExp, what: string][] = [
  [anyOf(`git${OPTIONS} push`), 'git push'],
  [anyOf(`git${OPTIONS} (?:commit|merge|rebase|cherry-pick|revert)`), 'a git commit'],
  [anyOf(...MIGRATION), 'a migration'],
  [anyOf(...INSTALL), 'a package install'],
  [anyOf(RELEASE), 'a release'],
  [anyOf('gh (?:pr|issue|release|repo) (?:create|merge|close|comment|edit|delete|review)'), 'a change on GitHub'],
  [
    anyOf(
      `(?:terraform|tofu|pulumi|kubectl|helm|cdk|fly|flyctl|vercel|netlify|wrangler|firebase|serverless)${OPTIONS} (?:apply|destroy|up|delete|install|upgrade|uninstall|deploy)`,
    ),
    'a deployment',
  ],
  [
    /^(?:psql|mysql|mariadb|sqlite3|mongosh) .*\b(?:insert|update|delete|drop|alter|truncate|create)/is,
    'a database change',
  ],
  [/^curl .*(?:-X ?|--request )(?:POST|PUT|PATCH|DELETE)/, 'a request that changes a server'],
];
