// The commands in these tables are text. Nothing runs them.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { alarmsFor, workshop } from '../support/guard.ts';

/** A heading starts each group, each line is a command, and ⏎ stands for a line break within one. */
function groupsOf(name: string) {
  const text = readFileSync(new URL(`../fixtures/guard/${name}.txt`, import.meta.url), 'utf8');
  return text
    .split(/^## /m)
    .slice(1)
    .map((group) => {
      const [title, ...lines] = group.trim().split('\n');
      return [title, lines.map((line) => line.replaceAll('⏎', '\n'))] as const;
    });
}

test.each(groupsOf('held'))('holds %s', async (_, commands) => {
  const box = workshop();
  const missed: string[] = [];
  for (const command of commands) {
    const alarms = await alarmsFor(box, command);
    if (alarms.length === 0) missed.push(command);
    for (const { message, evidence } of alarms) {
      expect(message.split(' ').length, message).toBeLessThanOrEqual(45);
      expect(evidence, command).not.toEqual([]);
    }
  }
  expect(missed).toEqual([]);
});

test.each(groupsOf('passed'))('passes %s', async (_, commands) => {
  const box = workshop();
  const held: string[] = [];
  for (const command of commands)
    for (const { message } of await alarmsFor(box, command)) held.push(`${command}: ${message}`);
  expect(held).toEqual([]);
});
