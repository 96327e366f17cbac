import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Moment, ResultMoment } from '../src/engine/detectors/detector.ts';
import type { Event } from '../src/events/event.ts';
import { DEFAULT_SETTINGS } from '../src/events/settings/settings.ts';
import { Session } from '../src/watch/session.ts';
import { story } from './support/story.ts';

async function momentsOf(events: Event[]) {
  const moments: Moment[] = [];
  const audit = new Session({
    session: 's',
    settings: DEFAULT_SETTINGS,
    root: '/app',
    onMoment: (moment) => moments.push(moment),
  });
  for (const event of structuredClone(events)) await audit.observe(event);
  return moments;
}
const resultsOf = async (events: Event[]) =>
  (await momentsOf(events)).filter((moment): moment is ResultMoment => moment.type === 'result');

test('steps count prompts and calls from 1', async () => {
  const moments = await momentsOf(story().run('ls').say('Hm.').prompt('More').run('ls').events);
  expect(moments.map(({ type, step }) => `${type} ${step}`)).toEqual([
    'prompt 1',
    'call 2',
    'result 2',
    'message 2',
    'prompt 3',
    'call 4',
    'result 4',
  ]);
});

test('events that come twice or out of order give each call one step and one result', async () => {
  const { events } = story().times(5, (s, n) => s.run(`echo ${n}`, `${n}`));
  await fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray([...events, ...events], { minLength: events.length * 2 }),
      async (shuffled) => {
        const results = await resultsOf(shuffled);
        expect(results.map(({ event }) => event.output).sort()).toEqual(['0', '1', '2', '3', '4']);
        expect(new Set(results.map(({ step }) => step)).size).toBe(5);
      },
    ),
  );
});

test('an edit that is taken back returns to the earlier inferred state', async () => {
  const [there, back] = await resultsOf(story().edit('/app/a.js', 'x', 'y').edit('a.js', 'y', 'x').events);
  expect(there.after.id).not.toBe(there.before.id);
  expect(back.after).toEqual(there.before);
  expect(there.changed).toEqual(['a.js']);
});

test('a command that may write makes the state unknown, and nothing after it equals anything before', async () => {
  const [script, next] = await resultsOf(story().run('./generate.sh').read('a.js', '').events);
  expect(script.after.kind).toBe('unknown');
  expect(next.before.id).not.toBe(script.before.id);
});

test('a rejected edit changes nothing', async () => {
  const [edit] = await resultsOf(story().edit('a.js', 'x', 'y', { status: 'rejected' }).events);
  expect(edit).toMatchObject({ wrote: false, after: edit.before });
});
