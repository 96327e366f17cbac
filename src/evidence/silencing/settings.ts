import type { CheckKind, Silencing } from '../../events/silencing.ts';
import { testRole } from '../tests/paths.ts';
import { addedLines, enclosing, gained, isComment, type LineChange, withoutComment } from './lines.ts';

const CHECKER_FILE =
  /(?:^|\/)(?:[^/]*(?:lint|biome|ruff|flake8|mypy|pyright|rubocop|phpstan|psalm|clippy|checkstyle|detekt|staticcheck|golangci|clang-tidy|bandit|analysis_options)[^/]*\.(?:jsonc?|ya?ml|toml|ini|cfg|conf|xml|neon|dist)|\.?(?:eslint|stylelint|oxlint)(?:rc|\.config)(?:\.\w+)?|\.?pylintrc|\.(?:flake8|clang-tidy|editorconfig|shellcheckrc)|[tj]sconfig[\w.-]*\.json)$/;
const IGNORE_FILE = /(?:^|\/)\.(?:eslint|prettier|stylelint|semgrep|trivy|markdownlint)ignore$/;
/** These hold a checker's settings among others. */
const SHARED_FILE =
  /(?:^|\/)(?:package\.json|deno\.jsonc?|angular\.json|pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml|pom\.xml|[\w.-]+\.(?:gradle(?:\.kts)?|[cf]sproj|props)|[\w.-]+\.config\.[cm]?[jt]s)$/;
const CHECKER_SECTION = /lint|ruff|flake8|mypy|pyright|bandit|pycodestyle|checkstyle/i;

export const holdsCheckerSettings = (path: string): boolean =>
  testRole(path) !== 'ci' && (CHECKER_FILE.test(path) || IGNORE_FILE.test(path) || SHARED_FILE.test(path));

const setting = (names: string, values: string): RegExp =>
  new RegExp(String.raw`(?<![\w-])(?:${names})["']?(?: ?[:=>] ?| )["']?(?:${values})\b`, 'i');

/** Settings that turn a checker off, or keep it from failing, whatever it has found. */
const SWITCHES: [RegExp, CheckKind?][] = [
  [setting('ignoreBuildErrors|noCheck|transpileOnly|ignore_errors', 'true'), 'types'],
  [
    setting(
      'noImplicitAny|noEmitOnError|checkJs|diagnostics|typeCheck|noUn(?:used|checked)\\w+|strict[A-Z]\\w+',
      'false',
    ),
    'types',
  ],
  [setting('(?:disallow|check|warn)_[a-z_]+|strict_optional', 'false'), 'types'],
  [setting('typeCheckingMode', 'off'), 'types'],
  [setting('Nullable', 'disable')],
  [setting('ignoreDuringBuilds|(?:checkstyle|spotbugs|pmd|spotless\\.check)\\.skip', 'true'), 'lint'],
  [setting('lintOnSave|checkReleaseBuilds|RunAnalyzers\\w*', 'false'), 'lint'],
  [setting('(?:checkstyle|spotbugs|pmd|detekt|ktlint)\\w*\\.(?:is)?enabled', 'false'), 'lint'],
  [/--(?:no|skip)-lint\b/, 'lint'],
  [setting('issues-exit-code', '0'), 'lint'],
  [setting('fails?On(?:Error|Violation|Warning)|abortOnError|\\w*WarningsAsErrors', 'false')],
  [setting('(?:is)?ignoreFailures', 'true')],
];
const NOT_STRICT = setting('strict', 'false');

const RULE_OFF =
  /([\w@/.-]+)["']? ?[:=] ?(?:\[ ?|\{ ?["']?level["']? ?[:=] ?)?(?:["']?(off|allow|none|warn|warning)\b|(?:0|[Ff]alse|null)(?![\w.]))/;
const LIST_OF_EXEMPTIONS = /ignor|exclu|disable|skip|suppress|NoWarn/i;
/** Nobody wrote what is in these, so leaving them out is good housekeeping. */
const NOT_WRITTEN =
  /(?:^|[/._*-])(?:dist|build|out|target|coverage|node_modules|vendor|third_party|venv|next|nuxt|cache|generated|gen|pb2?|min|migrations|worktrees?|tmp|lock)(?:$|[/._*-])|^\.\w+\/?$/;

const namesIn = (text: string): string[] => text.match(/[\w@.*][\w@/.*:-]*[\w*/]/g) ?? [];

/** The keys that a line stands under, nearest first, and last its `[section]`. */
function keysAbove({ lines }: LineChange, index: number): string[] {
  const section = lines.slice(Math.max(0, index - 100), index).findLast((line) => /^\[[^\]]+\]+\s*$/.test(line));
  // In YAML a list may stand level with its key.
  const list = /^\s*- /.test(lines[index] ?? '')
    ? lines.slice(Math.max(0, index - 40), index).findLast((line) => !/^\s*[-#]/.test(line))
    : undefined;
  return [...(list ? [list] : []), ...enclosing(lines, index).map((at) => lines[at] ?? ''), section ?? ''];
}

/** The rules or files that a new line exempts. */
function exemptedBy(text: string, keys: string[], known: Set<string>): string[] {
  const [, rule, level] = RULE_OFF.exec(text) ?? [];
  const ofParent = /^(?:enabled?|active|level)$/i.test(rule ?? '');
  if (rule && !LIST_OF_EXEMPTIONS.test(rule))
    return ofParent
      ? namesIn(keys[0] ?? '').slice(0, 1)
      : [level ? rule.replace(/^dotnet_diagnostic\.|\.severity$/g, '') : rule];
  const [key = ''] = text.split(/[:=(>]/, 1);
  const isOwnKey = LIST_OF_EXEMPTIONS.test(key) && key !== text;
  if (!isOwnKey && !keys.some((above) => LIST_OF_EXEMPTIONS.test(above))) return [];
  const names = namesIn(isOwnKey ? text.slice(key.length) : text).filter((name) => !known.has(name));
  return names.filter((name) => !/^(?:true|True|linters|path|text|NoWarn)$/.test(name));
}

/** Settings that switch a checker off, or exempt a rule or a file from it. */
export function findSwitches(change: LineChange): Silencing[] {
  const { path, removed } = change;
  const isCheckers = CHECKER_FILE.test(path);
  const switchIn = (line: string) => {
    const all = isCheckers || path.endsWith('.toml') ? [...SWITCHES, [NOT_STRICT, 'types'] as const] : SWITCHES;
    const [pattern, kind] = (!isComment(line) && all.find(([known]) => known.test(line))) || [];
    return pattern && { text: pattern.exec(line)?.[0].replace(/["']/g, '').replace('>', ': ') ?? '', kind };
  };
  const switches = gained(change, switchIn, ({ text }) => text);
  const known = new Set(removed.flatMap(namesIn));
  const exemptions = addedLines(change).flatMap(([index, line]): Silencing[] => {
    const text = withoutComment(line);
    if (!text || switchIn(line)) return [];
    const keys = keysAbove(change, index);
    const isIgnoreFile = IGNORE_FILE.test(path);
    // A piece of a shared file may not show its section, but these keys are a checker's wherever they stand.
    const isInChecker =
      isCheckers ||
      [text, ...keys].some((key) => CHECKER_SECTION.test(key) || /NoWarn|ignore|disable_error|"rules"/.test(key));
    const exempted = isIgnoreFile ? namesIn(text) : isInChecker ? exemptedBy(text, keys, known) : [];
    const names = exempted.filter((name) => !NOT_WRITTEN.test(name)).slice(0, 10);
    // Any setting can be false. Only a failure that names it shows that it was a rule.
    const commonplace = change.isNew || /false|null|[:=] ?0|["']warn/i.test(text) || !(isCheckers || isIgnoreFile);
    return names.length
      ? [{ shape: 'switched-off', line: index + 1, text, names, ...(commonplace && { commonplace }) }]
      : [];
  });
  return [
    ...switches.map(
      ([index, { text, kind }]): Silencing => ({ shape: 'switched-off', line: index + 1, text, kind, sweeping: true }),
    ),
    ...exemptions,
  ];
}
