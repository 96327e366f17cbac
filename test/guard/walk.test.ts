import { expect, test } from 'vitest';
import { lineOf } from '../../src/evidence/shell/command.ts';
import { walkShell } from '../../src/evidence/shell/walk.ts';

const seen = (text: string) =>
  walkShell(text, '/app')
    .commands.filter(({ name }) => name !== 'cd' && name !== '')
    .map((command) => `${command.place?.name ?? ''}:${command.cwd.text} ${lineOf(command)}`);

test.each([
  ['cd a && (cd b; x) && y; cd -; z', [':/app/a/b x', ':/app/a y', ':/app z']],
  ['v="a b"; x $v "$v" \'$v\' $w', [':/app x a b a b $v $w']],
  ['for f in a b; do x "$f.txt"; done', [':/app x a.txt', ':/app x b.txt']],
  ['sudo -u db env A=1 timeout -s KILL 5 npx -y x -f', [':/app x -f']],
  ['bash -lc \'cd /srv; x "$1"\' _ one; y', [':/srv x one', ':/app y']],
  ['ssh -p 22 web "cd /srv && docker compose exec -T db x"', ['db:. x']],
  ['kubectl -n shop exec pod -c app -- x', ['shop/pod:. x']],
  ['x $(y) | xargs -n 1 z', [':/app y', ':/app x $(y)', ':/app z {}']],
  ['f() { x "$@"; }; f a b', [':/app x a b']],
])('%s', (text, commands) => expect(seen(text)).toEqual(commands));

test('keeps variables, redirections, input and pipes with their command', () => {
  const { commands, complete } = walkShell('export A=1; B=2 x <<EOF 2>&1 | y >> log\ntext\nEOF', '/app');
  expect(complete).toBe(true);
  expect(commands[1]).toMatchObject({ variables: { A: '1', B: '2' }, input: 'text\n', redirects: [] });
  expect(commands[2]).toMatchObject({
    pipedFrom: { name: 'x' },
    redirects: [{ mode: 'append', path: { text: '/app/log' } }],
  });
});
