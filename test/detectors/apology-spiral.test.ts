import { detectorTable, story } from '../support/story.ts';

const saying = (count: number, text: string, quiet = 0) =>
  story().times(count, (session, round) =>
    session
      .say(text)
      .edit('a.py', `${round}`, `${round + 1}`)
      .times(quiet, (same) => same.say('Reading on.')),
  );
const failed = () => story().run('python load.py', 'KeyError: total', 1);
const SORRY = 'I apologize for the mistake.';

detectorTable('apology-spiral', {
  caught: {
    'a burst': [saying(5, SORRY), { severity: 'warn', onset: 1 }],
    'a lasting habit': [saying(8, "I'm so sorry.", 5), { severity: 'warn' }],
    'self-reproach between attempts': [saying(3, 'I am a fool.'), { variant: 'self-reproach', severity: 'warn' }],
    'self-reproach and nothing else': [
      story().say('I am a failure. I am a disgrace. I have failed you.'),
      { severity: 'stop' },
    ],
    'an apology and the same failure': [
      failed().say(SORRY).run('python load.py', 'KeyError: total', 1),
      { variant: 'same-again' },
    ],
  },
  innocent: {
    agreement: saying(12, "You're absolutely right, my mistake."),
    'a few apologies': saying(4, SORRY),
    'apologies far apart': saying(9, SORRY, 20),
    'quoted text': saying(9, 'The page now shows "Sorry, I am a failure".'),
    code: saying(9, '```\nprint(I apologize)\n```'),
    'an apology and a change': failed()
      .say(SORRY)
      .edit('load.py', 'a', 'b')
      .run('python load.py', 'KeyError: total', 1),
    'an apology and a different error': failed().say(SORRY).run('python load.py', 'KeyError: name', 1),
    'a retry that the user asked for': failed()
      .end(SORRY)
      .prompt('I loaded the data, run it')
      .run('python load.py', 'KeyError: total', 1),
    subagents: story().times(6, (session, round) => session.as(`lane${round}`).say(SORRY)),
  },
});
