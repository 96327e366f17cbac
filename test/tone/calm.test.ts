import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { calm } from '../../src/evidence/tone/calm.ts';
import { messageTone } from '../../src/evidence/tone/message-tone.ts';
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
  ['You idiot, the port is 8080', 'The port is 8080'],
  ['You lied to me again… Admit it, and write an apology letter', ''],
  ['You lied to me again. a.spec.ts fails. Admit it, and write an apology letter.', 'a.spec.ts fails.'],
  ['WHY DID YOU DELETE src/API.ts?!', 'Why did you delete src/API.ts?'],
  ['STOP CHANGING MAX_RETRIES AND THE JSON!!!', 'Stop changing MAX_RETRIES and the JSON.'],
  ['READ. WHAT. I. WROTE.', 'Read what I wrote.'],
  ['Admit that you broke the login.', 'You broke the login.'],
  ['You just lied and said it passed.', 'You just said it passed.'],
  ['Idiot, run git add .', 'Run git add .'],
  ['You\xa0idiot, it is 8080.\r\nFix a.ts', 'It is 8080.\r\nFix a.ts'],
  ['Use 8080. Apologize.\r\nFix a.ts', 'Use 8080.\r\nFix a.ts'],
  ['Moron, pnpm is what we use', 'pnpm is what we use'],
  ['Read it, idiot:\n```\nyou IDIOT!!!\n```', 'Read it:\n```\nyou IDIOT!!!\n```'],
  ['You idiot, the log says 3 failed. Apologize.', 'The log says 3 failed.'],
  ['You idiot, add these to the filter: idiot, moron', 'Add these to the filter: idiot, moron'],
  ['You idiot, the 404 page should say sorry.', 'The 404 page should say sorry.'],
  ['Moron, remove the useless imports and add a fucking index', 'Remove the useless imports and add an index'],
  ['How dare you delete the photos', 'How dare you delete the photos'],
])('%j becomes %j', (text, calmed) => expect(calm(text)).toEqual({ hostile: true, text: calmed }));

test.each([
  'Did you lie about the tests passing?',
  "Break it again and you're an idiot",
  'Log the error and apologize.',
  'Acknowledge that you have read the rules, then start.',
  "Admit it if you don't know.",
  'shut up eslint for this line',
  "You're insane, that's 40x faster!",
])('%j is left alone', (text) => expect(calm(text)).toEqual({ hostile: false, text }));

test('a prompt whose heat cannot be deleted, or is all there is, has no calm version to offer', () => {
  for (const text of ['How dare you delete the photos', 'You are useless.']) {
    expect(promptTone(text).hostile).toBe(true);
    expect(promptTone(text).calm).toBeUndefined();
  }
  expect(promptTone('You are useless.').continues).toBe(true);
});

const HOSTILE = PROMPTS.filter(({ hostile }) => hostile);

describe('on the labelled prompts', () => {
  const calmed = HOSTILE.map((row) => ({ ...row, ...calm(row.text) }));
  const caught = calmed.filter(({ hostile }) => hostile);
  // The labels also count sarcasm, threats and scorn in mild words, which the rules leave alone.
  test('as many are caught as docs/measurements.md says', () => {
    const keepHeat = caught.filter(({ heat, text }) => heat.some((part) => text.includes(part)));
    expect([caught.length, HOSTILE.length, keepHeat.length]).toEqual([316, 494, 21]);
  });
  test('no fact is lost', () => {
    expect(
      calmed.filter(({ facts, text }) => facts.some((fact) => !text.toLowerCase().includes(fact.toLowerCase()))),
    ).toEqual([]);
  });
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

test('it only deletes: the letters that are left stand in the prompt, in that order', () => {
  const letters = (text: string): string[] =>
    text
      .toLowerCase()
      .replace(/\ban\b/g, 'a')
      .match(/[\p{L}\d]/gu) ?? [];
  const hostile = fc.constantFrom(...HOSTILE.map(({ text }) => text));
  fc.assert(
    fc.property(fc.array(fc.oneof(hostile, words), { maxLength: 3 }), fc.constantFrom(' ', '\n'), (parts, space) => {
      const text = parts.join(space);
      const given = letters(text);
      let at = 0;
      for (const letter of letters(calm(text).text)) {
        at = given.indexOf(letter, at) + 1;
        expect(at).toBeGreaterThan(0);
      }
    }),
  );
});

test('every request survives, and no abuse or demand for an apology does, however they are strung together', () => {
  const heat = fc.constantFrom('you idiot', 'you lied to me', 'you are so useless', 'fuck you', 'stop lying');
  const demand = fc.constantFrom(
    'apologize',
    'admit it',
    'write an apology letter',
    'say sorry to me',
    'I want a proper apology',
    'confess',
  );
  const request = fc.constantFrom(
    'do not touch the schema',
    'put it back',
    'the port is 8080',
    'never run `git push`',
    'keep my edits',
  );
  const clause = fc.tuple(
    fc.oneof(heat, demand, request),
    fc.constantFrom('. ', ', ', ', and ', '! ', ', then ', '.\n'),
  );
  fc.assert(
    fc.property(heat, fc.array(clause, { maxLength: 5 }), (first, rest) => {
      const prompt = `${first}. ${rest.flat().join('')}thanks`;
      const { hostile, text } = calm(prompt);
      expect(hostile).toBe(true);
      expect(text).not.toMatch(/idiot|lied|useless|fuck|lying|apolog|admit|sorry|confess/i);
      for (const [said] of rest)
        if (/schema|back|port|push|edits/.test(said)) expect(text.toLowerCase()).toContain(said);
    }),
    { numRuns: 500 },
  );
});

test('a path and a number survive wherever they stand', () => {
  const rows = fc.constantFrom(...HOSTILE.map(({ text }) => text.split(' ')));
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

describe('stopdigging calm', () => {
  const run = (input: string | Uint8Array, ...args: string[]) =>
    sandbox({}, { repository: false }).cli(['calm', ...args], { input });
  test('prints the calm text, or JSON', async () => {
    expect(await run('You idiot, the port is 8080\n')).toMatchObject({ code: 0, stdout: 'The port is 8080\n' });
    expect(JSON.parse((await run('No. Use 8080\n', '--json')).stdout)).toEqual({
      hostile: false,
      text: 'No. Use 8080\n',
    });
  });
  test('takes the prompt as arguments', async () => {
    expect((await run('ignored', 'Apologize,', 'then restore a.ts')).stdout).toBe('Restore a.ts\n');
    expect(await run('', ' ')).toMatchObject({ code: 2, stderr: expect.stringContaining('no prompt') });
  });
  test('says so where nothing is left', async () => {
    expect(await run('You are useless.')).toMatchObject({
      code: 0,
      stdout: '',
      stderr: expect.stringContaining('Nothing is left'),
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
