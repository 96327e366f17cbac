import { chainedChecks, phraseClaims } from '../../tests/assertions/calls.ts';
import { type Code, dottedName, isLiteral, lastName, make, NOTHING } from '../../tests/code.ts';
import { SLASH_COMMENTS } from '../../tests/lowering.ts';
import type { Claim } from '../../tests/model.ts';
import type { TestDialect } from '../language.ts';
import { JAVASCRIPT_LOWERING } from './lowering.ts';

/** SuperTest's `.expect(200)` and Cypress's `.should('exist')`, in a row. */
function fluentClaims(call: Code): Claim[] | undefined {
  const { subject, links } = chainedChecks(call, /^(?:expect|should|and)$/);
  const claims = links.flatMap((link): Claim[] => {
    const [name, args] = [lastName(link), link.kids.slice(1)];
    const [first = NOTHING, ...rest] = args;
    if (name !== 'expect')
      return dottedName(link).startsWith('cy.') && first.kind === 'string'
        ? phraseClaims({ name: first.text, subject, args: rest, negated: false })
        : [];
    const isHeader = first.kind === 'string' && rest[0]?.kind === 'string';
    return (isHeader ? rest : args).filter(isLiteral).map((expected) => ({
      relation: isHeader ? 'has' : 'equal',
      subject: make('member', isHeader ? first.text : expected.kind === 'number' ? 'status' : 'body', [subject]),
      expected,
    }));
  });
  return claims.length ? claims : undefined;
}

export const JAVASCRIPT_TESTS: TestDialect = {
  lowering: JAVASCRIPT_LOWERING,
  comments: SLASH_COMMENTS,
  hasHooks: true,
  testCalls: {},
  handle: { hasAssertions: (owner) => owner !== 's', noError: 'error' },
  fluentClaims,
};
