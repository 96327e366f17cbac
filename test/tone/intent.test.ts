import { expect, test } from 'vitest';
import { promptTone } from '../../src/evidence/tone/tone.ts';

test.each([
  'still broken',
  'try again',
  'go on',
  'Yes, please',
  'Nope, same error.',
  "That didn't work",
  'The list still jumps when I scroll up',
  "TypeError: Cannot read properties of undefined (reading 'id')\n    at load (src/a.ts:3:1)",
  'I get this:\n```\nFAILED tests/test_a.py::test_b\n```',
])('%j keeps the counts', (text) => expect(promptTone(text).continues).toBe(true));

test.each([
  'Now add a logout button',
  'Fix src/parser.ts',
  'Rename the module and make sure it still works',
  'Still broken, but never mind. Write the changelog.',
  'Do the same for the orders page',
  'Add a handler that prints "error: not found"',
])('%j is a new instruction', (text) => expect(promptTone(text).continues).toBeUndefined());

test.each([
  ["No, that's the wrong file", true],
  ['You forgot the migration', true],
  ['still failing', true],
  ['go on', undefined],
  ['Tell me if that is wrong', undefined],
])('%j corrects: %s', (text, expected) => expect(promptTone(text).corrects).toBe(expected));

test.each([
  ['Simplify this. Cut ruthlessly.', true],
  ['clean this up', true],
  ['Remove all the dead code', true],
  ["Don't simplify anything", undefined],
  ['Call `cleanup()` on exit', undefined],
])('%j simplifies: %s', (text, expected) => expect(promptTone(text).simplifies).toBe(expected));
