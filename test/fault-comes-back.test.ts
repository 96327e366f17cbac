import { expect, test } from 'vitest';
import { claudeHooks } from './support/claude-hooks.ts';
import { BLANK_TOTAL, GUESSES } from './support/projects.ts';
import { sandbox } from './support/sandbox.ts';

async function afterOneFix(settings: object = {}) {
  const box = sandbox(BLANK_TOTAL);
  box.configure({ receipt: false, ...settings });
  const agent = claudeHooks(box);
  async function guess(round: number) {
    await agent.edit(...GUESSES[round][1]);
    return agent.stop(`${GUESSES[round][0]} Fixed.`);
  }
  await agent.prompt('The total on the page is blank');
  expect(await guess(0)).toBeUndefined();
  return { box, agent, guess };
}

test('the agent hears of each return, and the person from the second, with a rewind to before the first fix', async () => {
  const { box, agent, guess } = await afterOneFix();
  const first = await agent.prompt('Still blank');
  expect(first).toEqual({
    hookSpecificOutput: expect.objectContaining({ additionalContext: expect.stringContaining('no starting value') }),
  });
  expect(await guess(1)).toMatchObject({ decision: 'block', reason: expect.stringContaining('(untried-fix)') });
  expect(await agent.stop('Fixed.', true)).toBeUndefined();

  const second = await agent.prompt('[Image #1]');
  expect(second?.systemMessage).toMatch(/^[^\n]*after 2 fixes[^\n]*rewind .*2$/);
  expect(second?.hookSpecificOutput.additionalContext.split(' ').length).toBeLessThanOrEqual(80);
  await agent.stop('I will stop here.');

  const rewind = async (...args: string[]) =>
    JSON.parse((await box.cli(['rewind', '--files-only', '--json', ...args])).stdout).prompt;
  expect(await rewind('--to', '4', '--dry-run')).toContain('Earlier attempts, in cart.js, were not taken back.');
  const prompt = await rewind();
  expect(prompt).toMatch(/symptom: The total on the page is blank.*no starting value.*arrive as text/s);
  expect(prompt).not.toContain('not taken back');
  expect(box.read('cart.js')).toBe(BLANK_TOTAL['cart.js']);
});

test('not even strict mode holds the prompt or the calls after it', async () => {
  const { agent } = await afterOneFix({ mode: 'strict' });
  expect(await agent.prompt('Still blank')).not.toHaveProperty('decision');
  expect(await agent.bash('node page.js')).toEqual({ before: undefined, after: undefined, ran: true });
});
