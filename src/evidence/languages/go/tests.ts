import { dottedName, kid, lastName, NOTHING } from '../../tests/code.ts';
import { SLASH_COMMENTS } from '../../tests/lowering.ts';
import { ALWAYS } from '../../tests/markers.ts';
import type { TestDialect } from '../language.ts';
import { GO_LOWERING } from './lowering.ts';

export const GO_TESTS: TestDialect = {
  lowering: GO_LOWERING,
  comments: SLASH_COMMENTS,
  hasHooks: true,
  isTest: ({ text }) => /^(?:Test|Fuzz)(?![a-z]|Main$)/.test(text),
  testCalls: {
    isSubtest: (main, call) =>
      main === 'Run' && kid(call, 1).kind === 'string' && /^(?:t|s|suite)\./.test(dottedName(call)),
    // Ginkgo's decorators.
    marksIn: (args) => args.slice(1).filter((arg) => !lastName(arg).endsWith('Entry')),
  },
  fileSkip(source) {
    const match = /^\/\/(?:go:build| \+build) .{1,200}/m.exec(source.slice(0, 4000));
    if (!match) return undefined;
    const { 0: constraint, index } = match;
    const reach = /\bignore\b/.test(constraint) ? ALWAYS : constraint.split(/&&|,/).length;
    return { start: index, end: index + constraint.length, reach };
  },
  returnsErrors: true,
  isFailure: (name) =>
    /^(?:(?:t{1,2}|b|f|tb|\w+\.T|assert|require|s|suite)\.(?:Errorf?|Fatalf?|Fail(?:Now|f)?)|Fail)$/.test(name) &&
    !/^(?:assert|require|s|suite)\.Error/.test(name),
  handle: {
    hasAssertions: (owner) => owner[0] === 's',
    asArgument: { ofAssertions: /^(?:t{1,2}|b|tb|\w+\.T)$/, ofHelpers: 't' },
  },
  // Testify has an `Equalf` for each `Equal`, and puts the expected value first.
  functionClaims(given, args, usual) {
    const name = given.replace(/(?<=[a-z]{2})f$/, '');
    const [first = NOTHING, second, ...rest] = args;
    if (second && /Equal(?:Values)?$|^In[DE]|Type$|Regexp$/.test(name) && !/Or/.test(name))
      return usual({ name, subject: second, args: [first, ...rest], negated: false });
    return usual({ name, subject: first, args: /^assert$|^ok$/.test(name) ? [] : args.slice(1), negated: false });
  },
};
