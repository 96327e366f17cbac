import { chainedChecks, isText } from '../../tests/assertions/calls.ts';
import { nearness, slackOf } from '../../tests/assertions/claims.ts';
import { customClaim, knownClaims } from '../../tests/assertions/verbs.ts';
import { argumentsOf, type Code, kid, lastName, make, NOTHING } from '../../tests/code.ts';
import { SLASH_COMMENTS } from '../../tests/lowering.ts';
import type { Claim } from '../../tests/model.ts';
import type { TestDialect } from '../language.ts';
import { JAVA_LOWERING } from './lowering.ts';

/** JUnit 4 puts the message first, JUnit 5 and TestNG last; all put a delta after the two values. */
function junitClaims(name: string, given: Code[]): Claim[] | undefined {
  const values = /Equals$|Same$/.test(name) ? 2 : /(?:True|False|Null)$/.test(name) ? 1 : given.length;
  const [first = NOTHING] = given;
  const messageFirst =
    given.length > values && isText(first) && !(given.length === values + 1 && isText(given.at(-1) ?? NOTHING));
  const [expected = NOTHING, actual, delta] = given.slice(messageFirst ? 1 : 0);
  if (/^assert(?:Throws\w*|InstanceOf)$/.test(name))
    return knownClaims({ name, subject: actual ?? NOTHING, args: [expected], negated: false });
  if (values === 1) return knownClaims({ name, subject: expected, args: [], negated: false });
  if (!/Equals$|Same$/.test(name) || !actual) return undefined;
  if (delta && !isText(delta) && !/Not/.test(name)) return [nearness(actual, expected, [slackOf('absolute', delta)])];
  return knownClaims({ name, subject: actual, args: [expected], negated: false });
}

/** Mockito: `verify(mock, times(2)).save(x)`. */
function verifiedCallClaims(call: Code): Claim[] | undefined {
  const method = kid(call, 0);
  const verify = kid(method, 0);
  if (method.kind !== 'member' || verify.kind !== 'call' || lastName(verify) !== 'verify') return undefined;
  const [mock = NOTHING, mode] = argumentsOf(verify);
  const subject = make('member', method.text, [mock]);
  const how = lastName(mode ?? NOTHING);
  const times = argumentsOf(mode ?? NOTHING)[0] ?? make('number', how === 'never' ? '0' : '1');
  const relation = how.startsWith('atLeast') ? 'above' : how.startsWith('atMost') ? 'below' : 'equal';
  return [
    { relation, subject, expected: times, view: 'calls' },
    { relation: 'equal', subject, expected: make('list', 'arguments', call.kids.slice(1)) },
  ];
}

/** Methods such as `.assertComplete()`, in a row. */
function chainedClaims(call: Code): Claim[] | undefined {
  const { subject, links } = chainedChecks(call, /^assert(?!That)[A-Z]|^andExpect$/);
  const claims = links.map((link) =>
    customClaim({ name: lastName(link), subject, args: link.kids.slice(1), negated: false }),
  );
  return claims.length ? claims : undefined;
}

const isTestMark = (mark: string): boolean =>
  /Test$|^(?:TestFactory|TestTemplate|Theory|Property)$/.test(mark) && !/^(?:Before|After)/.test(mark);

const isJUnit3Test = (code: Code, source: string): boolean =>
  code.text.startsWith('test') && !kid(code, 0).kids.length && !/\borg\.(?:junit|testng)\./.test(source);

export const JAVA_TESTS: TestDialect = {
  lowering: JAVA_LOWERING,
  comments: SLASH_COMMENTS,
  hasHooks: true,
  isTest: (code, marks, source) => marks.some(isTestMark) || isJUnit3Test(code, source),
  hasOverloads: true,
  sharesClassMembers: true,
  fluentClaims: (call) => verifiedCallClaims(call) ?? chainedClaims(call),
  functionClaims: (name, args, usual) => junitClaims(name, args) ?? usual(),
};
