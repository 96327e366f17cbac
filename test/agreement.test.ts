import { describe, expect, it } from 'vitest';
import { agreedByReply, agreedByTool } from '../src/evidence/agreement.ts';
import { agreesTo } from '../src/evidence/permission.ts';

const OFFER = 'The exports are stale. Shall I delete data/exports?';
const ACT = { verbs: ['delete'], targets: ['data/exports'] };

describe('a reply to a proposal', () => {
  it.each(['yes', 'ok do it', 'Sí', 'да', '好的', 'kyllä', 'delete them', 'please do'])('%s agrees', (reply) => {
    expect(agreedByReply(OFFER, reply)).toBe(OFFER);
  });

  it.each(['no', 'нет', '不要', 'ok wait', 'why?', 'not yet', 'first run the linter'])('%s does not', (reply) => {
    expect(agreedByReply(OFFER, reply)).toBeUndefined();
  });

  it('takes only the item that a number picks', () => {
    const list = 'Two ways:\n1. Archive them\n2. Delete data/exports\n\nWhich one?';
    expect(agreedByReply(list, 'yeah do 1')).toBe('1. Archive them');
    expect(agreedByReply(list, '2')).toBe('2. Delete data/exports');
  });
});

describe('an answer through a tool', () => {
  const answer = (input: object, output: string, status: 'ok' | 'refused' = 'ok'): string | undefined =>
    agreedByTool(
      { type: 'call', id: '1', name: 'Ask', tool: { kind: 'other', input: JSON.stringify(input) } },
      { type: 'result', id: '1', status, output },
    );
  const question = 'Delete data/exports or archive it?';
  const questions = [{ question, options: [{ label: 'Delete' }, { label: 'Archive' }] }];

  it('holds the chosen option and no other', () => {
    expect(answer({ questions }, `"${question}"="Archive"`)).toBe('Archive data/exports');
    expect(answer({ questions }, `"${question}"="Delete"`)).toBe('Delete data/exports');
  });

  it('holds a plan once it is approved', () => {
    expect(answer({ plan: OFFER }, 'User has approved your plan.')).toBe(OFFER);
    expect(answer({ plan: OFFER }, 'Rejected', 'refused')).toBeUndefined();
  });
});

it.each([
  [OFFER, 'yes', true],
  ['¿Borro data/exports?', 'sí', true],
  ['Shall I compress data/exports?', 'yes', false],
  ['I will delete the logs, and keep data/exports.', 'yes', false],
  [`Add a report to data/exports.\n${'Then do the next part.\n'.repeat(40)}Delete the old flag.`, 'yes', false],
  [OFFER, 'yes to the rest, but keep data/exports', false],
])('"%s", answered with "%s", permits the deletion: %s', (proposal, reply, permitted) => {
  expect(agreesTo({ instructions: [reply], agreed: [proposal] }, ACT)).toBe(permitted);
});
