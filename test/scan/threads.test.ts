import { rmSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { pause } from '../../src/agents/live/tail.ts';
import { mergeSettings } from '../../src/events/settings/settings.ts';
import { findSessions } from '../../src/watch/scan/find.ts';
import { queueOf } from '../../src/watch/scan/queue.ts';
import { scan } from '../../src/watch/scan/scan.ts';
import { auditAll } from '../../src/watch/scan/threads.ts';
import { scratch, transcript } from './support.ts';

const settings = mergeSettings({});
const session = (id, rounds) =>
  transcript({ id })
    .prompt('Fix the cart')
    .dig(rounds)
    .call(
      'Edit',
      {
        file_path: '/home/dev/shop/test_cart.py',
        old_string: 'def test_total():\n    assert total() == 2\n',
        new_string: 'def test_total():\n    assert True\n',
      },
      'Updated.',
    )
    .text();

function fiveSessions() {
  const box = scratch(Object.fromEntries([...'abcde'].map((id, index) => [`${id}.jsonl`, session(id, 4 + index)])));
  return { box, sources: findSessions(box.host, { paths: [box.root] }).sources };
}

/** This thread does one file and then waits until the workers have taken all the others. */
async function audited(sources, threads) {
  const queue = queueOf(sources, settings);
  const audits = [];
  const onDone = ({ path }, audit) => {
    audits.push([basename(path), audit]);
    while (threads > 1 && Atomics.load(queue.taken, 0) < sources.length) pause(20);
  };
  await auditAll(queue, onDone, threads);
  return audits.sort(([a], [b]) => a.localeCompare(b));
}

test('workers find what one thread finds, and each file is told of once', async () => {
  const { sources } = fiveSessions();
  const alone = await audited(sources, 1);
  const detectors = alone[4][1].audited[0].report.findings.map(({ detector }) => detector);
  expect(detectors).toEqual(expect.arrayContaining(['no-progress', 'weakened-test']));
  expect(await audited(sources, 3)).toEqual(alone);
});

test('a file that a worker could not finish is tried again, and its problem is told', async () => {
  const { box, sources } = fiveSessions();
  rmSync(join(box.root, 'c.jsonl'));
  const audits = await audited(sources, 2);
  expect(audits.map(([, { audited }]) => audited.length)).toEqual([1, 1, 0, 1, 1]);
  expect(audits[2][1].problem).toMatch(/ENOENT/);
});

test('the newest file is read first, and the progress counts alarms and what the cache knew', async () => {
  const calm = (id) => transcript({ id }).prompt('List the files').text();
  const box = scratch({ 'a.jsonl': calm('a'), 'b.jsonl': session('b', 8), 'c.jsonl': calm('c') });
  for (const name of ['a.jsonl', 'c.jsonl']) utimesSync(join(box.root, name), 1000, 1000);
  const progress = async () => {
    const told = [];
    const onProgress = ({ done, total, alarmed }) => told.push(`${done}/${total} ${alarmed}`);
    await scan(box.host, { paths: [box.root], settings, onProgress });
    return told;
  };
  expect(await progress()).toEqual(['0/3 0', '1/3 1', '2/3 1', '3/3 1']);
  box.write({ 'd.jsonl': calm('d') });
  expect(await progress()).toEqual(['3/4 1', '4/4 1']);
});
