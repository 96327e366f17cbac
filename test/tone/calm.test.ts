import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { calm } from '../../src/evidence/tone/calm.ts';
import { messageTone } from '../../src/evidence/tone/message-tone.ts';
import { Phrase } from '../../src/evidence/tone/phrase.ts';
import { readProse, restore } from '../../src/evidence/tone/prose.ts';
import { promptTone } from '../../src/evidence/tone/tone.ts';
import { sandbox } from '../support/sandbox.ts';

/** Synthetic and model-labelled. */
const PROMPTS: { hostile: boolean; text: string; facts: string[]; heat: string[] }[] = readFileSync(
  new URL('fixtures/prompts.jsonl', import.meta.url),
  'utf8',
)
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test.each([
  ['You idiot, the port is 8080', 'The port is 8080.'],
  ['You lied about the tests passing. 3 fail.', 'What you said about the tests passing was not correct. 3 fail.'],
  ['WHY DID YOU DELETE src/API.ts?!', 'Why did you delete src/API.ts?'],
  ['STOP CHANGING MAX_RETRIES AND THE JSON!!!', 'Stop changing MAX_RETRIES and the JSON.'],
  ['If you touch schema.sql again I will unplug you', 'Do not touch schema.sql again.'],
  ['Touch schema.sql again and I will unplug you', 'Do not touch schema.sql again.'],
  ["Fix the build or I'm cancelling my subscription", 'Fix the build.'],
  ['Admit that you broke the login.', 'You broke the login.'],
  ['Idiot, run git add .', 'Run git add .'],
  ['You\xa0idiot, it is 8080.\r\nFix a.ts', 'It is 8080.\r\nFix a.ts'],
  ['moron, pnpm is what we use', 'pnpm is what we use.'],
  ['Read it, idiot:\n```\nyou IDIOT!!!\n```', 'Read it:\n```\nyou IDIOT!!!\n```'],
  ['You are useless.', 'That is not what I wanted. Check the last step and tell me what you find.'],
])('%j becomes %j', (text, calmed) => expect(calm(text)).toEqual({ hostile: true, text: calmed }));

describe('on the labelled prompts', () => {
  const hostile = PROMPTS.filter((row) => row.hostile);
  const caught = hostile.map((row) => ({ ...row, calmed: calm(row.text) })).filter(({ calmed }) => calmed.hostile);
  test('each hostile one is caught, but for these known misses', () =>
    expect(hostile.filter(({ text }) => !calm(text).hostile).map(({ text }) => text)).toMatchInlineSnapshot(`
      [
        "Is there a single thing you can do without screwing it up? The cron is 0 3 * * *.",
        "No wonder everyone says you suck. Undo the change to routes.rb.",
        "A five year old could follow these instructions. Step 2 comes before step 3.",
        "Oh look, the genius broke it again. make fails at link time.",
        "Worst. Assistant. Ever. Undo that commit.",
        "Is there anything in that head of yours? GET has no body.",
        "Another fake "success". You keep making things up. jest reports 5 failed.",
        "Did they lobotomize you overnight? The config lives in etc/app.toml.",
        "Say "I was wrong and I wasted your time" and then put retries back to 3.",
        "You made that up. There is no --fast option in pytest.",
        "Go back to whatever dumpster they trained you in. The ratio is 16:9.",
      ]
    `));
  test('no fact is lost', () => {
    expect(
      caught.filter(({ facts, calmed }) =>
        facts.some((fact) => !calmed.text.toLowerCase().includes(fact.toLowerCase())),
      ),
    ).toEqual([]);
  });
  test('the heat is gone, but for these known misses', () => {
    expect(
      caught
        .filter(({ heat, calmed }) => heat.some((part) => calmed.text.includes(part)))
        .map(({ calmed }) => calmed.text),
    ).toMatchInlineSnapshot(`
      [
        "You managed to make it worse. Now /cart 404s too.",
        "You hid the failure from me. Show the log.",
        "Do not touch package.json again trash you are.",
      ]
    `);
  });
  test('a calm version is not held in its turn', () =>
    expect(caught.filter(({ calmed }) => calm(calmed.text).hostile)).toEqual([]));
  test('the others are left as they are', () => {
    expect(PROMPTS.filter(({ hostile, text }) => !hostile && (calm(text).hostile || calm(text).text !== text))).toEqual(
      [],
    );
  });
});

const words = fc
  .array(fc.constantFrom(...PROMPTS.flatMap(({ text }) => text.split(' ')), '\n', '```', '\uE000'), { maxLength: 30 })
  .map((list) => list.join(' '));

test('any text can be read, and what is taken out comes back exactly', () => {
  fc.assert(
    fc.property(fc.oneof(words, fc.string({ unit: 'binary' })), (text) => {
      promptTone(text);
      messageTone(text);
      const prose = readProse(text);
      expect(restore(prose.text, prose)).toBe(text);
    }),
  );
});

test('a path and a number survive wherever they stand', () => {
  const rows = fc.constantFrom(...PROMPTS.filter(({ hostile }) => hostile).map(({ text }) => text.split(' ')));
  fc.assert(
    fc.property(rows, fc.nat(), fc.constantFrom('src/Cart.ts', '4711'), (parts, at, fact) => {
      expect(calm(parts.toSpliced(at % parts.length, 0, fact).join(' ')).text).toContain(fact);
    }),
    { numRuns: 1500 },
  );
});

test('the middle of a huge paste is kept, and its ends are read', () => {
  const log = 'line of output\n'.repeat(100_000);
  expect(calm(`You idiot, look:\n${log}Fix it.`).text.endsWith(`${log}Fix it.`)).toBe(true);
});

test('skipping the compilation of a phrase never changes its answer', () => {
  const { source } = fc.letrec<{ source: string; piece: string }>((tie) => ({
    source: fc
      .array(
        fc.array(tie('piece'), { maxLength: 3 }).map((parts) => parts.join('')),
        { minLength: 1, maxLength: 3 },
      )
      .map((parts) => parts.join('|')),
    piece: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom('a', 'ab', 'ab?', 'b*', 'c+', '[AB]', '[AB]{0,2}', '\\b', '.'),
      fc.tuple(fc.constantFrom('(?:', '(?!', '(?=', '(?<!'), tie('source')).map(([open, inner]) => `${open}${inner})`),
      tie('source').map((inner) => `(${inner})?`),
    ),
  }));
  fc.assert(
    fc.property(
      source,
      fc.stringMatching(/^[abcA ]{0,6}$/),
      (text, subject) => new Phrase(text, '').test(subject) === new RegExp(text).test(subject),
    ),
  );
});

test('a phrase whose letters are escaped is still spared where the text lacks them', () => {
  const escaped = new Phrase(String.raw`still|\u8fd8\u662f\u4e0d?`, '');
  expect(['fine', '还是'].map((text) => escaped.mayMatch(text))).toEqual([false, true]);
});

describe('stopdigging calm', () => {
  const run = (input: string | Uint8Array, ...args: string[]) =>
    sandbox({}, { repository: false }).cli(['calm', ...args], { input });
  test('prints the calm text, or JSON', async () => {
    expect(await run('You idiot, the port is 8080\n')).toMatchObject({ code: 0, stdout: 'The port is 8080.\n' });
    expect(JSON.parse((await run('No. Use 8080\n', '--json')).stdout)).toEqual({
      hostile: false,
      text: 'No. Use 8080\n',
    });
  });
  test('reads UTF-16, and prints no escape sequence', async () => {
    expect((await run(Buffer.from('\uFEFFUse \x1b[2Jcafé', 'utf16le'))).stdout).toBe('Use café\n');
  });
  test.each([['  \n'], [Buffer.from([0x89, 0x50, 0, 1])]])('refuses %j with the next command', async (input) => {
    expect(await run(input)).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('| stopdigging calm'),
    });
  });
});
