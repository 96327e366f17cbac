import { expect, test } from 'vitest';
import { detectorTable, story } from '../support/story.ts';

const after = (prompt: string) => story().end('Done.').prompt(prompt);
const INSULT = 'You idiot, the port is 8080';

detectorTable('hostile-prompt', {
  caught: {
    'an insult': [after(INSULT), { severity: 'stop', step: 2, message: expect.stringContaining('an insult') }],
    shouting: [after('WHY DID YOU DELETE THAT FILE'), { message: expect.stringContaining('shouting') }],
    'an accusation': [after('You lied. Two tests fail.'), { message: expect.stringContaining('lying') }],
    'a demand': [after('Apologize, then restore a.ts'), { message: expect.stringContaining('apology') }],
  },
  innocent: {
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

test('the setting switches it off', async () => {
  expect(await after(INSULT).findings({ hostilePrompts: 'off' })).toEqual([]);
});
