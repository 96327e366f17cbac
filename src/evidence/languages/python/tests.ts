import { knownClaims } from '../../tests/assertions/verbs.ts';
import { NOTHING } from '../../tests/code.ts';
import type { TestDialect } from '../language.ts';
import { PYTHON_LOWERING } from './lowering.ts';

export const PYTHON_TESTS: TestDialect = {
  lowering: PYTHON_LOWERING,
  hasHooks: true,
  comments: /#.*|"{3}[\s\S]*?(?:"{3}|$(?!\n))|'{3}[\s\S]*?(?:'{3}|$(?!\n))/gm,
  isTest: ({ text }, marks) => text.startsWith('test') && !marks.includes('fixture'),
  hasFixtures: true,
  functionClaims(name, args, usual) {
    if (!/raises|warns/i.test(name)) return usual();
    const expected = args.filter((arg, index) => index <= Number(/Regex/.test(name)) || arg.text === 'match');
    return knownClaims({ name, subject: NOTHING, args: expected, negated: false });
  },
  // A decorator alone needs a test to stand on.
  aroundFragment(fragment) {
    const indent = /^\s*(?:async |def |class )/m.test(fragment) ? undefined : /^( *)@/.exec(fragment)?.[1];
    return indent === undefined ? {} : { closing: `\n${indent}def test(): pass` };
  },
};
