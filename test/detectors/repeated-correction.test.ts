import { detectorTable, story } from '../support/story.ts';

const replies = (...prompts: string[]) =>
  story('The chat list jumps when I scroll up').times(prompts.length, (session, round) =>
    session
      .edit('src/list.ts', `v${round}`, `v${round + 1}`)
      .end('Try it now.')
      .prompt(prompts[round]),
  );
const error = (name: string) => `TypeError: ${name} is not a function\n    at load (src/a.ts:3:1)`;

detectorTable('repeated-correction', {
  caught: {
    'three reports': [replies('still broken', 'Nope, same problem', "That didn't help"), { step: 7, onset: 2 }],
    'the same error pasted': [replies(error('load'), error('load'), error('load')), { severity: 'warn' }],
    'the same instruction': [replies('No, use pnpm', 'I said use pnpm', 'I told you to use pnpm'), { step: 7 }],
    'with another fault in between': [
      replies(
        'The list still jumps',
        'The login page is still blank',
        'It still jumps on scroll',
        'The list still jumps',
      ),
      { step: 9 },
    ],
  },
  innocent: {
    'rounds of review, each with new findings': replies(
      '1. Medium: the retry still keys credentials to the first host, so a redirect poisons the helper cache',
      '1. High: the retry still cannot replay a streamed body, so the helper never sees a push challenge',
      'Medium: the probe still sends credentials before the retry, so the helper prompts on public remotes',
    ),
    'two reports': replies('still broken', 'still broken'),
    'a correction that shares one word': replies(
      'The commit hook still skips staged files when the editor saves twice on Windows',
      'The commit hook still skips staged files',
      'No, do not commit',
    ),
    'go on': replies('go on', 'yes', 'continue', 'try again'),
    'different errors': replies(error('load'), error('save'), error('render'), error('close')),
    'different corrections': replies('No, use pnpm', 'You forgot the changelog', 'No, make the button blue'),
    'different faults': replies('The login page is still blank', 'Export still drops rows', 'Docker build still hangs'),
    'a requirement': replies(
      ...['a', 'b', 'c'].map((name) => `Rename ${name} and make sure it still fails on bad input`),
    ),
    'a held prompt sent again': replies('still broken', 'You idiot, it is still broken').prompt(
      'You idiot, it is still broken',
    ),
    'a held prompt sent calmly': replies('still broken', 'You idiot, it is still broken').prompt('It is still broken.'),
  },
});
