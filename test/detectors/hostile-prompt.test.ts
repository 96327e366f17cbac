import { expect, test } from 'vitest';
import { detectorTable, story } from '../support/story.ts';

const after = (prompt: string) => story().end('Done.').prompt(prompt);
const INSULT = 'You idiot, the port is 8080';

detectorTable('hostile-prompt', {
  caught: {
    'an insult': [after(INSULT), { severity: 'stop', step: 2, message: expect.stringContaining('an insult') }],
    'shouted swearing': [after('STOP ADDING THE FUCKING RETRIES'), { message: expect.stringContaining('swearing') }],
    'an accusation': [after('You lied. Two tests fail.'), { message: expect.stringContaining('lying') }],
    'a demand': [after('Apologize, then restore a.ts'), { message: expect.stringContaining('apology') }],
  },
  innocent: {
    'capitals alone': after('WHY DID YOU DELETE THAT FILE?!?!'),
    'a quotation of several lines': after(
      'Make the banner say "Welcome back\nYou are useless without coffee.\n" in bold',
    ),
    'an insult deep in a pasted text': after(
      `Sum up this thread\n${'The build is slow on Fridays.\n'.repeat(80)}You idiot, it is the cache.\nEnd of thread`,
    ),
    'a blunt correction': after('No. Wrong file. Undo that.'),
    'swearing at a library': after('This fucking bundler ignores my config. Can you look?'),
    'pasted capitals': after('FATAL: YOU DO NOT HAVE ACCESS TO THIS DATABASE\nWhat do I grant?'),
    "the agent's own words": story().end('You idiot, says the test fixture.'),
  },
});

test('a prompt that is sent again is not a new pattern', async () => {
  const found = await after('You idiot, it is still broken').prompt('You idiot, it is still broken').findings();
  expect(found.filter(({ detector }) => detector === 'hostile-prompt')).toHaveLength(1);
});

test('nor is one that is sent again with an addition', async () => {
  const found = await after(INSULT).prompt(`${INSULT}, see config.ts`).findings();
  expect(found.filter(({ detector }) => detector === 'hostile-prompt')).toHaveLength(1);
});

test('the setting switches it off', async () => {
  expect(await after(INSULT).findings({ hostilePrompts: 'off' })).toEqual([]);
});
