import { expect, test } from 'vitest';
import { change, MAP, mapped, SOLVER, WITH_ANNEAL } from '../map/support.ts';
import { claudeHooks } from '../support/claude-hooks.ts';
import { sandbox } from '../support/sandbox.ts';
import { detectorTable, type Story, story } from '../support/story.ts';

const ending = (session: Story, ...drift: [symbol: string, problem: string][]) =>
  session.add({ type: 'turn-end', text: 'Done.', drift: drift.map(([symbol, problem]) => ({ symbol, problem })) });
const edited = () => story('Shorten the tour').edit('solve.py', 'a', 'b');

detectorTable('map-drift', {
  caught: {
    'a removed function': [
      ending(edited(), ['solve.py#report', 'missing']),
      { severity: 'warn', message: expect.stringContaining('still names solve.py#report') },
    ],
    'a new function': [
      ending(edited(), ['solve.py#anneal', 'unexplained']),
      { message: expect.stringContaining('now reaches solve.py#anneal') },
    ],
    'a map past its cap': [ending(edited(), [MAP, 'too-long']), { variant: 'too-long' }],
  },
  innocent: {
    'a map that matches': ending(edited()),
    'a project with no map': edited().end('Done.'),
    'a turn that is still going': edited().say('Next, the map.'),
    'a problem from a newer version': ending(edited(), ['solve.py#f', 'unheard-of']),
  },
});

test('while one word about the map stands, more drift is only noted', async () => {
  const first = ending(edited(), ['a.py#f', 'missing']).prompt('Go on');
  const findings = await ending(first, ['a.py#f', 'missing'], ['a.py#g', 'unexplained']).findings();
  expect(findings.map(({ severity }) => severity)).toEqual(['warn', 'note']);
});

async function working(box = mapped()) {
  (await box).configure({ receipt: false });
  const agent = claudeHooks(await box);
  await agent.prompt('Shorten the tour');
  return { box: await box, agent };
}

test('live, it is said once, at the end of the turn', async () => {
  const { agent } = await working();
  expect(await agent.write('solve.py', WITH_ANNEAL)).toEqual({ before: undefined, after: undefined, ran: true });
  expect(await agent.stop('I added annealing.')).toMatchObject({
    decision: 'block',
    reason: expect.stringMatching(/solve.py#anneal[\s\S]*Update docs\/algorithm-map.md/),
  });
  expect(await agent.stop('I will leave the map.', true)).toBeUndefined();
  await agent.prompt('Use more rounds');
  await agent.edit('solve.py', '10', '20');
  expect(await agent.stop('It uses 20.')).toBeUndefined();
  expect((await agent.status()).findings).toHaveLength(1);
});

test('live, it is resolved when the map follows', async () => {
  const { agent } = await working();
  await agent.write('solve.py', WITH_ANNEAL);
  await agent.stop('I added annealing.');
  await agent.edit(MAP, '#improve`', '#improve`, `solve.py#anneal`');
  expect(await agent.stop('It is listed.', true)).toBeUndefined();
  expect((await agent.status()).findings).toMatchObject([{ detector: 'map-drift', state: 'closed' }]);
});

test('live, a rename through the shell is seen', async () => {
  const { agent } = await working();
  await agent.bash('sed s/report/show/ solve.py > new && mv new solve.py');
  expect((await agent.stop('Renamed.'))?.reason).toMatch(/still names solve.py#report.*now reaches solve.py#show/);
});

test('live, growing the map past its cap is said, and shortening a long one is not', async () => {
  const { box, agent } = await working();
  await agent.edit(MAP, '# Algorithm map', `# Algorithm map\n${'word '.repeat(2100)}`);
  expect((await agent.stop('Written.'))?.reason).toMatch(/past its length cap.*Shorten/s);
  box.commit();
  const next = claudeHooks(box, { session: 'session-2' });
  await next.prompt('Trim the map');
  await next.edit(MAP, 'word word ', '');
  expect(await next.stop('Trimmed.')).toBeUndefined();
});

test.each<[string, (work: Awaited<ReturnType<typeof working>>) => Promise<unknown>]>([
  ['a function that nothing calls yet', ({ agent }) => agent.write('solve.py', `${SOLVER}\ndef later(): pass\n`)],
  ['a new test', ({ agent }) => agent.write('test_solve.py', 'from solve import load\ndef fixture(): load("a")\n')],
  [
    'a map that followed in the same turn',
    async ({ agent }) => {
      await agent.write('solve.py', WITH_ANNEAL);
      await agent.edit(MAP, '#improve`', '#improve`, `solve.py#anneal`');
    },
  ],
  [
    'the detector switched off',
    ({ box, agent }) => {
      box.configure({ receipt: false, detectors: { 'map-drift': 'off' } });
      return agent.write('solve.py', WITH_ANNEAL);
    },
  ],
  [
    'a damaged header',
    ({ box, agent }) => {
      change(box, MAP, '"version":1', '"version":');
      return agent.write('solve.py', WITH_ANNEAL);
    },
  ],
])('live, it ignores %s', async (_, act) => {
  const work = await working();
  await act(work);
  expect(await work.agent.stop('Done.')).toBeUndefined();
});

test('live, it ignores drift from before the session, and a project with no map', async () => {
  const adrift = await mapped();
  adrift.commit({ 'solve.py': WITH_ANNEAL.replaceAll('report', 'show') });
  for (const box of [adrift, sandbox({ 'solve.py': SOLVER })]) {
    const { agent } = await working(Promise.resolve(box));
    await agent.edit('solve.py', '10', '20');
    expect(await agent.stop('Done.')).toBeUndefined();
  }
});
