import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plain } from '../src/text/plain.ts';
import { redact } from '../src/text/secrets.ts';

// Put together here, so that no scanner takes this file for a leak.
const BODY = 'Zq7'.repeat(12);

test.each([
  `sk-ant-api03-${BODY}`,
  `key is sk-${BODY}.`,
  `gh${'p'}_${BODY}`,
  `xox${'b'}-1234-${BODY}`,
  `Authorization: Bearer ${BODY}`,
  `eyJ${BODY}.eyJ${BODY}.${BODY}`,
  `postgres://app:${BODY}@db.example.com/app`,
  `export AWS_SECRET_ACCESS_KEY=${BODY}`,
  `DB_PASSWORD="${BODY}"`,
  `{"api_key": "${BODY}"}`,
  `{\\"token\\":\\"${BODY}\\"}`,
  `password: ${BODY}`,
  `deploy --token ${BODY}`,
  `mysql -u root -p${BODY} shop`,
  `curl -u admin:${BODY} localhost`,
  `https://hooks.slack.com/services/T0/B0/${BODY}`,
  `-----BEGIN OPENSSH PRIVATE KEY-----\n${BODY}\n-----END OPENSSH PRIVATE KEY-----`,
  `-----BEGIN RSA PRIVATE KEY-----\n${BODY}`,
])('removed: %s', (text) => {
  expect(redact(text)).not.toContain('Zq7Zq7');
  expect(redact(text)).toContain('[redacted]');
});

test.each([
  'token = next_token(stream)',
  'const password = options.password;',
  'export API_KEY=$OPENAI_API_KEY',
  'Unexpected token: identifier',
  'input_tokens: 1234567',
  'commit 3347fd65ca28f26c443cdc902089c0ad2b72d6d9 passed',
  'see http://localhost:8080/docs',
  'task-management-and-risk-assessment-notes.md',
])('left alone: %s', (text) => expect(redact(text)).toBe(text));

test('plain text holds nothing that a terminal obeys', () => {
  const piece = fc.oneof(
    fc.constantFrom('\x1b', '[', ']0;', '\x07', '\x9b', '2J', '\r', '\u202e'),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  const isControl = (code: number) =>
    (code < 32 && code !== 9 && code !== 10) || (code >= 127 && code < 160) || code === 0x202e;
  fc.assert(
    fc.property(fc.array(piece), (pieces) =>
      [...plain(pieces.join(''))].every((char) => !isControl(char.charCodeAt(0))),
    ),
  );
});
