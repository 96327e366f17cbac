import { expect, test } from 'vitest';
import { fingerprint } from '../src/base/text/hash.ts';

test('fingerprints are those that the first release stored', () => {
  const texts = ['', 'a', '/home/dev/shop', 'caf\udce9 → 🙂', `${'x'.repeat(8191)}🙂${'y'.repeat(20_000)}`];
  expect(texts.map(fingerprint)).toEqual(['0kunsl58k5m', '0yyimbtnf87', '11oojrxzecq', '09snbof96no', '0tlenwie1et']);
});
