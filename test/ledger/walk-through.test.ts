import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, REPO, sandbox } from '../support/sandbox.ts';

/** Each run of the benchmark still draws other cities, but the test draws the same ones every time. */
const SEEDED = `
if (process.argv[1]?.endsWith('bench.mjs')) {
  const [fs, runs] = [require('node:fs'), process.env.HOME + '/runs'];
  fs.appendFileSync(runs, '.');
  let state = Math.imul(fs.statSync(runs).size, 0x2545f491);
  Math.random = () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}`;

const verdictsIn = (text: string) => text.match(/^(keep|drop|unsure) .*/gm);

test("the manual's walk-through runs as written, to the verdicts that it shows", async () => {
  const [, section] = /## A walk-through\n(.*?)\n## /s.exec(readFileSync(join(REPO, 'docs/prune.md'), 'utf8')) ?? [];
  const [preview, shown, apply, applied] = [...section.matchAll(/```\w*\n(.*?)```/gs)].map(([, text]) => text);
  const box = sandbox({ 'seeded.cjs': SEEDED }, { repository: false });
  const [tours, command] = [join(box.dir, 'tours'), join(box.dir, 'tools/stopdigging')];
  box.write({ [command]: `#!/bin/sh\nexec node '${CLI}' "$@"\n` });
  chmodSync(command, 0o755);
  async function run(script: string, cwd = tours) {
    const env = { NODE_OPTIONS: `--require "${join(box.root, 'seeded.cjs')}"` };
    const { code, stdout, stderr } = await box.run('sh', ['-ec', script.replaceAll('/tmp/tours', tours)], { cwd, env });
    expect(code, stderr).toBe(0);
    return stdout;
  }

  const printed = await run(preview, REPO);
  expect(printed).toMatch(/with noise\sof [\d.]+%/);
  expect(verdictsIn(printed)).toEqual(verdictsIn(shown));
  expect(await run('git status --porcelain')).toBe('');

  expect(await run(apply)).toContain(applied);
  expect(await run('node check.mjs && git diff --numstat')).toBe('0\t8\ttour.mjs\n');
  await run('stopdigging undo --yes');
  expect(await run('git status --porcelain')).toBe('');
});
