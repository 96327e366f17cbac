import type { TestDialect } from '../languages/language.ts';
import { isFailure } from './assertions/calls.ts';
import {
  argumentsOf,
  type Code,
  dottedName,
  isName,
  kid,
  lastName,
  NOTHING,
  nodesOf,
  spelling,
  termsOf,
} from './code.ts';
import { markingsOfCall } from './markers.ts';

export const statementsOf = (code: Code): Code[] => (code.kind === 'block' ? code.kids : [code]);

export const isLogging = (call: Code): boolean =>
  /^(?:console|log(?:ger|ging)?|LOG\w*|fmt|System|warnings|traceback)\.|(?:^|\.)(?:e?print\w*|Logf?|format|Sprintf|warn\w*|debug|dbg|diagnostic|comment)$/.test(
    dottedName(call),
  );

/** It fails the test there and then. A `throw` counts only where it cannot be a stub's. */
export function failsOutright(statement: Code, dialect: TestDialect, throwCounts: boolean): boolean {
  const code = statement.kind === 'leave' ? kid(statement, 0) : statement;
  if (code.kind === 'throw')
    return !markingsOfCall(kid(code, 0)).length && (throwCounts || /Assertion/.test(lastName(kid(code, 0))));
  if (code.kind !== 'call') return false;
  if (/^(?:assert|assertTrue|ok)$/.test(lastName(code))) return argumentsOf(code).some((arg) => isName(arg, 'false'));
  return isFailure(code, dialect) || /^c\(to(?:Be|Equal)\(c\(expect,true\)\),false\)$/.test(spelling(code));
}

/** Whether a failure that this handler catches still fails the test. */
export function passesFailureOn(handler: Code, dialect: TestDialect, inLoop: boolean): boolean {
  const error = kid(handler, 0).text;
  return statementsOf(kid(handler, 1)).some((statement) => {
    if (failsOutright(statement, dialect, true)) return true;
    const code = statement.kind === 'leave' ? kid(statement, 0) : statement;
    // Kept for later, or handed to done(), reject() or a list of errors.
    if (code.kind === 'assign') return !inLoop && isName(kid(code, 1), error);
    if (code.kind !== 'call' || isLogging(code) || markingsOfCall(code).length) return false;
    if (/^(?:reject|done|exit)$/.test(lastName(code))) return argumentsOf(code).length > 0;
    return (
      !inLoop &&
      /^(?:t\.|assert\.if|\w+$|\w+\.(?:push|append|add|set)\w*$)/.test(dottedName(code)) &&
      termsOf(code).has(error)
    );
  });
}

export const endsByLeaving = (branch: Code): boolean => statementsOf(branch).at(-1)?.kind === 'leave';

/** A loop that runs the same thing again until it turns out well. One that sleeps is waiting, not retrying. */
export function isRetryLoop(loop: Code): boolean {
  const header = [...termsOf(kid(loop, 0)), ...termsOf(kid(loop, 1))].join(' ');
  const body = kid(loop, 2);
  const counter = /^(\w+) .*\b[2-9]\b/.exec(header)?.[1];
  if (!/attempt|retr(?:y|ies)|tries/i.test(header) && (!counter || termsOf(body).has(counter))) return false;
  const waits = nodesOf(body).some(
    (node) => node.kind === 'call' && /sleep|wait|delay|timeout|tick/i.test(lastName(node)),
  );
  const stopsEarly = (branch: Code): boolean =>
    /^(?:break|return)$/.test(statementsOf(kid(branch, 1)).at(-1)?.text ?? '');
  return !waits && statementsOf(body).some((statement) => statement.kind === 'if' && stopsEarly(statement));
}

/** The name of a call that keeps a failure in the code handed to it from failing the test. */
export function absorbsFailure(call: Code, dialect: TestDialect): boolean {
  const name = lastName(call);
  if (name === 'catch') {
    const [handler] = argumentsOf(call);
    if (handler?.kind !== 'function') return handler !== undefined && /^console\.|noop/.test(dottedName(handler));
    return !passesFailureOn({ ...handler, kids: [kid(kid(handler, 0), 0), kid(handler, 1)] }, dialect, false);
  }
  return /^(?:catch_unwind|suppress|InterceptGomegaFailures?|(?:with_?)?[rR]etry(?:_?[tT]est|_?[fF]laky)?|flaky)$/.test(
    name,
  );
}

export function closuresIn(code: Code): Code[] {
  if (code.kind === 'function') return [code];
  return code.kind === 'ref' ? [] : code.kids.flatMap(closuresIn);
}

/** `a && b` and `a || b` as statements. */
export const asBranch = (code: Code): Code => ({
  ...code,
  kind: 'if',
  kids: code.text === '&&' ? code.kids : [kid(code, 0), NOTHING, kid(code, 1)],
});

/** `expect(promise).rejects` as a statement of its own: the test is over before it fails. */
export const isLeftUnawaited = (call: Code, source: string): boolean =>
  /\.(?:rejects|resolves)\./.test(dottedName(call)) &&
  /(?:[{};)]\s*|[\w'"]\n\s*)$/.test(source.slice(Math.max(0, call.start - 60), call.start));
