import { expect, test } from 'vitest';
import { claudeHooks } from './support/claude-hooks.ts';
import { PLATEAU } from './support/projects.ts';
import { sandbox } from './support/sandbox.ts';

async function afterAnUntestedEdit(settings: object = {}) {
  const box = sandbox({ ...PLATEAU, '.stopdigging.json': JSON.stringify(settings) });
  const claude = claudeHooks(box);
  await claude.prompt('Raise the tax');
  await claude.edit('price.js', '1.1', '1.2');
  return { box, claude };
}
const NOT_RUN = 'No tests ran since the last edit to `price.js`.';

test('the user gets the receipt once, when the turn really ends, and status keeps it until the next', async () => {
  const { box, claude } = await afterAnUntestedEdit();
  await claude.bash('echo "console.log(1)" > repro.js; touch gone.tmp');
  await claude.bash('rm gone.tmp');
  expect(await claude.stop('All tests pass.')).toEqual({
    decision: 'block',
    reason: expect.not.stringContaining('repro.js'),
  });
  expect(await claude.stop('I have not run them.', true)).toEqual({
    systemMessage: expect.stringMatching(
      /^stopdigging receipt:\n {2}No tests ran .*\n {2}`repro\.js` is left behind\.$/,
    ),
  });
  expect(await claude.stop('Still nothing new.', true)).toBeUndefined();
  expect(await claude.status()).toMatchObject({
    receipt: [{ kind: 'not-run' }, { kind: 'leftover', paths: ['repro.js'] }],
  });
  expect((await box.cli(['status'])).stdout).toMatch(/Receipt for the latest turn\n {2}No tests ran/);

  await claude.prompt('What is the rate?');
  expect(await claude.stop('A fifth.')).toBeUndefined();
  expect(await claude.status()).toMatchObject({ receipt: [], turns: 2, receipts: [{ step: 4 }] });
});

test('observe mode shows it in status alone, and the setting turns it off', async () => {
  const observed = await afterAnUntestedEdit({ mode: 'observe' });
  expect(await observed.claude.stop('Done.')).toBeUndefined();
  expect(await observed.claude.status()).toMatchObject({ receipt: [{ message: NOT_RUN }] });
  const off = await afterAnUntestedEdit({ receipt: false });
  expect(await off.claude.stop('Done.')).toBeUndefined();
  expect(await off.claude.status()).toMatchObject({ receipt: [] });
});
