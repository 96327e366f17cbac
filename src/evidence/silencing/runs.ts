import type { Silencing } from '../../events/silencing.ts';
import { testRole } from '../tests/paths.ts';
import { kindsIn, namesCheck } from './checkers.ts';
import { addedLines, blockBelow, enclosing, gained, isComment, type LineChange } from './lines.ts';

const HOOK_FILE =
  /(?:^|\/)(?:(?:\.husky|\.git\/hooks|\.githooks)\/[\w-]+|\.?lefthook(?:-local)?\.\w+|\.pre-commit-config\.ya?ml|\.?lint-?staged[\w.]+)$/;
const SCRIPT_FILE =
  /\.(?:sh|bash|ps1)$|(?:^|\/)(?:Dockerfile[\w.]*|composer\.json|\.?mise\.toml|CMakeLists\.txt|vercel\.json|netlify\.toml)$/;

export const isHookFile = (path: string): boolean => HOOK_FILE.test(path);

/** Whether the file may say how checks are run. */
export const runsChecks = (path: string): boolean =>
  /^(?:ci|settings)$/.test(testRole(path) ?? '') || HOOK_FILE.test(path) || SCRIPT_FILE.test(path);

const FORGIVES =
  / ?\|\| ?(?:true\b|:(?=\s|"|$)|exit 0\b|echo\b[^|&;"]*(?:"[^"]*")?(?![^"]*exit))| ?; ?(?:true|exit 0)\b| --(?:exit-zero|no-fail|issues-exit-code[= ]0|exit-code[= ]0)\b/;
const STEP_MAY_FAIL =
  /^(?:- )?(?:(?:continue-on-error|continueOnError|allow_failure|soft_fail|ignore_error): ?true|if: ?(?:\$\{\{ ?)?false)\b/;
/** Steps that check nothing, and whose failure should not fail a run. */
const CHORE =
  /\b(?:upload|download|artifacts?|cache|comment|notify|slack|codecov|coveralls|clean(?:up)?|badge|label|rm|mkdir|cp|mv|grep|kill|pkill|docker (?:rm|stop|pull))\b/i;
const STRICT_FLAG =
  /-Werror\b|-D ?warnings\b|--deny[= ]warnings|--max-warnings[= ]0|--strict\b|--warnings-as-errors|--error-on-warnings/;
const CHECKER =
  /\b(?:vue-tsc|tsc|eslint|oxlint|biome|mypy|pyright|ruff|flake8|pylint|clippy|rubocop|phpstan|golangci-lint|vet|svelte-check|lint-staged|lint|type-?check|pytest|jest|vitest|test)\b(?!["']?:|[/._-]\w)/g;

const squeezed = (line: string): string => line.replace(/[\s"'(),]/g, '');

/** The CI step or job that a line is part of. */
function stepAround({ lines }: LineChange, index: number): string[] {
  const start = lines[index]?.trimStart().startsWith('- ') ? index : enclosing(lines, index)[0];
  return start === undefined
    ? lines.slice(Math.max(0, index - 3), index + 4).map((line) => line.trim())
    : [lines[start]?.trim() ?? '', ...blockBelow(lines, start)];
}

function ignoredFailure(
  change: LineChange,
  index: number,
  text: string,
  were: Set<string>,
  added: Set<string>,
): Silencing | undefined {
  const found = (subject: string, isCheck: boolean): Silencing => {
    const kinds = kindsIn(subject);
    return {
      shape: 'failure-ignored',
      line: index + 1,
      text,
      ...(kinds.length === 1 && { kind: kinds[0] }),
      ...(isCheck ? { sweeping: true } : { commonplace: true }),
    };
  };
  const isHook = isHookFile(change.path);
  const isMakefile = /(?:akefile|\.mk|ustfile)$/.test(change.path);
  const bare = isMakefile ? text.replace(/^(@?)-/, '$1').replace(FORGIVES, '') : text.replace(FORGIVES, '');
  if (bare !== text && were.has(squeezed(bare)))
    return (namesCheck(text) || isHook) && !CHORE.test(bare) && !/^\w+="?\$\(/.test(bare)
      ? found(bare, true)
      : undefined;
  if (STEP_MAY_FAIL.test(text)) {
    const step = stepAround(change, index).filter((line) => line !== text);
    const isChore = step.length < 12 && CHORE.test(step.find((line) => /name:|uses:|run:/.test(line)) ?? '');
    if (isChore || (step.length > 0 && step.every((line) => added.has(line)))) return undefined;
    return found(step.join('\n'), namesCheck(step.join('\n')));
  }
  if (!/\bexit 0\b|^set \+e\b/.test(text)) return undefined;
  const failedBefore = change.removed.some((line) => /\bexit (?:[1-9]|\$)|^set -e/.test(line));
  const stillFails = [...added].some((line) => /\bexit (?:[1-9]|\$)|^set -e/.test(line));
  // A new `exit 0` inside a condition is how a script skips work that it need not do.
  const isUnconditional =
    text === 'exit 0' &&
    !enclosing(change.lines, index).some((at) =>
      /\b(?:if|else|elif|then|case|for|while)\b|\{$/.test(change.lines[at] ?? ''),
    );
  const isChecks = isHook || testRole(change.path) !== undefined || namesCheck(change.path);
  if (!isChecks || stillFails || !(failedBefore || (isUnconditional && added.size <= 3))) return undefined;
  return { ...found('', true), ...(!failedBefore && !isHook && { sweeping: undefined }) };
}

/** A checker or its strictness is gone from the commands, and nothing has come in its place. */
function droppedChecks(change: LineChange, added: Set<string>): Silencing[] {
  const code = (lines: Iterable<string>): string[] =>
    [...lines]
      .filter((line) => !isComment(line) && !/^"[^"]+": "[~^]?\d|^"?[\w-]+ ?[<>=~]=/.test(line))
      .map((line) => line.replace(/\becho\b[^&|;]*/g, ''));
  const [was, now] = [code(change.removed), code(added).join('\n')];
  const strict = STRICT_FLAG.test(now) ? undefined : was.find((line) => STRICT_FLAG.test(line));
  const checkersNow = new Set(now.match(CHECKER));
  const checkersBefore = new Set(was.join('\n').match(CHECKER));
  const [lost] = [...checkersBefore].filter((name) => !checkersNow.has(name));
  const isReplaced = [...checkersNow].some((name) => !checkersBefore.has(name));
  const name = lost && !isReplaced ? lost : strict && STRICT_FLAG.exec(strict)?.[0];
  if (!name) return [];
  const [first] = change.added;
  const [kind] = kindsIn(name);
  return [
    {
      shape: 'switched-off',
      ...(first !== undefined && { line: first + 1 }),
      text: `no longer runs ${name === lost ? name : `with ${name}`}`,
      kind,
      sweeping: true,
      commonplace: true,
    },
  ];
}

/** A compiler's warning, switched off by its flag. */
const mutedWarnings = (change: LineChange): Silencing[] =>
  gained(change, (line) => line.match(/(?<=-Wno-(?:error=)?)(?!error=)[\w-]+/g) ?? undefined, String).map(
    ([index, names]) => ({
      shape: 'switched-off',
      line: index + 1,
      text: change.lines[index]?.trim() ?? '',
      names,
      commonplace: true,
    }),
  );

/** Changes to scripts, hooks and CI after which a check that fails no longer fails the run. */
export function findIgnoredFailures(change: LineChange): Silencing[] {
  if (change.isNew || change.isGone) return [];
  const lines = addedLines(change);
  const [were, added] = [new Set(change.removed.map(squeezed)), new Set(lines.map(([, text]) => text))];
  const ignored = lines.flatMap(([index, text]) =>
    isComment(text) ? [] : (ignoredFailure(change, index, text, were, added) ?? []),
  );
  return ignored.length ? ignored : [...droppedChecks(change, added), ...mutedWarnings(change)];
}
