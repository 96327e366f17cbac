import { expect, test } from 'vitest';
import { guess, JUMPS, rounds, typeError } from '../support/rounds.ts';
import { detectorTable, story } from '../support/story.ts';

const FIXED = 'Fixed. The list now keeps its place.';
const again = (report = 'It still jumps', first = JUMPS) =>
  rounds(guess, first, report).edit('src/list.ts', 'v1', 'v2');
const BUILD_ERROR = "src/list.ts(3,1): error TS2304: Cannot find name 'row'.";
const untried = { severity: 'warn', onset: 2, message: expect.stringContaining('list.ts') };

detectorTable('untried-fix', {
  caught: {
    'nothing run': [again().end(FIXED), untried],
    'a type check': [
      again().run('npx tsc --noEmit').end(FIXED),
      { message: expect.stringContaining('only `tsc --noEmit`') },
    ],
    'a build, a commit and a push': [
      again().run('npm run build').run('git commit -am fix && git push').end(FIXED),
      untried,
    ],
    'a restart': [again().run('pm2 restart app').end(FIXED), untried],
    'a run before the last edit': [
      again().run('npm test', '4 passed').edit('src/list.ts', 'v2', 'v3').end(FIXED),
      untried,
    ],
    'a run that was refused': [
      again().call({ kind: 'shell', command: 'npm test' }, { status: 'refused' }).end(FIXED),
      untried,
    ],
    'a pasted error': [again(typeError('load'), typeError('load')).end('Try it now.'), untried],
    'in Spanish': [again('Sigue sin funcionar').end('Arreglado. Prueba otra vez.'), untried],
  },
  innocent: {
    'a first report': guess(story(JUMPS), 0),
    'the tests ran': again().run('npm test', '4 passed').end(FIXED),
    'a script ran': again().run('node scripts/scroll.js', 'offset 0').end(FIXED),
    'a request was made': again().run('curl -s localhost:3000/list', '[]').end(FIXED),
    'a browser was driven': again()
      .call({ kind: 'mcp', server: 'playwright', tool: 'browser_snapshot', input: '{}' })
      .end(FIXED),
    'a build, where the fault is the build': again(BUILD_ERROR, BUILD_ERROR).run('npx tsc --noEmit').end(FIXED),
    'it says that it is untried': again().end('I have not tried this. To check, scroll up in Safari.'),
    'it says so in German': again('Geht immer noch nicht').end('Geändert, aber nicht getestet.'),
    'it only added logging': again().end('I added logging to the handler. Paste the console output.'),
    'it changed nothing': rounds(guess, JUMPS, 'It still jumps').end('Which browser do you use?'),
    'it only wrote notes': rounds(guess, JUMPS, 'It still jumps').write('NOTES.md', 'Two causes.').end('Noted.'),
    'a new wish after the fault': again()
      .end('Untested.')
      .prompt('Add a search box')
      .edit('src/list.ts', 'v2', 'v3')
      .end('Done.'),
    'a subagent ends': again().as('helper').end(FIXED),
  },
});

test('it is closed once the agent has tried the fix, or said that it has not', async () => {
  for (const session of [
    again().end(FIXED).run('npm test', '4 passed').end(FIXED),
    again().end(FIXED).end('It is untried.'),
  ])
    expect((await session.findings()).find(({ detector }) => detector === 'untried-fix')?.state).toBe('closed');
});
