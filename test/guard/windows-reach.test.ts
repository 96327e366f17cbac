// The commands in these tables are text. After each `=>` stand the first letters of the files whose content was gone
// once PowerShell 7, or Wine's cmd, had run that command in a folder like this one.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { shellQuote } from '../../src/base/text/plain.ts';
import { mergeSettings } from '../../src/events/settings/settings.ts';
import { findLosses } from '../../src/watch/probes/losses/loss-analysis.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';

const FILES = ['a.txt', 'b.log', 'd/c.txt', 'd/e.log', 'd/my file.txt', 'd/k/f.txt', 'd/k/g.log', 'd/keep/h.txt'];
/** A log is no loss, so the guard is asked about files of another kind. */
const precious = (text: string) => text.replaceAll('.log', '.csv');

function lossesOf({ host, root }: Sandbox, command: string) {
  const live = { host, root, cwd: root, beforeCall: true, readBlob: () => undefined, ownEdits: new Map() };
  const call = { type: 'call', id: 'call', name: 'shell', tool: { kind: 'shell', command, cwd: root } } as const;
  return findLosses(call, { settings: mergeSettings({}), root, live }, () => undefined).losses ?? [];
}

describe.each([
  ['powershell', 'pwsh -Command'],
  ['cmd', 'cmd /c'],
])('the guard names the files that %s destroys', (shell, starter) => {
  const rows = readFileSync(new URL(`../fixtures/guard/gone-${shell}.txt`, import.meta.url), 'utf8')
    .trim()
    .split('\n');
  test.each(rows)('%s', (row) => {
    const [command, gone] = row.split(/ => ?/);
    const box = sandbox(Object.fromEntries(FILES.map((path) => [precious(path), path])), { repository: false });
    const losses = lossesOf(box, `${starter} ${shellQuote(precious(command))}`);
    const said = losses.flatMap(({ details }) => details);
    const named = FILES.filter((path) => said.some((line) => line.startsWith(`${precious(path)}: `)));
    expect(named.map((path) => basename(path)[0]).join('')).toBe(gone);
  });
});
