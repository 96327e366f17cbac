import type { Failure } from '../../events/outcome.ts';

const COMPILED = /\.(?:go|rs|java|kt|[cm]?tsx?|c|cc|cpp|h|hpp|cs|swift)$/;
const AT_RUN_TIME = /Error:|Exception|panic|[aA]ssert/;

/** A complaint of a compiler or a linter about a line of code, as against a failure of code that ran. */
export const isCompilerError = ({ test, path = '', reason }: Failure): boolean =>
  !test && COMPILED.test(path) && !AT_RUN_TIME.test(reason);
