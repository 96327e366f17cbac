import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shellQuote } from '../../src/base/text/plain.ts';
import { sqlDamage } from '../../src/evidence/destruction/sql.ts';
import { matchesGlob, matchesWildcard } from '../../src/evidence/destruction/wildcards.ts';
import { walkShell } from '../../src/evidence/shell/walk.ts';
import { alarmsFor, workshop } from '../support/guard.ts';
import { story } from '../support/story.ts';

const PIECES =
  `rm -rf git clean reset --hard checkout stash drop find -name -exec -delete xargs -I{} {} cd data src/* cp mv bash -c ssh sudo
   docker exec run -v psql sqlite3 python3 make npm for in do done if then fi case esac f() { } ( ) $( \` \${ " ' \\ | && || ; & > >> <
   << <<< EOF [[ ]] $x x=1 ! -- - constructor __proto__ é \0`.split(/\s+/);
const piece = fc.oneof(
  { weight: 9, arbitrary: fc.constantFrom(...PIECES, '\n', 'DROP TABLE t') },
  fc.stringMatching(/^[^/.]{0,6}$/),
);
const shell = fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join(' '));

test('no text makes the guard throw, live or saved', async () => {
  const box = workshop();
  await fc.assert(
    fc.asyncProperty(fc.array(shell, { minLength: 5 }), async (commands) => {
      for (const command of commands) await alarmsFor(box, command);
      await commands.reduce((session, command) => session.run(command), story()).findings();
    }),
  );
});

test('quoted words come back as they were, and are never read as commands', () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(shell, fc.string())), (words) => {
      fc.pre(!words.some((word) => word.startsWith('~') || word.includes('\0')));
      const { commands } = walkShell(['echo', ...words].map(shellQuote).join(' '));
      expect(commands).toMatchObject([{ name: 'echo', args: words }]);
    }),
  );
});

test('no SQL throws, and none counts inside a string', () => {
  const sql = fc.array(fc.constantFrom('DROP', 'TABLE', 'DELETE FROM', 't', ';', "'", '--', '/*', '*/', 'AS $$', '\n'));
  fc.assert(
    fc.property(sql, (words) => {
      sqlDamage(words.join(' '));
      expect(sqlDamage(`SELECT '${words.join(' ').replaceAll("'", "''")}'`)).toEqual([]);
    }),
  );
});

test('wildcards match as a regular expression would', () => {
  const text = (letters: string) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 7 });
  fc.assert(
    fc.property(text('ab*?'), text('ab'), fc.string(), (pattern, name, anything) => {
      const expected = new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`).test(name);
      expect(matchesWildcard(pattern, name)).toBe(expected);
      matchesGlob(anything, name);
    }),
  );
});

const doubling = Array.from({ length: 60 }, (_, n) => `a${n + 1}=$a${n}$a${n}`).join('; ');
test.each(
  Object.entries({
    'an unclosed quote': 'rm -rf data "',
    'an unclosed block': 'if true; then rm -rf data',
    'deep substitutions': `${'echo $('.repeat(20_000)}${')'.repeat(20_000)}`,
    'deep subshells': `${'( '.repeat(20_000)}ls${' )'.repeat(20_000)}`,
    'deep wrappers': `${'sudo env '.repeat(20_000)}ls`,
    'deep launchers': `${'yarn '.repeat(20_000)}ls`,
    'a function that calls itself': 'f() { f | f & }; f',
    'nested loops': `${'for a in 1 2 3 4 5 6 7 8 9; do '.repeat(12)}touch $a${'; done'.repeat(12)}`,
    'a value that doubles': `a0=xx; ${doubling}; rm $a60`,
    'braces that multiply': `touch ${'{a,b}'.repeat(200)}`,
    'a pattern full of stars': `find . -name '${'*a'.repeat(200)}' -delete`,
    'a 2 MB heredoc': `cat > new.txt <<EOF\n${'rm -rf data $x\n'.repeat(140_000)}EOF`,
    '2 MB of SQL': `psql shop <<'EOF'\n${"INSERT INTO t VALUES ('x');\n".repeat(75_000)}EOF`,
    '2 MB of script': `bash <<'EOF'\n${'touch new.txt\n'.repeat(150_000)}EOF`,
    'a 2 MB word': `rm ${'a/'.repeat(1_000_000)}`,
    'a long run of one sign': `python3 -c '${'"\\'.repeat(40_000)}'; psql -c 'with ${'( '.repeat(100_000)}'`,
  }),
)('%s gets an answer and no hold', async (_, command) => expect(await alarmsFor(workshop(), command)).toEqual([]));

test('lines before a syntax error still count, as the shell would run them', async () => {
  expect(await alarmsFor(workshop(), 'rm -rf data\necho "')).toHaveLength(1);
});
