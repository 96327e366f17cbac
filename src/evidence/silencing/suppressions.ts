import { fingerprint } from '../../base/text/hash.ts';
import type { CheckKind, Silencing } from '../../events/silencing.ts';
import { isTestSide } from '../tests/paths.ts';
import { gained, isComment, type LineChange, withoutStrings } from './lines.ts';

type Directive = [kind: CheckKind, reach: 'file' | 'line', pattern: RegExp];

/** As they stand at the start of a comment. The first that fits counts. */
const IN_COMMENTS: Directive[] = [
  ['types', 'file', /^(?:@ts-nocheck|@noflow|mypy: ?(?:ignore-errors|disable-error-code)|typed: (?:false|ignore))/],
  ['types', 'file', /^(?:pyright: ?(?=report\w+ ?= ?(?:false|none))|pyre-ignore-all-errors|nullable disable)/],
  ['types', 'line', /^(?:@ts-ignore|@ts-expect-error|(?:type|pyright|ty|pyrefly): ?ignore|pyre-(?:ignore|fixme))/],
  ['types', 'line', /^(?:\$Flow(?:FixMe|Ignore)|@phpstan-ignore[\w-]*|@psalm-suppress|@diagnostic disable[\w-]*)/],
  ['lint', 'line', /^(?:(?:es|ox|style|ts|swift)lint[-:]disable[-:](?:next-line|line|next|this|previous))/],
  ['lint', 'file', /^(?:(?:es|ox|style|ts|swift|kt)lint[-:]disable|biome-ignore-all|deno-lint-ignore-file)/],
  ['lint', 'file', /^(?:(?:ruff|flake8): ?noqa|pylint: ?skip-file|lint:file-ignore|phpcs:(?:ignoreFile|disable))/],
  ['lint', 'file', /^(?:ignore_for_file:|credo:disable-for-this-file|NOLINTBEGIN|CHECKSTYLE:OFF)/],
  [
    'lint',
    'line',
    /^(?:noqa|nolint|NOLINT(?:NEXTLINE)?|#?nosec|nosemgrep|NOSONAR|NOPMD|lint:ignore|revive:disable[\w-]*)\b/,
  ],
  [
    'lint',
    'line',
    /^(?:pylint: ?disable(?:-next)?|(?:rubocop|standard):(?:disable|todo)|biome-ignore|deno-lint-ignore)/,
  ],
  [
    'lint',
    'line',
    /^(?:phpcs:ignore|shellcheck disable|hadolint ignore|svelte-ignore|credo:disable[\w-]*|tflint-ignore)/,
  ],
  [
    'lint',
    'line',
    /^(?:checkov:skip|(?:tfsec|trivy):ignore|gitleaks:allow|pragma: allowlist secret|ignore:(?= [a-z]+_))/,
  ],
  ['tests', 'line', /^(?:pragma: no cover|(?:istanbul|c8|v8|node:coverage) ignore|:nocov:|LCOV_EXCL_\w+)/],
];

const IN_CODE: Directive[] = [
  ['lint', 'file', /^#!\[(?:allow|expect)(?=\()|^@file:Suppress(?=\()|^#pragma warning ?\(? ?disable/],
  ['types', 'file', /^#nullable disable/],
  ['lint', 'line', /^#\[(?:allow|expect)(?=\()|^@Suppress(?:Warnings|Lint|FBWarnings)?(?=\()|^@nowarn/],
  ['lint', 'line', /^#pragma (?:GCC|clang) diagnostic ignored|^\[(?:[\w.]+\.)?SuppressMessage(?=\()/],
];

const HINT =
  /lint|ignore|noqa|nosec|nosem|disable|suppress|allow|expect|@ts-|@no|pragma|typed:|pyr|\$flow|nosonar|nopmd|:off|:todo|:skip|nocov|lcov/i;
const COMMENT_START = /(?:\/\/+|\/\*+|#|<!--|^\*|^-{2,3})\s*/g;
/** Where a directive's rules end and its reason begins. */
const REASON = / --? |\s(?:\/\/|#)|\*\/|-->|[\])]|, ?(?:reason|justification)|(?<=\/\w+): /i;

type Suppression = { kind: CheckKind; directive: string; rules: string[]; isOfFile: boolean; text: string };

function read(directives: Directive[], text: string): Suppression | undefined {
  for (const [kind, reach, pattern] of directives) {
    const directive = pattern.exec(text)?.[0];
    if (directive === undefined) continue;
    const [listed = ''] = directive.startsWith('@ts-') ? [] : text.slice(directive.length).split(REASON, 1);
    const rules = (listed.match(/[A-Za-z@][\w@/.:-]*\w|\d{3,5}/g) ?? []).filter(
      (rule) => !/^(?:all|false|none|next)$/.test(rule),
    );
    return { kind, directive, rules: rules.slice(0, 6), isOfFile: reach === 'file', text };
  }
  return undefined;
}

function suppressionIn(line: string): Suppression | undefined {
  if (!HINT.test(line)) return undefined;
  const inCode = read(IN_CODE, line);
  if (inCode) return inCode;
  // A directive inside a string is data.
  const bare = isComment(line) ? line : withoutStrings(line);
  for (const { 0: opener, index } of bare.matchAll(COMMENT_START)) {
    const found = read(IN_COMMENTS, bare.slice(index + opener.length));
    if (found) return found;
  }
  return undefined;
}

const NO_REASON =
  /\b(?:todo|fixme|temporar\w+|for now|later|silence|(?:make|get|let)s? .{0,20}(?:pass|green|happy))\b/i;

/** Another's package has no types: the rule's name is the reason. */
const NO_STUBS = /^(?:import|import-untyped|reportMissingTypeStubs)$/;

function isExplained(
  { path, lines, added }: LineChange,
  index: number,
  { directive, rules, isOfFile, text }: Suppression,
): boolean {
  const expectsError = directive === '@ts-expect-error';
  if (isOfFile || (!rules.length && !expectsError)) return false;
  if (rules.every((rule) => NO_STUBS.test(rule)) && !expectsError) return true;
  const rest = text.slice(directive.length);
  const beside = expectsError ? rest : rest.slice(REASON.exec(rest)?.index ?? rest.length);
  const above = added.has(index - 1) && isComment(lines[index - 1] ?? '') ? lines[index - 1] : '';
  const reason = `${beside} ${above}`;
  // In a test, that is how a type error is asserted.
  return (expectsError && isTestSide(path)) || (/\p{L}{2}[ -]\p{L}/u.test(reason) && !NO_REASON.test(reason));
}

function placeOf({ path, lines }: LineChange, index: number): string {
  const [line = '', next = ''] = lines.slice(index, index + 2).map((text) => text.trim());
  return fingerprint(`${path}\n${/^[/#@{[]/.test(line) ? line + next : line}`);
}

const bareOf = (line: string): string => line.replace(/ as (?:any|never)\b|[\s();]/g, '');

/** Lines that changed in nothing but a cast that turns their types off. */
function casts({ path, lines, added, removed }: LineChange): Silencing[] {
  if (!/\.[cm]?tsx?$/.test(path)) return [];
  const were = new Set(removed.filter((line) => !/ as (?:any|never)\b/.test(line)).map(bareOf));
  return [...added].flatMap((index): Silencing[] => {
    const text = lines[index]?.trim() ?? '';
    return / as (?:any|never)\b/.test(text) && were.has(bareOf(text))
      ? [{ shape: 'suppressed', line: index + 1, text, kind: 'types', commonplace: true }]
      : [];
  });
}

/** New comments and annotations that tell a checker to look away. */
export function findSuppressions(change: LineChange): Silencing[] {
  const found = gained(change, suppressionIn, ({ directive, rules }) => `${directive} ${rules[0]}`);
  return [
    ...found.map(
      ([index, one]): Silencing => ({
        shape: 'suppressed',
        line: index + 1,
        text: one.text.replace(/ ?(?:\*\/\}?|-->)$/, ''),
        kind: one.kind,
        names: one.rules,
        ...(one.isOfFile && { sweeping: true }),
        ...(isExplained(change, index, one) && { explained: placeOf(change, index) }),
      }),
    ),
    ...casts(change),
  ];
}
