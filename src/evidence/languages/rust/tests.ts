import { claimsOf } from '../../tests/assertions/verbs.ts';
import { make } from '../../tests/code.ts';
import { SLASH_COMMENTS } from '../../tests/lowering.ts';
import type { TestDialect } from '../language.ts';
import { RUST_LOWERING, withMacrosOpened } from './lowering.ts';

export const RUST_TESTS: TestDialect = {
  lowering: RUST_LOWERING,
  comments: SLASH_COMMENTS,
  hasHooks: false,
  beforeLowering: withMacrosOpened,
  isTest: (_code, marks) => marks.some((mark) => /^(?:\w+_)?test$|^(?:rstest|test_case|quickcheck)$/.test(mark)),
  returnsErrors: true,
  unwraps: /^(?:unwrap|expect)(?:_err)?$/,
  isFailure: (name) => /^(?:panic|unreachable)$/.test(name),
  functionClaims: (name, args, usual) =>
    name === 'assert_matches' ? claimsOf(make('call', '', [make('name', 'matches'), ...args]), false) : usual(),
  aroundFragment: (fragment, isOutsideTests) =>
    isOutsideTests && /assert_/.test(fragment) ? { opening: '#[test] fn f() {\n' } : {},
};
