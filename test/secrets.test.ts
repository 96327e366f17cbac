import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { homeRemover } from '../src/base/text/homes.ts';
import { plain } from '../src/base/text/plain.ts';
import SECRETLINT from '../src/base/text/secrets/secretlint.json';
import { exposureOf, isSecretFile, redact } from '../src/base/text/secrets.ts';
import { REPO, sandbox } from './support/sandbox.ts';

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

const WORD = ['hunt', 'erish'].join('');

test.each([
  `STRIPE_KEY="${WORD}"`,
  `export DB_PASS="${WORD}"`,
  `SECRET_KEY_BASE = "${WORD}"`,
  `    POSTGRES_PASSWORD: ${WORD}`,
  `      - POSTGRES_PASSWORD=${WORD}`,
  `db:\n  password: ${WORD}\n  port: 5432`,
  `  password: blue ${WORD} sky # rotated`,
  `password: |\n  one\n  ${WORD}\nport: 1`,
  `[db]\npassword = ${WORD}\n`,
  `password = 'blue ${WORD} sky'`,
  `password = """\n${WORD}\n"""`,
  `password: str = "${WORD}"`,
  `{"clientSecret": "blue \\" ${WORD}"}`,
  JSON.stringify(JSON.stringify({ password: `blue ${WORD}` })),
  `'db_password' => '${WORD}',`,
  `define('DB_PASSWORD', '${WORD}');`,
  `<password>${WORD}</password>`,
  `- name: DB_PASSWORD\n  value: ${WORD}`,
  `Server=db;User Id=sa;Password=${WORD};Encrypt=true`,
  `psql "host=db password=${WORD} user=app"`,
  `PGPASSWORD=${WORD} psql`,
  `MYSQL_PWD='blue ${WORD}' mysql`,
  `ENV DB_PASSWORD ${WORD}`,
  `ALTER USER app WITH PASSWORD '${WORD}';`,
  `CREATE USER app IDENTIFIED BY '${WORD}';`,
  `machine example.com login ann password ${WORD}`,
  `mysql -u root -p${WORD} shop`,
  `mysqldump -u root \\\n  -p'blue ${WORD}' shop`,
  `tool --password ${WORD}`,
  `tool --db-password="blue ${WORD}"`,
  `curl -su ann:${WORD} localhost`,
  `curl --user "ann:blue ${WORD}" localhost`,
  `curl -u ann:'blue ${WORD}' localhost`,
  `sshpass -p '${WORD}' ssh -p 22 host`,
  `docker login -u ann -p ${WORD} registry.example`,
  `echo ${WORD} | docker login -u ann --password-stdin`,
  `redis-cli -a ${WORD} ping`,
  `openssl pkcs12 -passin pass:${WORD}`,
  `aws configure set aws_secret_access_key ${WORD}`,
  `redis://:p@ss${WORD}@cache:6379`,
  `curl 'localhost/?user=ann&password=${WORD}&page=2'`,
  `curl -H 'X-Api-Key: ${WORD}4x2' localhost`,
  `curl -H "Authorization: Basic ${WORD}" localhost`,
  `Cookie: sid=${WORD}`,
  `config/.env.local:3:MAPS=${WORD}`,
  `prod.env-4-MAPS=${WORD}`,
  `./.env:MAPS=${WORD}`,
  `./.env: line 3: ${WORD}: command not found`,
  `src/a.ts\n1:MAPS\n\n.env\n3:MAPS=${WORD}`,
  `==> .env <==\n# maps\nMAPS=${WORD}`,
  `diff --git a/.env b/.env\nindex 1..2\n--- a/.env\n+++ b/.env\n@@ -1 +1 @@ A=${WORD}\n-B=${WORD}\n+B=${WORD}s`,
  JSON.stringify({ text: `a.ts:1:x\n.env:1:MAPS=${WORD}\n` }),
  `    7\t${WORD}AAAA\n    8\tAAAA==\n    9\t-----END RSA PRIVATE KEY-----`,
  `sk-ant-\x1b[1m${WORD}${BODY}`,
  // From secretlint.
  `dckr_${'pat'}_${WORD.padEnd(27, 'x')}`,
  `shp${'at'}_${WORD.padEnd(32, 'x')}`,
  `gsk_${WORD.padEnd(52, 'x')}`,
  `AK${'IA'}${WORD.toUpperCase().padEnd(16, 'X')}`,
])('removed, and once only: %s', (text) => {
  expect(redact(text).toLowerCase()).not.toContain(WORD);
  expect(redact(redact(text))).toBe(redact(text));
});

test.each([
  '  password: string;',
  '    password: str',
  '  password: hashedPassword,',
  '        self.password = password',
  '    password = new_password',
  'connect(user=user, password=password)',
  'password = getpass("Password: ")',
  'print("password: ", given, "end")',
  'if (token === "identifier") return;',
  'const secret = await load();',
  'const STORAGE_KEY = "theme-choice";',
  'API_KEY = os.environ["API_KEY"]',
  'PASSWORD_MIN_LENGTH=12',
  'TOKEN_FILE=/run/token',
  'token: ${{ secrets.NPM_TOKEN }}',
  '  id-token: write',
  "credentials: 'include',",
  '--- PASS: TestLogin2Fa (0.00s)',
  'tests/test_auth.py::test_password PASSED',
  'src/auth.ts:12:5: error',
  'src/password.ts:120:const limit = 3',
  'Error: invalid password: must have eight characters',
  '"shop-auth": "^1.2.30",',
  'has_credentials = matches!(user, Some(_));',
  'PWD=/home/ann/shop',
  'mkdir -p src && docker run -p 5432:5432 postgres',
  'docker run -u 1000:1000 app',
  'sshpass -e ssh -p 2222 host',
  'mysql -u root -p shop',
  'git@example.com:ann/shop.git',
  'http://localhost:3000/@vite/client',
  '.env.example:3:MAPS=your-key-here',
  'cat: .env: No such file or directory',
  '.env\n.gitignore\npackage.json',
  `"integrity": "sha512-${BODY}=="`,
])('ordinary text stays: %s', (text) => expect(redact(text)).toBe(text));

// A pattern that is quadratic would not end on these within the limit for a hang.
test.each([
  'a',
  ' ',
  '"',
  '\\',
  'password',
  'password="',
  'password: ',
  'key:\n ',
  '://a:',
  'mysql -',
  'echo |',
  '.env:',
  '.env\n',
  '--token ',
  'eyJ',
  'SG.a',
  'xoxb-a-',
  '-----BEGIN PRIVATE KEY',
  '<<a\n',
  '/home/',
])('a million characters of %j are got through', (piece) => {
  const text = `cat .env\n${piece.repeat(1_000_000 / piece.length)}\nend`;
  expect(redact(text)).toMatch(/^cat \.env\n/);
  expect(exposureOf(text).shows).toBe(true);
  expect(homeRemover('/home/ann', [text])(text)).toMatch(/^cat \.env\n/);
});

test.each([
  '.env',
  'a/.env.production.local',
  'prod.env',
  'C:\\shop\\.env',
  '.envrc',
  'tls.key',
  '.ssh/work',
  'id_ed25519',
  '.aws/credentials',
])('%s is a secret file', (path) => expect(isSecretFile(path)).toBe(true));

test.each([
  '.env.example',
  '.env.local.sample',
  'example.env',
  'src/env.ts',
  '.env.d.ts',
  'id_rsa.pub',
  '.environment.md',
  'key.ts',
])('%s is no secret file', (path) => expect(isSecretFile(path)).toBe(false));

test('the rules are those of the installed secretlint', async () => {
  const box = sandbox({}, { repository: false });
  await box.run(process.execPath, [join(REPO, 'scripts/write-secret-rules.mjs'), 'rules.json']);
  expect(JSON.parse(readFileSync(join(box.root, 'rules.json'), 'utf8'))).toEqual(SECRETLINT);
  expect(readFileSync(join(REPO, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8')).toContain('@secretlint/');
});

test.each([
  ['/home/ann.lee/shop', '~/shop'],
  ['cd /Users/ann.lee', 'cd ~'],
  ['file:///Users/ann.lee/shop', 'file://~/shop'],
  ['gcc -I/home/ann.lee/include', 'gcc -I~/include'],
  ['"a\\n/home/ann.lee/shop"', '"a\\n~/shop"'],
  ['\\/home\\/ann.lee\\/shop', '~\\/shop'],
  ['C:\\Users\\Ann Lee\\shop', '~\\shop'],
  ['c:\\\\users\\\\ann.lee\\\\shop', '~\\\\shop'],
  ['file:///c%3A/Users/Ann%20Lee/shop', 'file:///~/shop'],
  ['/mnt/c/Users/Zoë/shop', '~/shop'],
  ['?path=%2Fhome%2Fann.lee%2Fshop', '?path=~%2Fshop'],
  ['/home/ann.lee/.claude/projects/-home-ann-lee-shop', '~/.claude/projects/~-shop'],
  ['projects/-Users-ann-shop', 'projects/~-shop'],
  ['projects\\C--Users-ann-shop', 'projects\\~-shop'],
  ['/srv/people/bob/shop and -srv-people-bob-shop', '~/shop and ~-shop'],
  ['src/home/index.ts, example.com/home/news, --home-dir', 'src/home/index.ts, example.com/home/news, --home-dir'],
])('the home folder leaves %s', (text, expected) =>
  expect(homeRemover('/srv/people/bob', [text])(text)).toBe(expected),
);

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
