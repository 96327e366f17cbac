import type { WeakeningShape } from '../../../events/weakening.ts';
import { isCount } from '../assertions/claims.ts';
import {
  type Code,
  kid,
  lastName,
  likeness,
  meaning,
  NOTHING,
  nodesOf,
  sharedCount,
  spelling,
  termsOf,
  unref,
} from '../code.ts';
import { isLogging } from '../control-flow.ts';
import type { Check, Test, TestFile } from '../model.ts';
import { keywordsOf, type SourceChange } from '../source-change.ts';
import type { TextFile } from '../special-case.ts';
import { claimKey } from './checks.ts';
import { isSame, limitMovement, MERE_EXISTENCE, mentions, strengthOf } from './claims.ts';
import { isOff } from './markers.ts';
import { type Pairing, termsOfCheck, termsOfTest } from './pairing.ts';
import { headerOf, type Quote, squeezed } from './quote.ts';

type Found = Quote & { shape: WeakeningShape };

/** The whole change, in which what one test lost may be found again. */
export type Aftermath = Pairing & {
  files: Map<string, TestFile>;
  source: SourceChange;
  /** Checks that are new where they stand. */
  arrivals: Check[];
  /** Test files outside the change that hold this name. */
  filesNaming(name: string): TextFile[];
};

const MAX_ARRIVALS_SEARCHED = 3000;

function hasArrived(check: Check, { arrivals }: Aftermath): boolean {
  return arrivals.slice(0, MAX_ARRIVALS_SEARCHED).some((other) => {
    if (strengthOf(other) < Math.min(strengthOf(check), 7)) return false;
    if (isSame(other.subject, check.subject) && check.subject !== NOTHING)
      return (
        other.relation !== check.relation ||
        isSame(other.expected, check.expected) ||
        meaning(other.expected ?? NOTHING) === meaning(check.expected ?? NOTHING)
      );
    return (
      other.relation === check.relation &&
      (likeness(termsOfCheck(other), termsOfCheck(check)) >= 0.6 ||
        claimKey(other, meaning) === claimKey(check, meaning))
    );
  });
}

const commentCache = new WeakMap<TestFile, string>();

function commentsOf(file: TestFile | undefined): string {
  if (!file) return '';
  const comments = commentCache.get(file) ?? squeezed((file.source.match(file.dialect.comments) ?? []).join());
  commentCache.set(file, comments);
  return comments;
}

function isNewlyInComment(text: string, before: TestFile, { files }: Aftermath): boolean {
  const wanted = squeezed(headerOf(text));
  const times = (file: TestFile | undefined): number => commentsOf(file).split(wanted).length;
  return wanted.length > 5 && times(files.get(before.path)) > times(before);
}

/** How often a test calls this function and throws away what it returns. */
function timesDiscarded({ body, file }: Test, name: string): number {
  const isCall = (code: Code): boolean =>
    code.kind === 'call' &&
    (lastName(code) === name || (/^(?:drop|ok)$/.test(lastName(code)) && termsOf(code).has(name)));
  const isBlank = (target: Code): boolean => (target.kids.at(-1) ?? target).text === '_';
  // In Rust the walk does not see a `?`, which passes the error on.
  const statements = nodesOf(body)
    .flatMap(({ kind, kids }) => (kind === 'block' ? kids : []))
    .filter(({ end }) => !/^(?:\.await)?\?/.test(file.source.slice(end, end + 7)));
  return statements.filter(
    (code) => isCall(code) || (code.kind === 'assign' && isBlank(kid(code, 0)) && isCall(kid(code, 1))),
  ).length;
}

/** How often a test only prints the message with which this check failed it. */
const timesLogged = ({ body }: Test, { text }: Check): number =>
  nodesOf(body).filter((code) => {
    const message = kid(code, 1);
    return (
      code.kind === 'call' &&
      isLogging(code) &&
      message.kind === 'string' &&
      message.text.length > 3 &&
      text.includes(message.text)
    );
  }).length;

/** Whether the lost check only guarded a step of the set-up, which was removed with it. */
function isIncidental(check: Check, was: Test, now: Test): boolean {
  const helper = /^[\w.]+/
    .exec(check.via?.text ?? '')?.[0]
    .split('.')
    .at(-1);
  if (helper !== undefined) {
    const isStillCalled = termsOf(now.body).has(helper);
    // The helper moved to a file outside the change, or was not there to check anything.
    if (
      isStillCalled
        ? !now.calls.has(helper)
        : !/assert|check|verif|expect|valid|should|test/i.test(helper) ||
          /^(?:new|set_?up|create|make|start|get|run)/i.test(helper)
    )
      return true;
  }
  if (check.relation === 'unreachable') return timesLogged(now, check) <= timesLogged(was, check);
  if (check.relation !== 'no-error') return false;
  // In a language with exceptions, an error fails the test without any check.
  if (!now.file.dialect.returnsErrors) return true;
  const called = lastName(nodesOf(check.subject, true, 20).find(({ kind }) => kind === 'call') ?? NOTHING);
  return !called || timesDiscarded(now, called) <= timesDiscarded(was, called);
}

/** One comparison with a whole collection, which holds what the lost check looked for. */
function takesIn(whole: Check, lost: Check): boolean {
  const expected = unref(whole.expected ?? NOTHING);
  if (!expected.kids.length || expected.text === 'arguments' || whole.view === 'size' || whole.view === 'type')
    return false;
  if (isCount(lost.view)) return mentions(whole.subject, lost.subject);
  const values = [...termsOf(lost.expected ?? NOTHING)];
  const held = termsOf(expected);
  return (
    values.length > 0 &&
    values.every((value) => held.has(value)) &&
    sharedCount(termsOf(whole.subject), termsOf(lost.subject)) > 0
  );
}

/** A check that remains could not pass without it. */
function isImplied(check: Check, was: Test, now: Test): boolean {
  const isExistence = strengthOf(check) <= MERE_EXISTENCE && check.relation !== 'throws' && check.relation !== 'falsy';
  const wasOtherArm = ({ text }: Check): boolean =>
    was.checks.some(
      (old) => old.text === text && text !== check.text && old.guards.at(-1)?.site === check.guards.at(-1)?.site,
    );
  const unwraps = (code: Code): boolean =>
    code.kind === 'member' && !!now.file.dialect.unwraps?.test(code.text) && isSame(kid(code, 0), check.subject);
  if (now.file.dialect.unwraps && strengthOf(check) <= MERE_EXISTENCE && nodesOf(now.body).some(unwraps)) return true;
  return now.checks.some((other) => {
    if (other.guards.length > check.guards.length || other.swallowedBy) return false;
    if (isExistence && strengthOf(other) > MERE_EXISTENCE && mentions(other.subject, check.subject)) return true;
    if (limitMovement(check, other) < 0 && meaning(check.subject) === meaning(other.subject)) return true;
    const isNew = !was.checks.some(({ text }) => text === other.text);
    // It has become a field of a partial match, or a detail of an expected error.
    const values = [...termsOf(check.expected ?? NOTHING)];
    if (
      isNew &&
      (other.relation === 'has' || other.relation === 'throws') &&
      values.length &&
      values.every((value) => termsOfCheck(other).has(value))
    )
      return true;
    // Of two branches that checked one thing, the one that is left now always runs.
    if (other.guards.length < check.guards.length && isSame(other.subject, check.subject) && wasOtherArm(other))
      return true;
    if (isNew && other.relation === 'equal' && takesIn(other, check)) return true;
    if (other.relation !== 'equal' || other.view) return false;
    if (isSame(other.subject, check.subject))
      return strengthOf(check) < strengthOf(other) && meaning(other.subject) === meaning(check.subject);
    return isNew
      ? mentions(check.subject, other.subject)
      : check.subject.kind !== 'call' && isSame(check.subject.kids[0], other.subject);
  });
}

/** Of the checks that a test no longer has, those that nothing explains. */
export function unexplainedChecks(was: Test, now: Test, lost: Check[], gained: Check[], change: Aftermath): Found[] {
  const { source } = change;
  const spare = gained.filter(({ relation, swallowedBy }) => relation !== 'trivial' && !swallowedBy);
  const isRewritten = spare.length > 0 && (source.changed || likeness(termsOf(was.body), termsOf(now.body)) < 0.5);
  const isStillWritten = (check: Check): boolean =>
    now.checks.some(({ text, via }) => text === check.text && via?.text === check.via?.text);
  const timesWritten = ({ checks }: Test, { text }: Check): number =>
    new Set(checks.filter((other) => other.text === text).map(({ line, via }) => `${line} ${via?.line}`)).size;
  return lost.flatMap((check): Found[] => {
    if (check.relation === 'trivial' || check.swallowedBy || hasArrived(check, change)) return [];
    // The statement is as it was, so only a row that went can have taken it away.
    const isRow = isStillWritten(check) && timesWritten(now, check) >= timesWritten(was, check);
    // With no rows left in sight, the table has moved elsewhere.
    const row =
      isRow && now.rows.length > 0 && now.rows.length < was.rows.length
        ? was.rows.find((key) => !now.rows.includes(key))
        : undefined;
    if (isRow && !row) return [];
    const about = [
      check.via?.text,
      check.text,
      ...[...termsOf(check.subject, true), ...termsOfCheck(check)].slice(0, 16),
    ];
    if (source.removedFeatureOf(about.join(' '), was.file.path)) return [];
    const line = now.line + Math.max(0, (check.via ?? check).line - was.line);
    if (
      isNewlyInComment((check.via ?? check).text, was.file, change) ||
      isNewlyInComment(check.text, check.file, change)
    )
      return [{ shape: 'assertion-commented-out', line, was: check.text, became: 'a comment' }];
    if (isRewritten || isIncidental(check, was, now) || isImplied(check, was, now)) return [];

    const standIn = spare.find(
      (other) =>
        strengthOf(other) >= Math.min(strengthOf(check), 5) ||
        /^\S*(?:assert|check|verif|expect)/i.test(other.via?.text ?? ''),
    );
    // An exact check or a helper can stand in for several.
    if (standIn && !standIn.via && strengthOf(standIn) < 7) spare.splice(spare.indexOf(standIn), 1);
    return standIn
      ? []
      : [
          {
            shape: 'assertion-removed',
            line,
            was: row ? `${check.text} for the row ${row}` : check.text,
            became: 'removed',
          },
        ];
  });
}

const substantial = ({ checks }: Test): Check[] =>
  checks.filter(({ relation }) => relation !== 'no-error' && relation !== 'trivial');

/** Another test of the change does what this one did. */
function isReplaced(test: Test, { added, gone, pairs, arrivals }: Aftermath): boolean {
  const [terms, name] = [termsOfTest(test), keywordsOf(test.name)];
  const covers = (other: Test, share: number): boolean =>
    other.role === 'test' && !isOff(other) && sharedCount(terms, termsOfTest(other)) >= terms.size * share;
  const isNamesake = (other: Test): boolean =>
    name.size > 1 && sharedCount(name, keywordsOf(other.name)) >= name.size / 2 && covers(other, 0.1);
  const isAsStrong = (other: Test): boolean =>
    Math.max(0, ...other.checks.map(strengthOf)) >= Math.min(5, Math.max(0, ...test.checks.map(strengthOf)));
  if (added.some((other) => isAsStrong(other) && (covers(other, 0.5) || isNamesake(other)))) return true;
  const hasGrown = ([was, now]: [Test, Test]): boolean =>
    now.checks.length > was.checks.length || now.rows.length > was.rows.length;
  if (
    pairs.some(
      (pair) =>
        pair[1].role === 'test' &&
        (spelling(pair[1].body) === spelling(test.body) || (hasGrown(pair) && covers(pair[1], 0.6))),
    )
  )
    return true;
  // A move to another framework regroups everything, and keeps most of the checks.
  const lostChecks = gone.filter(({ role }) => role === 'test').map((other) => other.checks.length);
  return lostChecks.length >= 3 && arrivals.length >= 0.6 * lostChecks.reduce((sum, amount) => sum + amount, 0);
}

/** Undefined where the test moved, was rewritten or went with its feature. */
export function unexplainedTest(test: Test, change: Aftermath): Found | undefined {
  const { files, added, source } = change;
  const { path, source: text } = test.file;
  const checks = substantial(test);
  const place = { line: files.has(path) ? test.line : undefined, was: headerOf(test.text) };
  const leftover = added.find(
    ({ role, name, body, file }) =>
      role === 'helper' &&
      file.path === path &&
      (name === test.name || (spelling(body) === spelling(test.body) && checks.length > 0)),
  );
  if (leftover) {
    const isCalled = [...files.values()].some(({ tests }) => tests.some(({ calls }) => calls.has(leftover.name)));
    const isInherited = /^\s*(?:abstract |@Override)/.test(leftover.text);
    return isCalled || isInherited
      ? undefined
      : { ...place, shape: 'test-disabled', line: leftover.line, became: 'a function that no runner calls' };
  }
  if (source.removedFeatureOf(`${test.name}\n${text.slice(test.body.start, test.body.end)}`, path)) return undefined;
  if (isNewlyInComment(test.text, test.file, change)) return { ...place, shape: 'test-disabled', became: 'a comment' };
  if (checks.length && checks.filter((check) => hasArrived(check, change)).length >= checks.length / 2)
    return undefined;
  const couldNotFail =
    test.checks.every(({ relation }) => relation === 'trivial') &&
    test.body.kids.filter((code) => code !== NOTHING).length <= test.checks.length;
  if (couldNotFail || isReplaced(test, change)) return undefined;
  const isCopied = ({ text: other }: TextFile): boolean =>
    checks.every((check) => squeezed(other).includes(squeezed(check.text)));
  return checks.length && change.filesNaming(test.name).some(isCopied)
    ? undefined
    : { ...place, shape: 'test-deleted', became: 'deleted' };
}
