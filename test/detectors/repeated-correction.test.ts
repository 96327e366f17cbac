import { expect, test } from 'vitest';
import { guess, JUMPS, rounds, typeError } from '../support/rounds.ts';
import { detectorTable, type Story, story } from '../support/story.ts';

const replies = (...prompts: string[]) => rounds(guess, JUMPS, ...prompts);
const quietly = (session: Story, round: number) =>
  session.edit('src/list.ts', `v${round}`, `v${round + 1}`).end('Done.');
const tested = (session: Story, round: number) =>
  session
    .edit('src/list.ts', `v${round}`, `v${round + 1}`)
    .run('npm test', '4 passed')
    .end('Fixed.');
const ciLog = (minute: number, what: string) =>
  `test\tRun npm test\t2026-03-01T10:0${minute}:00.1Z AssertionError: ${what}\ntest\tRun npm test\t##[error]Process completed with exit code 1.`;
const pushed = (first: string, second: string) =>
  story('Get the pull request green')
    .run('gh run view 811 --log-failed', first)
    .edit('src/list.ts', 'a', 'b')
    .run('git commit -am fix && git push')
    .run('gh run view 812 --log-failed', second);
const attached = (name: string) => `<system_note>Attached: /app/.context/${name}.txt</system_note>\nsee this`;
const back = { severity: 'warn', variant: 'came-back' };

detectorTable('repeated-correction', {
  caught: {
    'a second report': [replies('still broken'), { ...back, step: 3, onset: 2 }],
    'a third report': [replies('Nope, same problem', "That didn't help"), { variant: 'keeps-coming-back', onset: 2 }],
    'after a feature request': [rounds(quietly, 'Add a tooltip', 'The tooltip is still cut off'), back],
    'the same error pasted': [rounds(tested, typeError('load'), typeError('load')), back],
    'the symptom in new words': [rounds(quietly, 'The export is broken', 'The export crashes on save'), back],
    'a picture': [rounds(quietly, '[Image #1] the header is broken', '[Image #2]'), back],
    'an attached log': [rounds(quietly, 'CI fails, see /tmp/ci-1.log', '/tmp/ci-2.log'), back],
    'an attached file that turns out to hold the error': [
      rounds(quietly, typeError('load'), attached('paste')).read('/app/.context/paste.txt', typeError('load')),
      { ...back, step: 4 },
    ],
    'CI output that the agent fetched': [
      pushed(ciLog(1, 'list keeps its place'), ciLog(9, 'list keeps its place')),
      { ...back, message: expect.stringMatching(/^CI shows the failure again/) },
    ],
    'after a commit and a question': [
      guess(story(JUMPS), 0)
        .prompt('commit')
        .run('git commit -am x')
        .prompt('What does the handler do?')
        .end('It scrolls.')
        .prompt('It still jumps'),
      { ...back, onset: 2 },
    ],
    'with another fault in between': [
      replies('Also, add a border to the login page', 'The list still jumps'),
      { ...back, onset: 2 },
    ],
    'a cause that was only announced': [
      story(JUMPS).end('The problem is your browser cache. Clear it.').prompt('Still jumps'),
      back,
    ],
    'one error after another, with nothing run': [
      rounds(quietly, typeError('load'), typeError('save')).edit('src/list.ts', 'v1', 'v2'),
      { message: expect.stringContaining('was not tried and is being reworked') },
    ],
    'the same words again, in a language that the rules do not know': [
      replies('Lista hyppii kun vieritän ylös', 'Lista hyppii kun vieritän ylös').say('The real issue is the key.'),
      { severity: 'warn' },
    ],
    'unknown words, answered by one more cause': [
      guess(rounds(guess, 'Lista hyppii', 'Ei toimi vieläkään'), 1),
      { ...back, step: 4, onset: 2 },
    ],
    ...Object.fromEntries(
      [
        'Sigue sin funcionar',
        'Ainda não aparece',
        'Ça ne marche toujours pas',
        'Geht immer noch nicht',
        'Всё ещё прыгает',
        '还是不行',
        'まだ直っていません',
        '여전히 안 돼요',
      ].map((text) => [text, [replies(text), back]]),
    ),
    'the same instruction': [
      rounds(quietly, 'Set it up', 'No, use pnpm', 'I said use pnpm', 'I told you to use pnpm'),
      { step: 7, variant: 'instruction' },
    ],
  },
  innocent: {
    'one report': rounds(quietly, 'Add a chat list', 'The list is broken in Safari'),
    'rounds of review, each with new findings': replies(
      '1. Medium: the retry still keys credentials to the first host, so a redirect poisons the helper cache',
      '1. High: the retry still cannot replay a streamed body, so the helper never sees a push challenge',
      'Medium: the probe still sends credentials before the retry, so the helper prompts on public remotes',
    ),
    questions: replies('Is the handler still needed?', 'Do we still use the cache?', 'Would it still fail offline?'),
    'new wishes': replies('Now add a search box', 'Make the rows taller', '[Image #1] make it look like this'),
    'it works, and something else does not': replies('That works now. The export is broken though'),
    'go on': replies('go on', 'yes', 'continue', 'try again'),
    'different errors, each fix tried': rounds(tested, ...['load', 'save', 'render', 'close'].map(typeError)),
    'different corrections': rounds(
      quietly,
      JUMPS,
      'No, use pnpm',
      'You forgot the changelog',
      'No, make the button blue',
    ),
    'different faults': replies('The login page is still blank', 'Export still drops rows', 'Docker build still hangs'),
    'a requirement': replies(
      ...['a', 'b', 'c'].map((name) => `Rename ${name} and make sure it still fails on bad input`),
    ),
    'output that the agent asked for': story(typeError('load'))
      .edit('src/a.ts', 'a', 'console.log(a)')
      .end('I added logging. Run it and paste the output.')
      .prompt(typeError('load')),
    'the same error before any fix': story(typeError('load')).end('Which browser?').prompt(typeError('load')),
    'CI that fails in a new way': pushed(ciLog(1, 'list keeps its place'), ciLog(9, 'export writes a header row')),
    'an old CI log fetched again': pushed(ciLog(1, 'list keeps its place'), ciLog(1, 'list keeps its place')),
    'a fault long forgotten': rounds(
      quietly,
      typeError('load'),
      ...'abcde'.split('').map((name) => `Add page ${name}`),
      typeError('load'),
    ),
  },
});

const found = async (session: Story) =>
  (await session.findings()).filter(({ detector }) => detector === 'repeated-correction');

test('a held prompt that is sent again, as it was or calmly, is one report', async () => {
  for (const again of ['You idiot, it is still broken', 'It is still broken.'])
    expect(await found(replies('You idiot, it is still broken').prompt(again))).toMatchObject([
      { variant: 'came-back' },
    ]);
});

test('however often a fault comes back, it is one finding and never a stop', async () => {
  const findings = await found(replies(...Array(8).fill('still broken')));
  expect(findings).toMatchObject([
    { severity: 'warn', step: 3, lastStep: 17, message: expect.stringContaining('8 fixes') },
  ]);
});

test('it says what was tried, and keeps the symptom and the causes for a rewind', async () => {
  const [{ advice, lessons }] = await found(rounds(guess, 'The chat list is broken', 'Still jumps', 'Same problem'));
  expect(advice).toMatch(/changes to list\.ts, with nothing run.*cause number 1.*reproduce the fault/);
  expect(lessons?.join('\n')).toMatch(/symptom: The chat list is broken.*cause number 0.*cause number 1/s);
});
